package export

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"spritekiln/pipeline/problem"
)

func templateOf(t *testing.T, text string) (Format, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "atlas.lua.tmpl")
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	return Open(path)
}

func TestATemplateWritesFilesAndEscapesNames(t *testing.T) {
	f, err := templateOf(t, `{{range .Frames}}{{quote .Name}} {{json .Name}} {{xml .Name}} {{css .Name}} {{div .H 8}} {{sub .Page.Size.H .H}}{{end}}
{{- range .Pages}}{{file "meta/" .Stem ".txt"}}{{relative .Image}}{{end}}{{file "../../out"}}x{{file "blank"}} `)
	if err != nil {
		t.Fatal(err)
	}
	files, _ := written(t, f, bundleOf("\"<\n"))
	want := map[string]string{
		"sheet.lua":           `"\"<\n" "\"\u003c\n" &#34;&lt;&#xA; "\22 \3c \a " 0.25 62`,
		"meta/sheet-0.txt":    "../sheet-0.png",
		safePath("../../out"): "x",
	}
	for path, text := range want {
		if string(files[path]) != text || len(files) != len(want) {
			t.Errorf("%s is %q among %d files, want %q", path, files[path], len(files), text)
		}
	}
}

func TestTheManualsTemplateWorks(t *testing.T) {
	manual, err := os.ReadFile("../../docs/export.md")
	if err != nil {
		t.Fatal(err)
	}
	f, err := templateOf(t, string(regexp.MustCompile("(?s)```gotemplate\r?\n(.*?)```").FindSubmatch(manual)[1]))
	if err != nil {
		t.Fatal(err)
	}
	files, _ := written(t, f, bundleOf("a", `b"`))
	wantJSON(t, File{Data: files["sheet.lua"]}, `["b\""] = { image = "sheet-0.png", x = 1, y = 0, w = 1, h = 2`, `{ "a", 100 },`)
}

func TestATemplatesFaultNamesItsLine(t *testing.T) {
	for text, words := range map[string]string{
		"{{nosuch}}":                           `"nosuch" not defined`,
		"{{.Nosuch}}":                          "Nosuch",
		"{{range .Frames}}{{.Pivot.X}}{{end}}": "nil pointer",
		"{{add .Name 1}}":                      "not a number",
		"{{range 99999999999}}{{end}}":         "looped",
		`{{range 99999999999}}{{printf "%99999s" ""}}{{end}}`:   "has written over",
		`{{$s := "ab"}}{{range 99}}{{$s = print $s $s}}{{end}}`: "makes a text",
		`{{define "a"}}{{template "a"}}{{end}}{{template "a"}}`: "depth",
	} {
		f, err := templateOf(t, "one\ntwo\n"+text+"\nfour\n")
		if err == nil {
			_, _, err = f.Write(t.Context(), bundleOf("a"), nil)
		}
		if err == nil || !strings.Contains(err.Error(), words) || !strings.HasSuffix(problem.From(err)[0].Place(), "atlas.lua.tmpl:3") {
			t.Errorf("%s gave %v", text, err)
		}
	}
}
