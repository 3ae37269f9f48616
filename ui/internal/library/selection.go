package library

import (
	"slices"

	"fyne.io/fyne/v2"
)

// selection is what is chosen among some files or zones, which it knows by keys that
// outlast a new listing.
type selection struct {
	keys   []string
	chosen map[string]bool
	// cursor is what the arrows move from, and anchor what Shift selects from.
	cursor, anchor string
}

// extends reports whether the keys that are held make a click add to the selection.
func extends(held fyne.KeyModifier) bool {
	return held&(fyne.KeyModifierShift|fyne.KeyModifierShortcutDefault) != 0
}

// pick does what a click on the ith does.
func (s *selection) pick(i int, held fyne.KeyModifier) {
	key, anchor := s.keys[i], slices.Index(s.keys, s.anchor)
	if held&fyne.KeyModifierShortcutDefault == 0 || s.chosen == nil {
		s.chosen = map[string]bool{}
	}
	s.cursor = key
	if held&fyne.KeyModifierShift == 0 || anchor < 0 {
		s.chosen[key] = !s.chosen[key]
		s.anchor = key
		return
	}
	for _, key := range s.keys[min(i, anchor) : max(i, anchor)+1] {
		s.chosen[key] = true
	}
}

// hold makes sure that the ith is chosen, as a right click or a drag does.
func (s *selection) hold(i int) {
	if !s.chosen[s.keys[i]] {
		s.pick(i, 0)
	}
}

// choose selects just some keys, which need not be listed yet.
func (s *selection) choose(keys ...string) {
	*s = selection{keys: s.keys, chosen: map[string]bool{}}
	for _, key := range slices.Backward(keys) {
		s.chosen[key] = true
		s.cursor, s.anchor = key, key
	}
}

func (s *selection) current() int { return slices.Index(s.keys, s.cursor) }

// among returns the chosen ones of the things that the keys stand for.
func among[T any](s *selection, all []T) (chosen []T) {
	for i, key := range s.keys {
		if s.chosen[key] {
			chosen = append(chosen, all[i])
		}
	}
	return chosen
}
