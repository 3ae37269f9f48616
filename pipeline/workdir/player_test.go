package workdir_test

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"image/png"
	"io/fs"
	"math"
	"os"
	"path"
	"path/filepath"
	"strings"
)

// played is what a game gets from a target, found from the manifest alone.
type played struct {
	manifest string
	// contents is by the path of the source.
	contents map[string]int
	// withPixi counts the groups that are exported for PixiJS.
	withPixi int
}

func (s *studio) play(name string) played {
	s.t.Helper()
	read := func(key string) []byte {
		data, err := os.ReadFile(filepath.Join(s.root, name, key))
		s.check(err)
		return data
	}
	p := played{contents: map[string]int{}}
	data, err := os.ReadFile(filepath.Join(s.root, name, "manifest.json"))
	if errors.Is(err, fs.ErrNotExist) {
		return p
	}
	p.manifest = string(data)
	var manifest struct{ Groups map[string]string }
	s.check(json.Unmarshal(data, &manifest))
	for _, key := range manifest.Groups {
		var index struct {
			Atlases []struct{ Coordinates string }
			Images  map[string]struct{ Files map[string]string }
			Media   map[string]string
			Exports struct{ Pixi []string }
		}
		s.check(json.Unmarshal(read(key), &index))
		p.withPixi += min(1, len(index.Exports.Pixi))
		for source, file := range index.Media {
			p.contents[source] = s.decode(file, read(file), image.Point{})
		}
		for name, loose := range index.Images {
			p.contents[name+".png"] = s.decode(loose.Files["png"], read(loose.Files["png"]), image.Point{})
		}
		for _, atlas := range index.Atlases {
			s.playSheet(read, atlas.Coordinates, p.contents)
		}
	}
	return p
}

// playSheet reads each sprite from its place on a sheet, and the settings from the anchors.
func (s *studio) playSheet(read func(key string) []byte, key string, contents map[string]int) {
	var sheet struct {
		Image, Version string
		Frames         map[string]struct {
			X, Y   int
			Anchor [2]float64
			Points map[string]struct{ X int }
		}
	}
	s.check(json.Unmarshal(read(key), &sheet))
	file := strings.TrimSuffix(sheet.Image, ".png") + "." + sheet.Version + ".png"
	for name, frame := range sheet.Frames {
		contents[name+".png"] = s.decode(file, read(file), image.Pt(frame.X, frame.Y))
		contents[name+".png.toml"] = cmp.Or(frame.Points["at"].X, bare)
		anchor := int(math.Round(frame.Anchor[0] * 10000))
		if other, ok := contents[settings]; ok && other != anchor {
			s.t.Errorf("%s has the anchor %d, and another sprite has %d", name, anchor, other)
		}
		contents[settings] = anchor
	}
}

func (s *studio) decode(name string, data []byte, at image.Point) (content int) {
	if path.Ext(name) != ".png" {
		_, err := fmt.Sscanf(string(data), soundForm, &content)
		s.check(err)
		return content
	}
	m, err := png.Decode(bytes.NewReader(data))
	s.check(err)
	r, g, _, _ := m.At(at.X, at.Y).RGBA()
	return int(r>>8 | g&0xff00)
}
