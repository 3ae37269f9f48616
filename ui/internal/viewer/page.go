package viewer

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/problem"
	"spritekiln/ui/internal/kit"
	"spritekiln/ui/internal/look"
	"spritekiln/ui/internal/view"
)

// Page is a view's header above its body, or above what to do when there is
// nothing to show.
type Page struct {
	Content fyne.CanvasObject
	// Line is the sentence under the title.
	Line *kit.Text

	header, controls     *fyne.Container
	body, waiting, empty fyne.CanvasObject
}

// NewPage returns a page that is waiting for the first build. empty is a kit.Empty.
func NewPage(name view.Name, empty, body fyne.CanvasObject, controls ...fyne.CanvasObject) *Page {
	p := &Page{Line: kit.Body(""), controls: kit.Row(look.Gap, controls...), body: body, empty: empty}
	p.waiting = container.NewCenter(kit.Body("Waiting for the art to be packed…").In(look.Muted))
	p.header = kit.Header(string(name), p.Line, p.controls)
	p.Content = kit.Inset(look.Margin, look.Wide, kit.Column(look.Gap+look.Tight,
		p.header, kit.Grow(container.NewStack(body, p.waiting, empty))))
	kit.ShowIf(false, p.controls, body, empty)
	return p
}

// Show ends the wait, with the body if there is anything in it.
func (p *Page) Show(anything bool) {
	kit.ShowIf(false, p.waiting)
	kit.ShowIf(!anything, p.empty)
	kit.ShowIf(anything, p.controls, p.body)
	p.Content.Refresh()
}

// ArrangeControls lays the header out again, after a control has come or gone.
func (p *Page) ArrangeControls() { p.header.Refresh() }

// ToLibrary is the way out of an empty view.
func ToLibrary(host view.Host) fyne.CanvasObject {
	return kit.Primary("Go to the Library", look.LibraryIcon, func() { host.Show(view.Library, "") })
}

// ExplainUnread returns what to show in place of a picture that could not be read. Art
// that lives only on the CDN is no fault, but anything else is reported too.
func ExplainUnread(host view.Host, path string, err error) string {
	if errors.Is(err, fs.ErrNotExist) {
		return "This picture is not on this computer. It was published from another."
	}
	host.Fail(problem.From(err).At(path))
	return "This picture could not be read. Problems says why."
}

// Winner names the format that a player downloads, such as "AVIF q60".
func Winner(tier asset.Tier) string {
	switch {
	case tier.Winner == nil:
		return "not compressed yet"
	case tier.Winner.Encode == "original":
		return "original " + strings.ToUpper(tier.Winner.Format)
	}
	return strings.NewReplacer("avif-", "AVIF ", "webp-", "WebP ").Replace(tier.Winner.Encode)
}

// Dimensions writes a picture's size.
func Dimensions(w, h int) string { return fmt.Sprintf("%d × %d", w, h) }

// Beside sets a list's column at the left of a picture. It is narrower in a small window.
func Beside(side, picture fyne.CanvasObject) fyne.CanvasObject {
	return container.New(beside{}, side, picture)
}

const (
	leastSide = 280
	mostSide  = 324
	sideGap   = look.Gap + look.Tight
)

type beside struct{}

func (beside) MinSize(objects []fyne.CanvasObject) fyne.Size {
	side, picture := objects[0].MinSize(), objects[1].MinSize()
	return fyne.NewSize(leastSide+sideGap+picture.Width, max(side.Height, picture.Height))
}

func (beside) Layout(objects []fyne.CanvasObject, size fyne.Size) {
	side := min(mostSide, max(leastSide, float32(int(size.Width/3))))
	kit.Place(objects[0], 0, 0, side, size.Height)
	kit.Place(objects[1], side+sideGap, 0, size.Width-side-sideGap, size.Height)
}
