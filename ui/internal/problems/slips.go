package problems

import (
	"context"
	"image"
	"path"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"

	"spritekiln/budget/size"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/project"
	"spritekiln/ui/internal/ask"
	"spritekiln/ui/internal/kit"
	"spritekiln/ui/internal/look"
	"spritekiln/ui/internal/view"
)

// pictureRoom is what a dialog has for a picture, in the least window.
var pictureRoom = image.Pt(520, 380)

// legends says what the marks on each kind's picture mean.
var legends = map[problem.Kind]string{
	problem.StrayPixels: "Each red box is round some stray pixels, which are drawn in red.",
	problem.CutFrame:    "The grid is blue, and red where it cuts the art.",
	problem.SwappedGrid: "The grid is blue, and red where it cuts the art.",
}

// slipButtons show where one slip is, and dismiss any number.
func (v *View) slipButtons(some problem.List) []*kit.PushButton {
	if len(some) > 1 {
		return []*kit.PushButton{kit.Button("Dismiss all", nil, func() { v.dismiss(some) })}
	}
	return []*kit.PushButton{
		kit.Button("Look…", nil, func() { v.look(some[0]) }),
		kit.Button("Dismiss", nil, func() { v.dismiss(some) }),
	}
}

// dismiss records that some slips are meant, in one step that Undo takes back.
func (v *View) dismiss(some problem.List) {
	r := v.state.Result
	subject := path.Base(some[0].Path)
	if len(some) > 1 {
		subject = size.Plural(len(some), "file")
	}
	v.host.Go(func(context.Context) (func(), error) {
		var changes []project.Change
		for _, p := range some {
			if file, here := r.Sources.Find(p.Path); here {
				changes = append(changes, r.Project.Dismissal(file, p.Kind))
			}
		}
		return func() { v.host.Edit("Dismissed this warning for "+subject+".", changes...) }, nil
	})
}

// look shows the file with the slip marked on it.
func (v *View) look(p problem.Problem) {
	finding, found := v.state.Check.Finding(p)
	file, here := v.state.Result.Sources.Find(p.Path)
	if !found || !here {
		return
	}
	v.host.Go(func(context.Context) (func(), error) {
		marked, err := finding.Picture(file.Disk, pictureRoom)
		if err != nil {
			return nil, problem.From(err).At(p.Path)
		}
		return func() { v.showMarked(p, marked) }, nil
	})
}

func (v *View) showMarked(p problem.Problem, marked *image.NRGBA) {
	picture := canvas.NewImageFromImage(marked)
	picture.ScaleMode = canvas.ImageScalePixels
	picture.SetMinSize(fyne.NewSize(float32(marked.Rect.Dx()), float32(marked.Rect.Dy())))
	body := kit.Column(look.Gap, container.NewCenter(picture), kit.NewParagraph(p.Text, look.Ink))
	if legend := legends[p.Kind]; legend != "" {
		body.Add(kit.NewParagraph(legend, look.Muted))
	}
	buttons := []*kit.PushButton{kit.Button("Dismiss", nil, func() { v.dismiss(problem.List{p}) })}
	if mend := view.ActionButton(v.host, p); !mend.Hidden {
		buttons = append(buttons, mend)
	}
	ask.Dialog(v.host.Window(), path.Base(p.Path), body, append(buttons, kit.Primary("Close", nil, nil))...)
}
