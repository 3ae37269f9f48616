package publish

import (
	"cmp"
	"context"
	"fmt"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"

	"spritekiln/pipeline/history"
	"spritekiln/ui/internal/ask"
	"spritekiln/ui/internal/kit"
	"spritekiln/ui/internal/look"
)

// linkRow shows what a game build opens to keep to a release.
func (c *releases) linkRow(r history.ReleaseInfo) fyne.CanvasObject {
	row := kit.Row(look.Tight, kit.Grow(kit.Caption(cmp.Or(r.Link.String(), "Pin it to give it a manifest of its own.")).Elastic()))
	if r.Pinned {
		row.Add(kit.NewBadge("Pinned", look.Muted))
	}
	if r.Manifest != "" {
		row.Add(kit.Quiet("Copy", theme.ContentCopyIcon(), func() { c.copyLink(r) }))
	}
	row.Add(kit.Sized(64, 0, c.pinButton(r)))
	return row
}

func (c *releases) copyLink(r history.ReleaseInfo) {
	fyne.CurrentApp().Clipboard().SetContent(r.Link.String())
	news := "Copied."
	if r.ManifestURL == "" {
		news = "Copied its name, as the target has no public URL."
	}
	if !r.Pinned {
		news += " If a game build opens it, pin the release."
	}
	c.view.host.Say(news)
}

func (c *releases) pinButton(r history.ReleaseInfo) fyne.CanvasObject {
	if !r.Pinned {
		return kit.Quiet("Pin", nil, func() { c.setPinned(r.Number, true, "Release %d is pinned, so no clean-up deletes it.") })
	}
	return kit.Quiet("Unpin", nil, func() {
		ask.Confirm(c.view.host.Window(), fmt.Sprintf("Unpin release %d?", r.Number),
			"A clean-up may then delete it, and a game build that opens its manifest would get no art.", nil,
			kit.Primary("Unpin", nil, func() { c.setPinned(r.Number, false, "Release %d is no longer pinned.") }))
	})
}

func (c *releases) setPinned(number int, pinned bool, news string) {
	host := c.view.host
	c.view.target.job("Changing the pin", func(ctx context.Context) (func(), error) {
		return func() { host.Say(fmt.Sprintf(news, number)) }, host.Workspace().SetPinned(ctx, number, pinned)
	})
}
