// Package reveal shows files in the system's file manager.
package reveal

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"

	"spritekiln/pipeline/problem"
)

// Label names the action as the platform does.
func Label() string {
	switch runtime.GOOS {
	case "darwin":
		return "Reveal in Finder"
	case "windows":
		return "Show in Explorer"
	}
	return "Show in folder"
}

// Show opens a folder, or the folder that holds a file. It may block for as
// long as the file manager runs.
func Show(path string) error {
	folder := nearestFolder(path)
	command := []string{"xdg-open", folder}
	switch {
	case runtime.GOOS == "darwin" && folder != path:
		command = []string{"open", "-R", path}
	case runtime.GOOS == "darwin":
		command = []string{"open", folder}
	case runtime.GOOS == "windows" && folder != path:
		command = []string{"explorer", "/select,", path}
	case runtime.GOOS == "windows":
		command = []string{"explorer", folder}
	}
	cmd := exec.CommandContext(context.Background(), command[0], command[1:]...) //nolint:gosec // No shell, and the path is absolute.
	// Explorer's exit status is 1 even when all went well.
	if err := cmd.Run(); err != nil && (runtime.GOOS != "windows" || cmd.ProcessState == nil) {
		return problem.Problem{Text: fmt.Sprintf("The file manager did not open: %v.", err), Fix: "Open " + folder + " yourself."}
	}
	return nil
}

func nearestFolder(path string) string {
	if info, err := os.Stat(path); err == nil && info.IsDir() || filepath.Dir(path) == path {
		return path
	}
	return nearestFolder(filepath.Dir(path))
}
