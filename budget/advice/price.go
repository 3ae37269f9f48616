package advice

import (
	"cmp"
	"slices"
)

// Price is what players give up for a saving. A lower one is better.
type Price int

// The prices, lowest first.
const (
	Free             Price = iota // nothing that they can see
	LargerDownload                // time to download, and what the quality floor allows
	SofterWhenShort               // sharpness, on a device that is short of memory
	SofterEverywhere              // sharpness, on every device
)

// MarshalText implements encoding.TextMarshaler.
func (p Price) MarshalText() ([]byte, error) {
	return []byte([]string{"free", "largerDownload", "softerWhenShort", "softerEverywhere"}[p]), nil
}

// InOrder sorts advice, and returns it. No saving, however large, comes before one
// that costs players less. At one price the larger saving leads.
func InOrder(list []Advice) []Advice {
	slices.SortStableFunc(list, func(a, b Advice) int {
		return cmp.Or(cmp.Compare(a.Price, b.Price), cmp.Compare(b.Saves, a.Saves))
	})
	return list
}
