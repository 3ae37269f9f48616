package ui

import (
	"context"
	"slices"

	"spritekiln/app/workspace"
	"spritekiln/budget/size"
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/problem"
	"spritekiln/ui/internal/ask"
	"spritekiln/ui/internal/view"
)

// Act implements view.ProjectHost.
func (h *projectHost) Act(some ...problem.Problem) {
	p, paths := some[0], problem.List(some).Paths()
	if r, ok := remedies[p.Action]; ok {
		h.mend(r, some)
		return
	}
	switch p.Action {
	case problem.SetGrid:
		h.ws.Dismiss(some...)
		h.library().AskGrid(p.Path, paths[min(1, len(paths)):]...)
	case problem.Fetch:
		h.Fetch(0, paths...)
	case problem.Remove:
		h.askRemove(some)
	case problem.Discard:
		h.discard(some)
	case problem.Move:
		h.library().FollowRenames(some...)
	case problem.ChooseSide, problem.AllowRemovals:
		h.publish()
	case problem.Overwrite:
		// A fault of the manifest is the whole target's.
		if slices.Contains(paths, format.ManifestPath) {
			paths = nil
		}
		h.showPublish().AskOverwrite(paths...)
	case problem.Reencode:
		h.showPublish().AskReencode()
	case problem.RollBack, problem.ShowHistory:
		h.showPublish().ShowReleases()
	case problem.Verify, problem.Repair:
		h.showPublish().Verify(p.Action == problem.Repair)
	case problem.SetKeys, problem.EditTarget:
		h.showPublish().EditTarget()
	case problem.ReplaceFiles:
		h.exporter.AskReplace()
	case problem.SingleWriter:
		h.showPublish().AskSingleWriter()
	}
}

// askRemove offers to remove the files that some problems name. Of a group it takes only
// the files that are not on this computer.
func (h *projectHost) askRemove(problems problem.List) {
	var items []workspace.Item
	for _, p := range problems {
		named := h.state.Library.At(p.Path)
		if h.state.Library.Zone(p.Path) != nil {
			named = slices.DeleteFunc(named, func(item workspace.Item) bool { return item.Disk != "" })
		}
		items = append(items, named...)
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
		h.ws.Dismiss(problems...)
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
