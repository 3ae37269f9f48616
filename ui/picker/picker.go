// Package picker shows the system's own dialog for choosing a file or a folder.
package picker

import (
	"errors"
	"fmt"

	"github.com/sqweek/dialog"
)

// Kind is what is to be chosen.
type Kind string

// The kinds.
const (
	File   Kind = "file"
	Folder Kind = "folder"
)

// childFlag starts the program as a dialog and nothing else.
const childFlag = "--show-picker"

// Answer shows a dialog and prints the choice, if args ask for that, and
// reports whether they did. main calls it first, on the main thread.
func Answer(args []string) (asked bool, err error) {
	if len(args) != 3 || args[0] != childFlag {
		return false, nil
	}
	path, err := show(Kind(args[1]), args[2])
	if err == nil {
		_, err = fmt.Print(path)
	}
	return true, err
}

func show(kind Kind, title string) (path string, err error) {
	if kind == Folder {
		path, err = dialog.Directory().Title(title).Browse()
	} else {
		path, err = dialog.File().Title(title).Load()
	}
	if errors.Is(err, dialog.ErrCancelled) {
		return "", nil
	}
	return path, err
}
