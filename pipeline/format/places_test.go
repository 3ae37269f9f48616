package format_test

import (
	"maps"
	"math/rand/v2"
	"strings"
	"testing"

	"spritekiln/pipeline/format"
)

func TestPlacesFindEveryName(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		groups := map[string]string{}
		for range random.IntN(12) {
			parts := make([]string, 1+random.IntN(4))
			for i := range parts {
				parts[i] = string("abc"[random.IntN(3)])
			}
			name := strings.Join(parts, "/")
			groups[name] = []string{format.GroupOf(name), "x/y", "x/y/z"}[random.IntN(3)]
		}
		m := format.Manifest{Places: format.PlacesOf(groups)}
		for name, want := range groups {
			if got := m.GroupOf(strings.ToUpper(name)); got != want {
				t.Fatalf("%v puts %s in %s, want %s", m.Places, name, got, want)
			}
		}
	}
}

func TestPlacesNameFoldersAndOnlyThoseThatMoved(t *testing.T) {
	got := format.PlacesOf(map[string]string{
		"units/elves/a": "units/elves", "s/elves/u/archer/1": "units/elves", "s/elves/u/druid/1": "units/elves", "s/elves/flag": "s/elves",
	})
	if want := map[string]string{"s/elves/u/": "units/elves"}; !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
