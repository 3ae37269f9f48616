package advice_test

import (
	"fmt"
	"image"
	"image/color"
	"slices"
	"strings"
	"testing"

	"spritekiln/budget"
	"spritekiln/budget/advice"
	"spritekiln/pipeline/project"
	"spritekiln/pipeline/project/projecttest"
)

var withArtwork = budget.Match{Factions: []string{"a"}, Shared: []string{"artwork", "icons"}}

func pixelArt(w, h int) *image.NRGBA {
	return projecttest.Bake(1, 1, w, h, func(_ int, at image.Point) color.NRGBA {
		return color.NRGBA{R: uint8(at.X % 3 * 100), G: uint8(at.Y % 2 * 200), A: 255}
	})
}

// galleryProject has painted portraits and a painted title, with wide gutters. Its units
// and icons are pixel art.
func galleryProject(t *testing.T) projecttest.Project {
	s := projecttest.New(t)
	for i := range 3 {
		s.Save(fmt.Sprintf("portraits/A/face%c.png", 'x'+i), projecttest.Blot(uint64(i), 71+9*i, 83, 5))
		s.Save(fmt.Sprintf("icons/icon%c.png", 'x'+i), pixelArt(30+i, 31))
	}
	s.Save("units/a/x.png", pixelArt(20, 20))
	s.Save("artwork/title.png", projecttest.Blot(7, 101, 77, 0))
	s.Save("artwork/dot.png", projecttest.Blot(8, 12, 12, 0))
	s.Set(project.Set("pack.padding", 8))
	return s
}

func TestAdviceForAtlasesAndLooseImagesSavesWhatItPredicts(t *testing.T) {
	s := galleryProject(t)
	settings := s.Read(project.SettingsFile)
	// A lock gives the sheets a past, which a new layout has to follow.
	r, _ := s.Build("portraits/a")
	device := budget.Device{Ceiling: 80_000}
	offered := advise(t, r, withArtwork, device)
	for _, want := range []string{"Cut each atlas", "Also publish the atlases", "Scale portraits/A to", "Scale artwork/title.png to", "Narrow the gutter"} {
		if !slices.ContainsFunc(offered, func(a advice.Advice) bool { return len(a.Changes) == 1 && strings.HasPrefix(a.Title, want) }) {
			t.Errorf("nothing says %q in %s", want, sketch(offered))
		}
	}
	if !slices.ContainsFunc(offered, func(a advice.Advice) bool { return len(a.Changes) > 1 && a.Enough }) {
		t.Errorf("no combination is enough in %s", sketch(offered))
	}
	before := realBytes(s, r, 1)
	for _, a := range offered {
		if strings.Contains(a.Title, "icons") || strings.Contains(a.Title, "units") {
			t.Errorf("it would scale pixel art: %s", a.Title)
		}
		// Packing leaves a draft layout behind, so each change starts from a copy.
		changed := copyOf(s)
		changed.Must(a.Apply(changed.Dir))
		rebuilt := changed.Pack()
		after := advice.Library(rebuilt.Catalog).Judge(withArtwork, device)
		if saved := before - realBytes(changed, rebuilt, after.Scale); saved != a.Saves || after.Text() != a.After.Text() {
			t.Errorf("%s: predicted %d and %q, got %d and %q", a.Title, a.Saves, a.After.Text(), saved, after.Text())
		}
	}
	if s.Read(project.SettingsFile) != settings || realBytes(s, s.Pack(), 1) != before {
		t.Error("giving advice changed the project")
	}
}

func copyOf(s projecttest.Project) projecttest.Project {
	other := projecttest.New(s.T)
	for path, content := range s.Tree(".") {
		other.Write(path, content)
	}
	return other
}

func TestAdviceReadsNoArtThatItHasMeasured(t *testing.T) {
	s := galleryProject(t)
	r, device := s.Pack(), budget.Device{Ceiling: 80_000}
	first := advise(t, r, withArtwork, device)
	s.Delete("portraits", "artwork", "icons", "units")
	same := func(a, b advice.Advice) bool { return a.Title == b.Title && a.Saves == b.Saves }
	if again := advise(t, r, withArtwork, device); !slices.EqualFunc(first, again, same) {
		t.Errorf("with the files out of reach, %s became %s", sketch(first), sketch(again))
	}
}

func TestACombinationThatCostsLessIsOfferedBesideAChangeThatIsEnough(t *testing.T) {
	s := projecttest.WithMiner(t)
	s.Save("portraits/dwarves/face.png", projecttest.Blot(1, 130, 130, 0))
	r, match := s.Pack(), budget.Match{Factions: []string{"dwarves"}}
	least := advice.Library(r.Catalog).Judge(match, budget.Device{}).Held
	for _, a := range advise(t, r, match, budget.Device{}) {
		if a.Price == advice.Free {
			least -= a.Saves
		}
	}
	offered := advise(t, r, match, budget.Device{Ceiling: least})
	if !slices.ContainsFunc(offered, func(a advice.Advice) bool { return a.Price == advice.Free && a.Enough }) {
		t.Errorf("the free changes make it all fit, but the advice is %s", sketch(offered))
	}
}
