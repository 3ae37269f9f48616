// Package console keeps the programs that Spritekiln runs out of sight.
package console

import (
	"os/exec"
	"syscall"
)

// Hide keeps a console from flashing up over the artist's window.
func Hide(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{HideWindow: true} }
