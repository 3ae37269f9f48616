package viewer

import (
	"fmt"
	"slices"

	"fyne.io/fyne/v2"

	"spritekiln/pipeline/asset"
	"spritekiln/ui/internal/kit"
	"spritekiln/ui/internal/look"
)

// TierMenu is the choice among a picture's smaller copies. It is hidden for one that has
// none, and the choice carries over to the next picture.
type TierMenu struct {
	Content fyne.CanvasObject
	menu    *kit.Select
	tiers   []asset.Tier
	wanted  float64
}

// NewTierMenu returns a menu that is at full size.
func NewTierMenu(changed func()) *TierMenu {
	m := &TierMenu{wanted: 1}
	m.menu = kit.NewSelect(nil, func(string) {
		m.wanted = m.tiers[m.menu.SelectedIndex()].Scale
		changed()
	})
	m.menu.PlaceHolder = Percent(1) // It gives the list its width.
	m.Content = kit.Row(look.Tight, kit.Caption("Size"), kit.Outlined(m.menu))
	m.Content.Hide()
	return m
}

// Offer lists a picture's tiers, and returns the index of the one to show: the largest
// that is no larger than the choice, or else the smallest.
func (m *TierMenu) Offer(tiers []asset.Tier) int {
	m.tiers = tiers
	kit.ShowIf(len(tiers) > 1, m.Content)
	if len(tiers) < 2 {
		return 0
	}
	chosen := slices.IndexFunc(tiers, func(t asset.Tier) bool { return t.Scale <= m.wanted })
	if chosen < 0 {
		chosen = len(tiers) - 1
	}
	m.menu.Options = nil
	for _, t := range tiers {
		m.menu.Options = append(m.menu.Options, Percent(t.Scale))
	}
	m.menu.Selected = m.menu.Options[chosen]
	m.menu.Refresh()
	return chosen
}

// Percent writes a tier's scale.
func Percent(scale float64) string { return fmt.Sprintf("%.3g%%", scale*100) }
