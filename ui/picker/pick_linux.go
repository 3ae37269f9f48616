package picker

import (
	"context"
	"os"
	"os/exec"
)

// Pick blocks until the user has chosen, and returns "" if they cancelled.
// GTK needs the main thread, which Fyne has, so a child process shows the dialog.
func Pick(ctx context.Context, kind Kind, title string) (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	path, err := exec.CommandContext(ctx, self, childFlag, string(kind), title).Output() //nolint:gosec // This program.
	return string(path), err
}
