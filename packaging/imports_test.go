package packaging_test

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// layers are the top-level folders. Each may import only from itself and those after it.
var layers = []string{"packaging", "app/cmd", "ui", "app/cli", "app/workspace", "app/check", "app/keys", "preview", "budget/advice", "pipeline", "budget", "assets"}

// confined libraries may be imported only from these folders.
var confined = map[string][]string{
	"fyne.io":                  {"ui", "app/cmd/spritekiln"},
	"github.com/go-gl":         {"ui"},
	"github.com/sqweek/dialog": {"ui/picker"},
	"spritekiln/ui":            {"ui", "app/cmd/spritekiln"},
	"spritekiln/packaging":     {},
}

func within(pkg, folder string) bool { return pkg == folder || strings.HasPrefix(pkg, folder+"/") }

func layerOf(pkg string) int {
	return slices.IndexFunc(layers, func(folder string) bool { return within(pkg, folder) })
}

// breach says which rule an import breaks, if any. As only the window's main
// reaches ui, and only ui the toolkit, kiln cannot come to link GL or GTK.
func breach(file, imported string) string {
	for library, folders := range confined {
		if within(imported, library) && !slices.ContainsFunc(folders, func(folder string) bool { return within(file, folder) }) {
			return "only " + strings.Join(folders, " and ") + " may import it"
		}
	}
	ours, ok := strings.CutPrefix(imported, "spritekiln/")
	switch {
	case ours == "pipeline/lock" && (within(file, "ui") || within(file, "preview")) && !strings.HasSuffix(file, "_test.go"):
		return "the window shows the model, and not the lock's format"
	case layerOf(file) < 0:
		return "its folder is not one of the layers"
	case ok && layerOf(ours) < layerOf(file) && !strings.HasSuffix(file, "_test.go"):
		return "imports run downwards: " + strings.Join(layers, ", ")
	}
	return ""
}

func TestBreach(t *testing.T) {
	for _, c := range []struct {
		file, imported string
		allowed        bool
	}{
		{"pipeline/build.go", "spritekiln/budget/size", true},
		{"budget/plan.go", "spritekiln/pipeline/lock", false},
		{"ui/picker/picker.go", "github.com/sqweek/dialog", true},
		{"ui/start.go", "github.com/sqweek/dialog", false},
		{"ui/start.go", "spritekiln/pipeline/lock", false},
		{"preview/scene.go", "fyne.io/fyne/v2", false},
		{"app/cmd/kiln/main.go", "spritekiln/ui", false},
		{"util/strings.go", "strings", false},
	} {
		if got := breach(c.file, c.imported); (got == "") != c.allowed {
			t.Errorf("%s importing %s: got %q, want allowed = %v", c.file, c.imported, got, c.allowed)
		}
	}
}

// The files are parsed rather than built, so that every platform's are checked.
func TestImportsKeepToTheLayers(t *testing.T) {
	files := 0
	err := fs.WalkDir(os.DirFS(".."), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && (name == "build" || slices.Contains([]string{".git", "node_modules", "testdata"}, entry.Name())):
			return fs.SkipDir
		case path.Ext(name) != ".go":
			return nil
		}
		files++
		file, err := parser.ParseFile(token.NewFileSet(), "../"+name, nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		for _, spec := range file.Imports {
			imported, _ := strconv.Unquote(spec.Path.Value)
			if rule := breach(name, imported); rule != "" {
				t.Errorf("%s imports %s, but %s", name, imported, rule)
			}
		}
		return nil
	})
	if err != nil || files == 0 {
		t.Fatalf("read %d files: %v", files, err)
	}
}
