package workspace

import (
	"bytes"
	"context"
	"errors"
	"image/png"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"spritekiln/budget/size"
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/project"
	"spritekiln/pipeline/source"
	"spritekiln/pipeline/source/unpack"
)

// maxAtlasFile is far more than the most sprites that an atlas may hold take to describe.
const maxAtlasFile = 64 * size.MB

// atlas is what an atlas file from another packer stands for.
type atlas struct {
	// pages are its pictures, and sprites what was cut from them.
	pages, sprites []incoming
	// faults says why it could not be cut.
	faults problem.List
}

// cut is a sprite that was cut from an atlas, and has no file yet.
type cut struct {
	png     []byte
	anchor  *[2]float64
	borders *[4]int
	// atlas is the name of the atlas file, less its extension.
	atlas string
}

func mayBeAtlas(name string) bool {
	return slices.ContainsFunc([]string{".json", ".atlas", ".atlas.txt"}, func(ending string) bool {
		return strings.HasSuffix(strings.ToLower(name), ending)
	})
}

// atlasStem takes both extensions off a name such as hero.atlas.txt.
func atlasStem(name string) string { return format.Stem(strings.TrimSuffix(name, ".txt")) }

// cutAtlases gives each atlas file its sprites, and takes its pages off the list.
func cutAtlases(ctx context.Context, files []incoming) ([]incoming, error) {
	pages := map[string]bool{}
	for i, f := range files {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if !mayBeAtlas(f.to) {
			continue
		}
		a, err := cutAtlas(f)
		if err != nil {
			fault := problem.From(err)[0]
			fault.Severity = problem.Warning
			fault.Path = f.to
			a = &atlas{faults: problem.List{fault}}
		}
		if a == nil {
			continue
		}
		files[i].atlas = a
		for _, page := range a.pages {
			pages[page.from] = true
		}
	}
	return slices.DeleteFunc(files, func(f incoming) bool { return pages[f.from] }), nil
}

// cutAtlas returns nil for a file that is no atlas, and for one that a skeleton needs whole.
func cutAtlas(f incoming) (*atlas, error) {
	if info, err := os.Stat(f.from); err != nil || size.FileBytes(info.Size()) > maxAtlasFile || hasSkeleton(f.from) {
		return nil, nil //nolint:nilerr // The copy reports a file that cannot be read.
	}
	data, err := os.ReadFile(f.from)
	if err != nil {
		return nil, err
	}
	parsed, _, err := unpack.Parse(path.Base(f.to), data)
	if parsed == nil {
		return nil, err
	}
	a := &atlas{}
	for i, name := range parsed.Images {
		sprites, err := cutPage(parsed, i, filepath.Dir(f.from))
		if err != nil {
			return nil, err
		}
		a.pages = append(a.pages, incoming{from: filepath.Join(filepath.Dir(f.from), name), to: path.Join(path.Dir(f.to), nfc(name))})
		for _, s := range sprites {
			var encoded bytes.Buffer
			if err := png.Encode(&encoded, s.Image); err != nil {
				return nil, err
			}
			to := path.Join(path.Dir(f.to), nfc(s.Name)+".png")
			if fault := project.NameFault(to); fault != "" {
				return nil, problem.Refusal(f.to, "Cannot be cut into sprites: for "+s.Name+", "+fault+".", "Rename that sprite, and export the atlas again.")
			}
			a.sprites = append(a.sprites, incoming{to: to, cut: &cut{encoded.Bytes(), s.Anchor, s.Borders, nfc(atlasStem(path.Base(f.to)))}})
		}
	}
	return a, nil
}

// cutPage follows no link out of the atlas file's folder, since the page may not have been dropped.
func cutPage(a *unpack.Atlas, page int, dir string) ([]unpack.Sprite, error) {
	file, err := os.OpenInRoot(dir, a.Images[page])
	if errors.Is(err, fs.ErrNotExist) {
		return nil, problem.Refusal("", "Cannot be cut into sprites: its picture "+a.Images[page]+" is not beside it.", "Put the two in one folder, and drop them again.")
	}
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(file)
	if err != nil {
		return nil, err
	}
	img, err := source.Decode(data, false)
	if err != nil {
		return nil, err
	}
	return a.Cut(page, img)
}

// hasSkeleton reports whether an atlas is Spine's, beside the skeleton that draws from it.
func hasSkeleton(file string) bool {
	stem := atlasStem(file)
	if _, err := os.Stat(stem + ".skel"); err == nil {
		return true
	}
	data, _ := os.ReadFile(stem + ".json") // Most atlases have none.
	return bytes.Contains(data, []byte(`"bones"`)) && bytes.Contains(data, []byte(`"skeleton"`))
}
