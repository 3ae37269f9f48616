//go:build !windows

// Package console keeps the programs that Spritekiln runs out of sight.
package console

import "os/exec"

// Hide does nothing here, where a program opens no console of its own.
func Hide(*exec.Cmd) {}
