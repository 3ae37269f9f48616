// Package ui is the window. Its views show what package workspace knows and
// pass on what the artist asks for; they decide nothing.
package ui

import (
	"context"
	"errors"
	"io"
	"log"
	"os"
	"os/signal"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"syscall"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/app"

	"spritekiln/assets"
	"spritekiln/ui/picker"
)

const appName = "Spritekiln"

// gcPercent is low because decoded pictures are large and short-lived, and the
// window shares the machine with a paint program.
const gcPercent = 30

var appIcon = fyne.NewStaticResource("spritekiln.png", assets.Icon)

// Run shows the window until it is closed, on the project in dir or, given "",
// on the one that was open last. It must be called on the main goroutine.
func Run(dir string) error {
	if runtime.GOOS == "linux" && os.Getenv("DISPLAY") == "" {
		return errors.New("there is no display for the window; kiln can build and publish from a terminal")
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return err
	}
	debug.SetGCPercent(gcPercent)
	app.SetMetadata(fyne.AppMetadata{
		ID: assets.ID, Name: appName, Version: assets.Version, Icon: appIcon, Migrations: map[string]bool{"fyneDo": true},
	})
	a := app.NewWithID(assets.ID)
	logTo(filepath.Join(a.Storage().RootURI().Path(), "spritekiln.log"))
	w := newWindow(a, system{do: fyne.Do, pick: picker.Pick, browse: a.OpenURL, projects: filepath.Join(home, appName)})
	w.ensureExit()
	w.resume(dir)
	w.ShowAndRun()
	w.closing.Wait()
	return nil
}

// ensureExit ends a process whose window has gone. As Fyne 2.7 shuts down, it
// now and then drops its own last event and waits for it for ever.
func (w *window) ensureExit() {
	ended, closed := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	w.SetOnClosed(closed)
	context.AfterFunc(ended, func() {
		time.Sleep(3 * time.Second)
		w.closing.Wait()
		os.Exit(0)
	})
}

// logTo keeps the toolkit's complaints and any crash, since a program that was
// started from an icon has no console.
func logTo(name string) {
	_ = os.MkdirAll(filepath.Dir(name), 0o777) // The window is of use without its log.
	if file, err := os.OpenFile(name, os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o666); err == nil {
		log.SetOutput(io.MultiWriter(file, os.Stderr))
		_ = debug.SetCrashOutput(file, debug.CrashOptions{})
	}
}
