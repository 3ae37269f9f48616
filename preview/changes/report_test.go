package changes_test

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	goldhtml "github.com/yuin/goldmark/renderer/html"
	"golang.org/x/net/html"

	"spritekiln/budget"
	"spritekiln/budget/size"
	"spritekiln/pipeline"
	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/diff"
	"spritekiln/pipeline/digest"
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/merge"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/project"
	"spritekiln/preview/changes"
)

// catalogOf has a square picture of some side at each path.
func catalogOf(side int, paths ...string) asset.Catalog {
	c := asset.Catalog{}
	for _, path := range paths {
		version, group := digest.Of(fmt.Append(nil, side, path)), format.GroupOf(path)
		file := asset.Variant{File: digest.File{Hash: version, Bytes: 1000}}
		c.Edit(group).Sources[path] = asset.Source{Version: version, Assets: []asset.Asset{{Name: path, Kind: asset.KindImage}}}
		c.Edit(group).Pictures[path] = asset.Picture{
			Kind: asset.KindImage, Group: group, Tiers: []asset.Tier{{Scale: 1, Size: format.Size{W: side, H: side}, Original: file, Winner: &file}},
		}
	}
	return c
}

func between(before, after asset.Catalog) *pipeline.Difference {
	return &pipeline.Difference{
		Before: pipeline.Side{Catalog: before, Settings: project.Defaults()}, After: pipeline.Side{Catalog: after, Settings: project.Defaults()},
		Changes: merge.Diff(before.Versions(), after.Versions()), SettingsKnown: true,
	}
}

func reportOf(t *testing.T, d *pipeline.Difference, lock string, devices ...budget.Device) *changes.Report {
	t.Helper()
	r, err := changes.New(d, lock, func(l *budget.Library) (budget.Grid, error) { return l.Pairings(budget.Match{}, devices), nil })
	if err != nil {
		t.Fatal(err)
	}
	return r
}

// rendered reads Markdown as GitHub does, and lets any markup in it through.
func rendered(t *testing.T, markdown string) string {
	t.Helper()
	var out bytes.Buffer
	if err := goldmark.New(goldmark.WithExtensions(extension.GFM), goldmark.WithRendererOptions(goldhtml.WithUnsafe())).Convert([]byte(markdown), &out); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

// shape returns a page's elements in order, the text of each that is code, and all its other text.
func shape(t *testing.T, page string) (elements, code []string, prose string) {
	t.Helper()
	root, err := html.Parse(strings.NewReader(page))
	if err != nil {
		t.Fatal(err)
	}
	for node := range root.Descendants() {
		switch {
		case node.Type == html.ElementNode:
			elements = append(elements, node.Data)
		case node.Type == html.TextNode && node.Parent.Data == "code":
			code = append(code, strings.ReplaceAll(node.Data, "\u200b", ""))
		case node.Type == html.TextNode:
			prose += node.Data
		}
	}
	return elements, code, prose
}

// everywhere puts some text in every place that a user's may reach.
func everywhere(t *testing.T, text string) *changes.Report {
	d := between(asset.Catalog{}, asset.Catalog{"units/" + text: {Pictures: catalogOf(8, "a.png")[format.GroupOf("a.png")].Pictures}})
	d.Changes = merge.Changes{Added: []string{text}, Renamed: []merge.Rename{{From: text + "1", To: text + "2"}}, Moved: []merge.Rename{{From: text, To: text, Files: 2}}}
	d.Settings = []diff.Setting{{Rule: text, Key: text, Before: text, After: text}}
	d.Behind, d.Losses = []string{text}, []string{text}
	d.Questions = []merge.Question{{Path: text, To: text}}
	d.Problems = problem.List{problem.Refusal(text, text, text)}
	r := reportOf(t, d, text, budget.Limited(text, 100))
	r.Matches[0].Match.Factions = []string{text}
	return r
}

func TestUsersTextStaysText(t *testing.T) {
	formats := map[string]func(*changes.Report) string{
		"Markdown": func(r *changes.Report) string { return rendered(t, r.Markdown()) },
		"HTML": func(r *changes.Report) string {
			page, err := r.Page(t.Context())
			if err != nil {
				t.Fatal(err)
			}
			return string(page)
		},
	}
	textOf := func(r *changes.Report) string {
		var out strings.Builder
		r.WriteText(&out, true)
		return out.String()
	}
	const plain = "plain"
	for _, text := range []string{
		"a|b", `a\|b`, `a\\|b\`, "`", "``a` b", " a ", "@ann", "#1", "icon@2x.ogg", "www.example.com", ":smile:", "%s", "&amp;", "**a** _b_ ~~c~~ $d$",
		"<b>a</b><!--", "</code></details><script>1</script>", "[a](https://example.com) ![b](c)", "a\n\n# b\r- c\td\u2028", "\x1b[2J\u009b\u202e",
	} {
		want := strings.Map(func(r rune) rune {
			if !unicode.IsPrint(r) {
				return unicode.ReplacementChar
			}
			return r
		}, text)
		for name, write := range formats {
			wantElements, wantCode, wantProse := shape(t, write(everywhere(t, plain)))
			for i := range wantCode {
				wantCode[i] = strings.ReplaceAll(wantCode[i], plain, want)
			}
			elements, code, prose := shape(t, write(everywhere(t, text)))
			if !slices.Equal(elements, wantElements) || !slices.Equal(code, wantCode) || prose != wantProse || len(code) < 14 {
				t.Errorf("%q in %s gives the code %q and the words %q", text, name, code, prose)
			}
		}
		if got := textOf(everywhere(t, text)); got != strings.ReplaceAll(textOf(everywhere(t, plain)), plain, want) {
			t.Errorf("%q in a terminal gives %q", text, got)
		}
	}
}

func TestMarkdownOfAHugeChangeFitsAComment(t *testing.T) {
	for _, padding := range []string{"", strings.Repeat("龍`", 50)} {
		var paths []string
		for i := range 11_000 {
			paths = append(paths, fmt.Sprintf("units/f%d%s/%s%d.png", i%60, padding, padding, i))
		}
		after := catalogOf(9, paths[1000:]...)
		giant := "units/f7" + padding + "/giant.png"
		after[format.GroupOf(giant)] = catalogOf(20_000, giant)[format.GroupOf(giant)]
		d := between(catalogOf(8, paths[:10_000]...), after)
		text := reportOf(t, d, "main", budget.Devices()...).Markdown()
		if len(text) > 65_536 {
			t.Errorf("it has %d bytes", len(text))
		}
		for _, want := range []string{"### Removed", "### Changed", "### Added", "8 × 8 → 9 × 9", "more, which", size.Count(len(d.Changes.Changed)) + " files changed"} {
			if !strings.Contains(text, want) {
				t.Errorf("it lacks %q", want)
			}
		}
		_, rows, _ := strings.Cut(text, "---|\n")
		first, _, _ := strings.Cut(rows, "\n")
		if !strings.Contains(first, "f7") || !strings.Contains(first, "fits → ") {
			t.Errorf("the first match is not one whose verdict changes: %s", first)
		}
	}
}
