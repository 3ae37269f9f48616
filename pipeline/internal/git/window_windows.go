package git

import (
	"os/exec"
	"syscall"
)

// hideWindow keeps a console from flashing up over the artist's window.
func hideWindow(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{HideWindow: true} }
