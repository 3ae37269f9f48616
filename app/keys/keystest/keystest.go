// Package keystest keeps tests away from the AWS keys of whoever runs them.
package keystest

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// Isolate gives a test no AWS variables and no AWS profiles.
func Isolate(t testing.TB) {
	t.Helper()
	for _, pair := range os.Environ() {
		if name, _, _ := strings.Cut(pair, "="); strings.HasPrefix(name, "AWS_") {
			t.Setenv(name, "")
		}
	}
	dir := t.TempDir()
	t.Setenv("AWS_CONFIG_FILE", filepath.Join(dir, "config"))
	t.Setenv("AWS_SHARED_CREDENTIALS_FILE", filepath.Join(dir, "credentials"))
}
