// Package picker shows the system's own dialog for choosing files or a folder.
package picker

import (
	"errors"
	"fmt"
	"strings"

	"github.com/sqweek/dialog"
)

// Kind is what is to be chosen.
type Kind string

// The kinds.
const (
	Files  Kind = "files"
	Folder Kind = "folder"
)

// separator is in no path.
const separator = "\x00"

// childFlag starts the program as a dialog and nothing else.
const childFlag = "--show-picker"

// Answer shows a dialog and prints the choice, if args ask for that, and
// reports whether they did. main calls it first, on the main thread.
func Answer(args []string) (asked bool, err error) {
	if len(args) != 3 || args[0] != childFlag {
		return false, nil
	}
	paths, err := show(Kind(args[1]), args[2])
	if err == nil {
		_, err = fmt.Print(strings.Join(paths, separator))
	}
	return true, err
}

func show(kind Kind, title string) ([]string, error) {
	if kind == Files {
		return showFiles(title)
	}
	path, err := dialog.Directory().Title(title).Browse()
	if errors.Is(err, dialog.ErrCancelled) {
		return nil, nil
	}
	return []string{path}, err
}
