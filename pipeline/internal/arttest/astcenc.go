package arttest

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"
)

// NeedAstcenc returns the path of astcenc. Without it the test is skipped, or fails in CI.
func NeedAstcenc(t testing.TB) string {
	t.Helper()
	program, err := exec.LookPath("astcenc")
	if err != nil && os.Getenv("CI") == "" {
		t.Skip("astcenc is not installed")
	}
	check(t, err)
	return program
}

// OnlyOnPath leaves one shell script on the PATH, and nothing else.
func OnlyOnPath(t testing.TB, name, script string) {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("there is no shell")
	}
	dir := t.TempDir()
	check(t, os.WriteFile(filepath.Join(dir, name), []byte("#!/bin/sh\nPATH=/usr/bin:/bin\n"+script+"\n"), 0o700))
	t.Setenv("PATH", dir)
}
