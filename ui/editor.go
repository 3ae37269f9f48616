package ui

import (
	"spritekiln/ui/internal/editor"
	"spritekiln/ui/internal/view"
)

// EditArt implements view.Host. The sidebar goes on marking the page that the editor goes back to.
func (h *projectHost) EditArt(paths ...string) {
	if len(paths) == 0 {
		return
	}
	e, made := h.views[view.Editor].(*editor.View)
	if !made {
		e = editor.New(h)
		h.views[view.Editor] = e
	}
	if h.current == view.Editor {
		h.Show(e.From(), "")
	}
	e.Open(paths, h.current)
	h.Show(view.Editor, "")
	h.frame.mark(e.From())
}
