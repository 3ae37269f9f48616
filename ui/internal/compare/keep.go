package compare

import (
	"context"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"spritekiln/pipeline"
	"spritekiln/pipeline/asset"
	"spritekiln/preview"
	"spritekiln/ui/internal/kit"
	"spritekiln/ui/internal/look"
	"spritekiln/ui/internal/view"
)

// keep is the switches that keep a file or its group lossless.
type keep struct {
	host        view.Host
	finding     view.Task
	file, group *widget.Check
	content     *fyne.Container
}

func newKeep(host view.Host) *keep {
	k := &keep{host: host, file: widget.NewCheck("This file", nil), group: widget.NewCheck("Its group", nil)}
	k.content = kit.Row(0, kit.Grow(kit.Body("Keep lossless").In(look.Ink)), k.file, k.group)
	return k
}

func (k *keep) show(r *pipeline.Result, key string) {
	// Until they are bound again, a click would act on the picture before.
	k.file.OnChanged, k.group.OnChanged = nil, nil
	view.Run(k.host, &k.finding, func(context.Context) ([]preview.Scope, error) {
		return preview.Scopes(r.Catalog, r.Project.Settings, key), nil
	}, func(scopes []preview.Scope, _ error) {
		k.file.Checked, k.group.Checked = false, false
		for _, s := range scopes {
			if s.Group {
				k.bind(k.group, s, "Everything in "+s.Name)
			} else if preview.ArtAt(r.Catalog, key).Kind == asset.KindSprite {
				k.bind(k.file, s, "The whole sheet of "+s.Name)
			} else {
				k.bind(k.file, s, s.Name)
			}
		}
		for _, check := range []*widget.Check{k.file, k.group} {
			kit.EnableIf(check.OnChanged != nil, check)
			check.Refresh()
		}
	})
}

func (k *keep) bind(check *widget.Check, s preview.Scope, name string) {
	check.Checked = s.Lossless
	check.OnChanged = func(lossless bool) {
		k.host.Window().Canvas().Unfocus() // The window's own keys go on down the list.
		if lossless {
			k.host.Edit(name+" is kept lossless.", s.Keep)
		} else {
			k.host.Edit(name+" may be lossy again.", s.Release)
		}
	}
}
