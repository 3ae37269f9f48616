package view

import (
	"context"

	"spritekiln/app/workspace"
	"spritekiln/pipeline"
	"spritekiln/pipeline/problem"
)

// ProjectHost is the Host of a view that works on the project's files.
type ProjectHost interface {
	Host
	Workspace() *workspace.Workspace
	// Go runs work on its own goroutine until the project is closed, and then
	// the function that it returns, if any, on the UI goroutine. It shows an error.
	Go(work func(context.Context) (then func(), err error))
	// Done confirms a change, and offers to undo it.
	Done(text string, step *workspace.Step)
	// Act carries out the action that some problems share, after asking what it must.
	Act(...problem.Problem)
	// Fetch brings files from a release, or given 0 from the live one, and offers to undo
	// that. Without paths it brings every file that is behind.
	Fetch(release int, paths ...string)
	// PickFiles and PickFolder call chosen unless the user cancels.
	PickFiles(title string, chosen func(paths []string))
	PickFolder(title string, chosen func(path string))
	// OpenProject shows another project in the place of this one.
	OpenProject(dir string)
	// ShowOnDisk opens the file manager at an absolute path.
	ShowOnDisk(path string)
}

// Observer is a View that follows the whole state, and not only build results.
// Observe is called before Update, and at every change while it is in sight.
type Observer interface{ Observe(workspace.State) }

// Defaults is embedded by an Observer, for the methods that it has no use for.
type Defaults struct{}

// Update implements View.
func (Defaults) Update(*pipeline.Result) {}

// Reveal implements View.
func (Defaults) Reveal(string) {}

// Leave implements View.
func (Defaults) Leave() {}
