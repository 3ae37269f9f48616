package layout

import (
	"fmt"
	"image"
	"reflect"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

// changedSheets returns the numbers of the sheets that differ, came or went.
func changedSheets(before, after []Sheet) (numbers []int) {
	for _, sheet := range slices.Concat(before, after) {
		equal := func(s Sheet) bool { return reflect.DeepEqual(s, sheet) }
		if !slices.ContainsFunc(before, equal) || !slices.ContainsFunc(after, equal) {
			numbers = append(numbers, sheet.Number)
		}
	}
	slices.Sort(numbers)
	return slices.Compact(numbers)
}

// places maps each name to its sheet and rectangle.
func places(sheets []Sheet) map[string]string {
	all := map[string]string{}
	for _, sheet := range sheets {
		for _, p := range sheet.Sprites {
			all[p.Name] = fmt.Sprint(sheet.Number, image.Pt(sheet.W, sheet.H), p.Rect())
		}
	}
	return all
}

// checkUpdate runs Update and proves what holds for any input: the rules, no
// regard for order, and nothing left for a second run to do.
func checkUpdate(t rapid.TB, previous []Sheet, sprites []Sprite, rules Rules) []Sheet {
	t.Helper()
	sheets := Update(previous, sprites, rules)
	checkSheets(t, sheets, sprites, rules)
	if again := Update(sheets, sprites, rules); !reflect.DeepEqual(again, sheets) {
		t.Fatalf("a second run changed sheets %v", changedSheets(sheets, again))
	}
	previous, sprites = slices.Clone(previous), slices.Clone(sprites)
	slices.Reverse(previous)
	slices.Reverse(sprites)
	if reversed := Update(previous, sprites, rules); !reflect.DeepEqual(reversed, sheets) {
		t.Fatalf("reversed input changed sheets %v", changedSheets(sheets, reversed))
	}
	return sheets
}

// withOneSprite checks a property of a packed group, one of its sprites and that
// sprite's sheet.
func withOneSprite(t *testing.T, check func(t *rapid.T, before []Sheet, sprites []Sprite, i, home int, rules Rules)) {
	t.Helper()
	rapid.Check(t, func(t *rapid.T) {
		sprites, rules := drawGroup(t)
		before := Pack(sprites, rules)
		i := rapid.IntRange(0, len(sprites)-1).Draw(t, "which")
		home := sheetsOf(before, func(p Placed) bool { return p.Name == sprites[i].Name })[0]
		check(t, before, sprites, i, home, rules)
	})
}

func TestUpdateWithNoChangeChangesNothing(t *testing.T) {
	withOneSprite(t, func(t *rapid.T, before []Sheet, sprites []Sprite, _, _ int, rules Rules) {
		if after := Update(before, sprites, rules); !reflect.DeepEqual(after, before) {
			t.Fatalf("sheets %v changed", changedSheets(before, after))
		}
	})
}

func TestRepaintingMovesNothing(t *testing.T) {
	withOneSprite(t, func(t *rapid.T, before []Sheet, sprites []Sprite, i, _ int, rules Rules) {
		for j, s := range sprites {
			if s.Pixels == sprites[i].Pixels && j != i {
				t.Skip("a repainted copy needs a place of its own")
			}
		}
		sprites[i].Pixels = "repainted"
		if after := checkUpdate(t, before, sprites, rules); !reflect.DeepEqual(places(after), places(before)) {
			t.Fatalf("got %v, want %v", places(after), places(before))
		}
	})
}

func TestResizingChangesOneSheetWhileItFits(t *testing.T) {
	withOneSprite(t, func(t *rapid.T, before []Sheet, sprites []Sprite, i, home int, rules Rules) {
		s := drawSprite(t, "resized", nil, rules)
		sprites[i].Pixels, sprites[i].W, sprites[i].H = s.Pixels+"'", s.W, s.H
		after := checkUpdate(t, before, sprites, rules)
		changed := changedSheets(before, after)
		if !slices.Contains(changed, home) || len(changed) > 2 {
			t.Fatalf("an edit on sheet %d changed sheets %v", home, changed)
		}
		if len(changed) > 1 && hasRoom(before[home], sprites[i], rules) {
			t.Fatalf("%v fits on sheet %d, yet sheets %v changed", sprites[i], home, changed)
		}
	})
}

// hasRoom reports whether s fits among the other sprites of a sheet of the
// largest size, trying every corner that they make.
func hasRoom(sheet Sheet, s Sprite, rules Rules) bool {
	others := slices.DeleteFunc(slices.Clone(sheet.Sprites), func(p Placed) bool { return p.Name == s.Name })
	corners := []image.Point{{rules.Border(), rules.Border()}}
	for _, p := range others {
		corners = append(corners, ownSpace(p.Rect(), rules.Style).Max.Add(image.Pt(rules.Reach(), rules.Reach())))
	}
	for _, left := range corners {
		for _, above := range corners {
			r := Placed{s, left.X, above.Y}.Rect()
			touches := func(p Placed) bool { return ownSpace(r, rules.Style).Overlaps(ownSpace(p.Rect(), rules.Style)) }
			if isInside(r, rules.MaxSide, rules.MaxSide, rules.Style) && !slices.ContainsFunc(others, touches) {
				return true
			}
		}
	}
	return false
}

func TestRemovingChangesOneSheet(t *testing.T) {
	withOneSprite(t, func(t *rapid.T, before []Sheet, sprites []Sprite, i, home int, rules Rules) {
		after := checkUpdate(t, before, slices.Delete(sprites, i, i+1), rules)
		if changed := changedSheets(before, after); !slices.Equal(changed, []int{home}) {
			t.Fatalf("a removal from sheet %d changed sheets %v", home, changed)
		}
	})
}

func TestAddingAStillChangesOneSheet(t *testing.T) {
	withOneSprite(t, func(t *rapid.T, before []Sheet, sprites []Sprite, _, _ int, rules Rules) {
		s := drawSprite(t, "new", sprites, rules)
		s.Sequence = ""
		after := checkUpdate(t, before, append(sprites, s), rules)
		if changed := changedSheets(before, after); len(changed) != 1 {
			t.Fatalf("sheets %v changed", changed)
		}
		same := func(p Placed) bool { return p.Pixels == s.Pixels }
		if was, is := sheetsOf(before, same), sheetsOf(after, same); len(was) > 0 && !slices.Equal(was, is) {
			t.Fatalf("a copy of a sprite on sheets %v is on sheets %v", was, is)
		}
	})
}

func TestRenamingMovesNothing(t *testing.T) {
	withOneSprite(t, func(t *rapid.T, before []Sheet, sprites []Sprite, i, _ int, rules Rules) {
		want := places(before)
		want["renamed"] = want[sprites[i].Name]
		delete(want, sprites[i].Name)
		sprites[i].Name = "renamed"
		if got := places(checkUpdate(t, before, sprites, rules)); !reflect.DeepEqual(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}

func TestAHistoryOfChangesKeepsSequencesWhole(t *testing.T) {
	withOneSprite(t, func(t *rapid.T, sheets []Sheet, sprites []Sprite, _, _ int, rules Rules) {
		for step := range 6 {
			s := drawSprite(t, fmt.Sprint("new", step), sprites, rules)
			i := rapid.IntRange(0, len(sprites)-1).Draw(t, "which")
			wasWhole := len(sheetsOf(sheets, func(p Placed) bool { return p.Sequence == sprites[i].Sequence })) == 1
			switch change := rapid.SampledFrom([]string{"add", "rename", "edit"}).Draw(t, "change"); {
			case change == "rename":
				sprites[i].Name, sprites[i].Sequence = s.Name, s.Sequence
			case change == "edit" && wasWhole:
				s.Name, s.Sequence = sprites[i].Name, sprites[i].Sequence
				sprites[i] = s
			default:
				sprites = append(sprites, s)
			}
			sheets = checkUpdate(t, sheets, sprites, rules)
			checkTogether(t, sheets, sprites, s.Sequence, rules)
		}
	})
}

func TestUpdateRepairsWhatAMergeLeaves(t *testing.T) {
	withOneSprite(t, func(t *rapid.T, sheets []Sheet, sprites []Sprite, _, home int, rules Rules) {
		wrong := rapid.OneOf(rapid.IntRange(-2, 8), rapid.IntRange(0, 2*rules.MaxSide), rapid.Int())
		sheet := &sheets[home]
		p := &sheet.Sprites[rapid.IntRange(0, len(sheet.Sprites)-1).Draw(t, "sprite")]
		fields := []*int{&sheet.Number, &sheet.W, &sheet.H, &p.X, &p.Y, &p.W, &p.H}
		*rapid.SampledFrom(fields).Draw(t, "field") = wrong.Draw(t, "value")
		if rapid.Bool().Draw(t, "merged") {
			sheets = append(sheets, Pack(sprites[len(sprites)/2:], rules)...)
		}
		checkUpdate(t, sheets, sprites, rules)
	})
}

func TestASheetGrowsForAnEditAndShrinksBack(t *testing.T) {
	sprites := alike("s", 4, 61, 61)
	sheets := Pack(sprites, plain(2048))
	for _, step := range []struct {
		side int
		want string
	}{{62, "256x128"}, {61, "128x128"}} {
		sprites[0].W, sprites[0].H = step.side, step.side
		if sheets = checkUpdate(t, sheets, sprites, plain(2048)); sizesOf(sheets) != step.want {
			t.Errorf("at %d px: got %s, want %s", step.side, sizesOf(sheets), step.want)
		}
	}
}

func TestAdditionsNeitherDoubleAFullSheetNorBringASheetEach(t *testing.T) {
	all := alike("s", 24, 250, 250)
	sheets := Pack(all[:16], plain(2048))
	for n := 17; n <= len(all); n++ {
		sheets = checkUpdate(t, sheets, all[:n], plain(2048))
	}
	if len(sheets) > 3 || sheets[0].W*sheets[0].H != 1024*1024 || occupancy(sheets) < 0.9 {
		t.Errorf("got %s", sizesOf(sheets))
	}
}

func TestALowerLimitOnSheetSizeIsKept(t *testing.T) {
	sprites := alike("s", 40, 100, 100)
	checkUpdate(t, Pack(sprites, plain(2048)), sprites, plain(256))
}

func TestAMostlyNewGroupIsPackedAfresh(t *testing.T) {
	before, sprites := Pack(alike("s", 5, 900, 900), plain(2048)), slices.Concat(alike("s", 5, 900, 900), alike("new", 20, 200, 200))
	if got, want := Update(before, sprites, plain(2048)), Pack(sprites, plain(2048)); !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
