package picker

import (
	"context"
	"os"
	"os/exec"
	"strings"
)

// Pick blocks until the user has chosen, and returns nothing if they cancelled.
// GTK needs the main thread, which Fyne has, so a child process shows the dialog.
func Pick(ctx context.Context, kind Kind, title string) ([]string, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	paths, err := exec.CommandContext(ctx, self, childFlag, string(kind), title).Output() //nolint:gosec // This program.
	if len(paths) == 0 {
		return nil, err
	}
	return strings.Split(string(paths), separator), err
}
