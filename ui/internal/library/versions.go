package library

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"

	"spritekiln/app/workspace"
	"spritekiln/budget/size"
	"spritekiln/pipeline/history"
	"spritekiln/pipeline/problem"
	"spritekiln/ui/internal/ask"
	"spritekiln/ui/internal/kit"
	"spritekiln/ui/internal/look"
	"spritekiln/ui/internal/view"
)

// versions is the dialog that fetches files from one of the target's releases.
type versions struct {
	host     view.ProjectHost
	items    []workspace.Item
	releases []history.ReleaseInfo
	loading  view.Task

	choice *kit.Select
	panes  *fyne.Container
	note   *kit.Paragraph
	fetch  *kit.PushButton
}

func (v *View) askVersion(items []workspace.Item) {
	v.host.Go(func(ctx context.Context) (func(), error) {
		releases, err := v.host.Workspace().Releases(ctx)
		if err != nil {
			return nil, err
		}
		return func() { (&versions{host: v.host, items: items, releases: releases}).ask() }, nil
	})
}

func (d *versions) ask() {
	if len(d.releases) == 0 {
		d.host.Say("Nothing has been published yet, so there is no other version.")
		return
	}
	var labels, paths []string
	for _, r := range d.releases {
		labels = append(labels, releaseLabel(r))
	}
	for _, item := range d.items {
		paths = append(paths, item.Path)
	}
	d.choice = kit.NewSelect(labels, func(string) { d.show() })
	d.panes = kit.Row(look.Wide)
	d.note = kit.NewParagraph("", look.Muted)
	d.fetch = kit.Primary("Fetch", theme.DownloadIcon(), func() { d.host.Fetch(d.chosen().Number, paths...) })
	title := "Fetch " + path.Base(paths[0])
	var subject fyne.CanvasObject = d.panes
	if len(paths) > 1 {
		title = "Fetch " + size.Plural(len(paths), "file")
		subject = kit.Lines(paths, 8)
	}
	ask.Dialog(d.host.Window(), title, kit.Column(look.Wide, kit.Field("From", kit.Outlined(d.choice)), subject, d.note), ask.Cancel(), d.fetch)
	d.choice.SetSelectedIndex(max(0, slices.IndexFunc(d.releases, func(r history.ReleaseInfo) bool { return r.Live })))
}

func releaseLabel(r history.ReleaseInfo) string {
	const longest = 68
	name := fmt.Sprint("Release ", r.Number)
	if r.Live {
		name += " (live)"
	}
	label := name + " · " + r.Time.Local().Format("2 Jan 2006, 15:04")
	if r.Message != "" {
		label += " · " + r.Message
	}
	if runes := []rune(label); len(runes) > longest {
		return string(runes[:longest-1]) + "…"
	}
	return label
}

func (d *versions) chosen() history.ReleaseInfo { return d.releases[d.choice.SelectedIndex()] }

func (d *versions) show() {
	release := d.chosen()
	note := "Your copy goes to the project's trash, and Undo brings it back."
	if !release.Live {
		note += " Players get the earlier version when you next publish."
	}
	d.note.SetText(note)
	defer ask.Refit(d.host.Window())
	if len(d.items) > 1 {
		return
	}
	item := d.items[0]
	var here workspace.Version
	if r := d.host.Workspace().State().Result; r != nil && item.Disk != "" {
		// A file that no build could read has no version of its own.
		here = workspace.VersionHere(r, item.Path, cmp.Or(item.Source.Version, "unread"))
	}
	mine := view.VersionPane(d.host, "On this computer", item.Path, here, "It is not on this computer.")
	kit.Fill(d.panes, mine, kit.Grow(container.NewCenter(kit.Body("Asking the target…").In(look.Muted))))
	d.fetch.Disable()
	view.Run(d.host, &d.loading, func(ctx context.Context) (workspace.Version, error) {
		return d.host.Workspace().ReadVersion(ctx, release.Number, item.Path)
	}, func(there workspace.Version, err error) {
		absent := "This release does not have it."
		switch {
		case err != nil:
			absent = problem.From(err)[0].Text
		case there.ID != "" && there.ID == here.ID:
			d.note.SetText("This release has the very version that you have.")
		}
		kit.Fill(d.panes, mine, view.VersionPane(d.host, fmt.Sprint("Release ", release.Number), item.Path, there, absent))
		kit.EnableIf(there.ID != "" && there.ID != here.ID, d.fetch)
		ask.Refit(d.host.Window())
	})
}
