package cli

import (
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/term"
)

// converse runs talk on the terminal, if a person is at one. The terminal is raw
// meanwhile, so Ctrl-C ends the talk as an end of input.
func (a *app) converse(talk func(*term.Terminal) error) (talked bool, err error) {
	in, ok := a.stdin.(*os.File)
	if !ok || !term.IsTerminal(int(in.Fd())) {
		return false, nil
	}
	before, err := term.MakeRaw(int(in.Fd()))
	if err != nil {
		return true, err
	}
	defer fmt.Fprint(a.stderr, "\r")
	defer term.Restore(int(in.Fd()), before) //nolint:errcheck // Nothing else could restore it.
	return true, talk(term.NewTerminal(struct {
		io.Reader
		io.Writer
	}{in, a.stderr}, ""))
}

// confirm is true only for a yes typed at a terminal.
func (a *app) confirm(question string) bool {
	var answer string
	_, _ = a.converse(func(t *term.Terminal) (err error) { // No answer is a no.
		t.SetPrompt(question + " [y/N] ")
		answer, err = t.ReadLine()
		return err
	})
	answer = strings.ToLower(strings.TrimSpace(answer))
	return answer == "y" || answer == "yes"
}
