package ui

import "spritekiln/ui/internal/view"

// EditArt implements view.Host.
func (h *projectHost) EditArt(paths ...string) {
	if len(paths) > 0 {
		h.Show(view.Sheets, paths[0])
	}
}
