package project_test

import (
	"flag"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"spritekiln/pipeline/project"
)

// author writes settings files in every style that TOML allows.
type author struct {
	t        *rapid.T
	comments int
}

func (a *author) pick(options ...string) string {
	return rapid.SampledFrom(options).Draw(a.t, "style")
}

// eol ends a line, at times with a comment that looks like syntax.
func (a *author) eol() string {
	a.comments++
	return strings.ReplaceAll(a.pick("\n", "\n\n", " # noteN; ], } \"\n", "\n# noteN; [x] = 1,\n"), "N", fmt.Sprint(a.comments))
}

func (a *author) nest(open string, items []string, closing string) string {
	if a.pick("one line", "several") == "one line" {
		return open + strings.Join(items, a.pick(",", " , ")) + closing
	}
	text := open + a.eol()
	for i, item := range items {
		if text += "  " + item; i < len(items)-1 || a.pick("comma", "none") == "comma" {
			text += ","
		}
		text += a.eol()
	}
	return text + closing
}

func (a *author) some(pairs ...string) []string {
	return slices.DeleteFunc(pairs, func(string) bool { return a.pick("keep", "drop") == "drop" })
}

func (a *author) lines(prefix string, pairs []string) (text string) {
	for _, pair := range pairs {
		text += a.pick("", "  ") + prefix + pair + a.eol()
	}
	return text
}

func (a *author) file() string {
	top, below := a.lines("", a.some("version = 1", "effort='fast'", `# effort = "normal"`)), ""
	table := func(name string, pairs []string) {
		switch a.pick("header", "dotted", "inline") {
		case "header":
			below += "[" + name + "]" + a.eol() + a.lines("", append(pairs, a.some("# tight = false")...))
		case "dotted":
			top += a.lines(name+a.pick(".", " . "), pairs)
		default:
			top += name + " = " + a.nest("{", pairs, "}") + a.eol()
		}
	}
	list := func(name string, entries ...[]string) {
		var inline []string
		headed := a.pick("headers", "inline") == "headers"
		for _, pairs := range entries[:rapid.IntRange(0, len(entries)).Draw(a.t, "entries")] {
			if headed {
				below += "[[" + name + "]]" + a.eol() + a.lines("", pairs)
			} else {
				inline = append(inline, a.nest("{ ", pairs, " }"))
			}
		}
		if !headed {
			top += name + " = " + a.nest("[", inline, "]") + a.eol()
		}
	}
	list("rules", []string{"path = 'a'", "lossless = true"}, []string{"trim = false", `path = "b"`, "lossless = false"})
	table("animations", a.some("shrink = true", `"tight" = false`, "tiers = "+a.nest("[", []string{"1.0", "0.5"}, "]")))
	list("devices", []string{"name = 'A'", "memory_gb = 2"}, []string{"ceiling_mb = 5", "name = 'B'"})
	table("target", a.some("to = '''\nout # [x]'''", "region = 'eu'"))
	text := a.pick("", "\ufeff") + strings.TrimSuffix(top+below, a.pick("", "\n"))
	return strings.ReplaceAll(text, "\n", a.pick("\n", "\r\n"))
}

// meaning is what settings say, whichever rules say it.
type meaning struct {
	Effort, To string
	Animations project.AnimationSettings
	Lossless   map[string]bool
	Trim       bool
	Devices    map[string]project.Device
}

func meaningOf(s project.Settings) meaning {
	m := meaning{s.Effort, s.Target.To, s.Animations, map[string]bool{}, s.Treatment("b").Trim, map[string]project.Device{}}
	for _, path := range []string{"a", "b", "c[1]"} {
		m.Lossless[path] = s.Treatment(path).Lossless
	}
	for _, d := range s.Devices {
		m.Devices[d.Name] = d
	}
	return m
}

// change draws a change, and does to m what it should do.
func (a *author) change(m *meaning) project.Change {
	on := rapid.Bool().Draw(a.t, "on")
	path, name := a.pick("a", "b", "c[1]"), a.pick("A", "B", `C "x"`)
	switch a.pick("effort", "to", "tight", "tiers", "no tiers", "rule", "no rule", "device", "no device") {
	case "effort":
		m.Effort = "best"
		return project.Set("effort", "best")
	case "to":
		m.To = "x" + rapid.StringMatching(`[^\x08-\r\x1b/\\]*`).Draw(a.t, "to") + `\"`
		return project.Set("target.to", m.To)
	case "tight":
		m.Animations.Tight = on
		return project.Set("animations.tight", on)
	case "tiers":
		m.Animations.Tiers = rapid.SampledFrom([][]float64{{1}, {1, 0.75, 0.5}, {1, 0.5, 0.25}}).Draw(a.t, "tiers")
		return project.Set("animations.tiers", m.Animations.Tiers)
	case "no tiers":
		m.Animations.Tiers = []float64{1}
		return project.Set("animations.tiers", nil)
	case "rule":
		m.Lossless[path] = on
		return project.SetRule(path, "lossless", on)
	case "no rule":
		m.Lossless[path] = false
		return project.SetRule(path, "lossless", nil)
	case "device":
		m.Devices[name] = map[bool]project.Device{true: {Name: name, CeilingMB: 0.5}, false: {Name: name, MemoryGB: 3}}[on]
		return project.SetDevice(m.Devices[name])
	}
	delete(m.Devices, name)
	return project.RemoveDevice(name)
}

func TestEditChangesWhatItIsToldAndNoMore(t *testing.T) {
	if flag.Lookup("rapid.seed").Value.String() == "0" {
		_ = flag.Set("rapid.seed", "1")
	}
	dir, notes := t.TempDir(), regexp.MustCompile(`# note\d+;[^\r\n]*`)
	rapid.Check(t, func(t *rapid.T) {
		a := &author{t: t}
		before := a.file()
		settings, err := project.ParseSettings([]byte(before))
		if err != nil {
			t.Fatalf("%v in\n%s", err, before)
		}
		want, cs := meaningOf(settings), make(changes, rapid.IntRange(1, 6).Draw(t, "changes"))
		for i := range cs {
			cs[i] = a.change(&want)
		}
		after, editErr := edited(dir, before, cs...)
		saved, _ := project.ParseSettings([]byte(after))
		inMemory, withErr := settings.With(cs...)
		if editErr != nil || withErr != nil || !reflect.DeepEqual(meaningOf(saved), want) || !reflect.DeepEqual(meaningOf(inMemory), want) {
			t.Fatalf("%v (%v, %v) turned\n%s\ninto\n%s\nand in memory %+v", cs, editErr, withErr, before, after, inMemory)
		}
		bare := strings.ReplaceAll(after, "\r\n", "")
		if !slices.Equal(notes.FindAllString(before, -1), notes.FindAllString(after, -1)) ||
			strings.HasPrefix(before, "\ufeff") != strings.HasPrefix(after, "\ufeff") ||
			strings.Contains(before, "\r") && strings.Contains(bare, "\n") {
			t.Fatalf("%v lost a comment, the BOM or a line ending:\n%q\n%q", cs, before, after)
		}
	})
}
