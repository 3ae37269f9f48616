package ui

import (
	"context"
	"path"
	"slices"

	"spritekiln/app/workspace"
	"spritekiln/budget/size"
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/project"
	"spritekiln/ui/internal/ask"
	"spritekiln/ui/internal/view"
)

// Act implements view.ProjectHost.
func (h *projectHost) Act(p problem.Problem) {
	var paths []string
	if p.Path != "" {
		paths = append(paths, p.Path)
	}
	switch p.Action {
	case problem.FollowLink:
		h.mend(p, "The link at "+p.Path+" is followed.", project.FollowLink(p.Path))
	case problem.PublishType:
		h.mend(p, "Every "+path.Ext(p.Path)+" file is published as it is.", project.PublishType(p.Path))
	case problem.UseWorkingFiles:
		h.mend(p, "Working files are published as they are saved.", project.UseWorkingFiles())
	case problem.SetGrid:
		h.ws.Dismiss(p)
		h.library().AskGrid(p.Path)
	case problem.Fetch:
		h.Fetch(0, paths...)
	case problem.Remove:
		h.askRemove(p)
	case problem.Move:
		h.library().FollowRenames(p)
	case problem.ChooseSide, problem.AllowRemovals:
		h.publish()
	case problem.Overwrite:
		// A fault of the manifest is the whole target's.
		if p.Path == format.ManifestPath {
			p.Path = ""
		}
		h.showPublish().AskOverwrite(p.Path)
	case problem.Reencode:
		h.showPublish().AskReencode()
	case problem.RollBack, problem.ShowHistory:
		h.showPublish().ShowReleases()
	case problem.Verify, problem.Repair:
		h.showPublish().Verify(p.Action == problem.Repair)
	case problem.SetKeys:
		h.showPublish().EditTarget()
	case problem.SingleWriter:
		h.showPublish().AskSingleWriter()
	}
}

// mend edits the settings, and drops the copy of the problem that a publish may have left.
func (h *projectHost) mend(p problem.Problem, done string, change project.Change) {
	h.ws.Dismiss(p)
	h.Edit(done, change)
}

// askRemove offers to remove the file that a problem names. Of a group it takes only the
// files that are not on this computer.
func (h *projectHost) askRemove(p problem.Problem) {
	items := h.state.Library.At(p.Path)
	if h.state.Library.Zone(p.Path) != nil {
		items = slices.DeleteFunc(items, func(item workspace.Item) bool { return item.Disk != "" })
	}
	if len(items) == 0 {
		h.Show(view.Library, "")
		h.Say("Select the art here, and press Remove.")
		return
	}
	var paths []string
	for _, item := range items {
		paths = append(paths, item.Path)
	}
	count := size.Plural(len(items), "file")
	remove := func(ctx context.Context) (func(), error) {
		step, err := h.ws.Remove(ctx, items)
		if err != nil {
			return nil, err
		}
		h.ws.Dismiss(p)
		return func() { h.Done("Removed "+count+".", step) }, nil
	}
	ask.Confirm(h.Window(), "Remove "+count+"?", "Players lose this art when you next publish. It may be someone else's work.", paths,
		ask.Danger("Remove", func() { h.Go(remove) }))
}

// Fetch implements view.ProjectHost.
func (h *projectHost) Fetch(release int, paths ...string) {
	h.Say("Fetching…")
	h.Go(func(ctx context.Context) (func(), error) {
		fetched, step, err := h.ws.Fetch(ctx, release, paths...)
		return func() {
			switch n := len(fetched.Files); {
			case n > 0:
				h.Done("Fetched "+size.Plural(n, "file")+".", step)
			case err == nil && len(fetched.Problems) == 0:
				h.Say("There was nothing to fetch: this computer has that version already.")
			default:
				h.frame.toast.hide()
			}
			if len(fetched.Problems) > 0 {
				view.Tell(h, "Some art could not be fetched", fetched.Problems)
			}
		}, err
	})
}
