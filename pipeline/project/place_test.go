package project

import (
	"strings"
	"testing"

	"spritekiln/pipeline/asset"
)

// withRules parses rules that are parted by "|", with ";" for a new line.
func withRules(rules string) (Settings, error) {
	return ParseSettings([]byte("[[rules]]\n" + strings.NewReplacer("|", "\n[[rules]]\n", ";", "\n").Replace(rules)))
}

func TestRulesChooseAFilesGroup(t *testing.T) {
	const sprite, loose = asset.KindSprite, asset.KindImage
	for _, c := range []struct {
		rules, file, group string
		kind               asset.Kind
	}{
		{`path="**";pack=true`, "hero.png", "common", sprite},
		{`path=".";pack=true`, "hero.png", "common", sprite},
		{`path="/";pack=true`, "a/b/c/hero.png", "common", sprite},
		{`path="/*.*";pack=true`, "a/hero.png", "a/common", loose},
		{`path="gfx";pack=true`, "GFX/ui/ok.png", "gfx/common", sprite},
		{`path="gfx/*";pack=true`, "gfx/ui/big/ok.png", "gfx/ui", sprite},
		{`path="assets/gfx/ui";pack=true`, "Assets/gfx/UI/hd/ok.png", "assets/gfx/ui", sprite},
		{`path="assets/gfx/ui";pack=true`, "assets/gfx/ui/click.ogg", "assets/gfx/ui", asset.KindMedia},
		{`path="assets/gfx/ui";pack=true`, "assets/gfx/uix/ok.png", "assets/gfx", loose},
		{`path="assets/gfx/ui";pack=false`, "assets/gfx/ui/ok.png", "assets/gfx/ui", loose},
		{`path="a/b/c";pack=true|path="a/b/c/sky";pack=false`, "a/b/c/sky.png", "a/b/c", loose},
		{`path="a/b/c";pack=true|path="a/b/c/skies";pack=false`, "a/b/c/skies/1.png", "a/b/c", loose},
		{`path="units/elves/flags";pack=false`, "units/elves/flags/a.png", "units/elves", loose},
		{`path="artwork/x/y/dot.png";pack=true`, "artwork/x/y/dot.png", "artwork/x", sprite},
		{`path="**";pack=true`, "animations/elves/ent/idle.png", "animations/elves", asset.KindBaked},
		{`path="sprites/<faction>/units";category="Units"`, "sprites/Elves/units/archer/1.png", "units/elves", sprite},
		{`path="sprites/<faction>/units";category="units"`, "sprites/elves/props/a.png", "sprites/elves", loose},
		{`path='sprites\<Faction>'`, "sprites/elves/a.png", "units/elves", sprite},
		{`path="sprites/<faction>"`, "sprites/a.png", "sprites/common", loose},
		{`path="<faction>/art";category="artwork"`, "elves/art/a.png", "artwork/elves", loose},
		{`path="<faction>/art";category="flags";pack=true`, "elves/art/a.png", "flags/elves", sprite},
		{`path="woodland";faction="elves"`, "woodland/a/b.png", "units/elves", sprite},
		{`path="portraits/old";faction="elves"`, "portraits/old/b.png", "portraits/elves", sprite},
		{`path="elf_*";faction="elves"`, "elf_archer.png", "units/elves", sprite},
		{`path="gfx/troops";category="units"`, "gfx/troops/elves/a.png", "units/elves", sprite},
		{`path="gfx/troops";category="units"`, "gfx/troops/a.png", "units/common", sprite},
		{`path="s/<faction>"|path="s/*/halls";category="buildings"`, "s/elves/halls/a.png", "buildings/elves", sprite},
		{`path="s/<faction>"|path="s/elves";pack=false`, "s/elves/a.png", "units/elves", loose},
	} {
		s, err := withRules(c.rules)
		if err != nil {
			t.Fatal(c.rules, err)
		}
		if f := s.Classify(c.file, ""); f.Group != c.group || f.Kind != c.kind {
			t.Errorf("%s makes %s a %s of %s, want a %s of %s", c.rules, c.file, f.Kind, f.Group, c.kind, c.group)
		}
		shared, err := ParseSettings(s.Shared().TOML())
		if err != nil || shared.Classify(c.file, "").Group != c.group {
			t.Errorf("%s does not reach a teammate: %v", c.rules, err)
		}
	}
}

func TestAMappingThatCannotWorkIsRefused(t *testing.T) {
	for rules, words := range map[string]string{
		`path="a";category="animations"`:     "onto animations",
		`path="a";category="blend"`:          "onto blend",
		`path="a";category="a/b"`:            "category cannot be",
		`path="a";faction=""`:                "faction cannot be",
		`path="a";faction=".."`:              "faction cannot be",
		`path="a";faction="<faction>"`:       "faction cannot be",
		`path="a/<faction>";faction="elves"`: "gives its faction already",
		`path="a/x_<faction>"`:               "one whole folder",
		`path="**/<faction>/units"`:          "one whole folder",
		`path="<faction>/<faction>"`:         "one whole folder",
	} {
		if _, err := withRules(rules); err == nil || !strings.Contains(err.Error(), words) {
			t.Errorf("%s: got %v, want %q", rules, err, words)
		}
	}
}
