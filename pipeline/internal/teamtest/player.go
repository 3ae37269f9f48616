package teamtest

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"image"
	_ "image/jpeg" // An original is a PNG or a JPEG.
	_ "image/png"
	"maps"
	"strings"
	"testing"

	"spritekiln/pipeline/format"
	"spritekiln/pipeline/internal/bucket"
)

// Fetch fails the test unless a file is there and has the hash in its name.
func (s *Team) Fetch(path string) []byte {
	s.t.Helper()
	data, _, err := s.Bucket.Get(s.t.Context(), path)
	if sum := sha256.Sum256(data); err != nil || !strings.Contains(path, "."+hex.EncodeToString(sum[:5])+".") {
		s.t.Fatalf("the live release names %s, which is missing or has other bytes: %v", path, err)
	}
	return data
}

// Play fetches everything that a player can reach, using none of the code that
// wrote it, and returns what the player sees.
func (s *Team) Play() Art {
	s.t.Helper()
	seen := Art{}
	data, _, err := s.Bucket.Get(s.t.Context(), "manifest.json")
	if errors.Is(err, bucket.ErrNotFound) {
		return seen
	}
	var manifest struct{ Groups map[string]string }
	Must(s.t, errors.Join(err, json.Unmarshal(data, &manifest)))
	for _, path := range manifest.Groups {
		var index struct {
			Atlases []struct{ Coordinates string }
			Sprites map[string]struct{ File string }
			Images  map[string]struct{ Files map[string]string }
			Media   map[string]string
			Exports struct {
				Pixi                []string
				Phaser, PhaserAnims string
			}
			Units map[string]struct {
				Still      struct{ Files map[string]string }
				Animations map[string]struct {
					Sheets []struct {
						Tiers []struct{ Files map[string]string }
					}
				}
			}
		}
		Must(s.t, json.Unmarshal(s.Fetch(path), &index))
		for _, atlas := range index.Atlases {
			s.playSheet(atlas.Coordinates, seen)
		}
		for name, single := range index.Sprites {
			if alone := shadeAt(s.t, s.Fetch(single.File), 0, 0); alone != seen[name] {
				s.t.Fatalf("%s is %d alone and %d on its sheet", name, alone, seen[name])
			}
		}
		for name, loose := range index.Images {
			seen[name] = s.playImage(loose.Files)(0, 0)
		}
		for _, file := range index.Media {
			s.Fetch(file)
		}
		for _, file := range append(index.Exports.Pixi, index.Exports.Phaser, index.Exports.PhaserAnims) {
			if file != "" {
				s.Fetch(file)
			}
		}
		for _, unit := range index.Units {
			s.playImage(unit.Still.Files)
			for _, animation := range unit.Animations {
				for _, sheet := range animation.Sheets {
					for _, tier := range sheet.Tiers {
						s.playImage(tier.Files)
					}
				}
			}
		}
	}
	return seen
}

func (s *Team) playSheet(coordinates string, seen Art) {
	s.t.Helper()
	var sheet struct {
		Image       string
		ImageHashes map[string]string
		Frames      map[string]struct{ X, Y int }
	}
	Must(s.t, json.Unmarshal(s.Fetch(coordinates), &sheet))
	files := map[string]string{}
	for ext, hash := range sheet.ImageHashes {
		files[ext] = strings.TrimSuffix(sheet.Image, "png") + hash + "." + ext
	}
	shade := s.playImage(files)
	for name, frame := range sheet.Frames {
		seen[name] = shade(frame.X, frame.Y)
	}
}

func (s *Team) playImage(files map[string]string) func(x, y int) uint8 {
	s.t.Helper()
	fetched := map[string][]byte{}
	for ext, path := range files {
		fetched[ext] = s.Fetch(path)
	}
	original, ok := fetched["png"]
	if !ok {
		original = fetched["jpg"]
	}
	return func(x, y int) uint8 { return shadeAt(s.t, original, x, y) }
}

func shadeAt(t testing.TB, data []byte, x, y int) uint8 {
	img, _, err := image.Decode(bytes.NewReader(data))
	Must(t, err)
	r, _, _, _ := img.At(x, y).RGBA()
	return uint8(r >> 8)
}

// WantLive ends the test unless players see just this art.
func (s *Team) WantLive(want Art) {
	s.t.Helper()
	if got := s.Play(); !maps.Equal(got, want) {
		s.t.Fatalf("players see %v, want %v", got, want)
	}
}

// WantEither ends the test unless players see one of two releases, whole.
func (s *Team) WantEither(before, after Art) {
	s.t.Helper()
	if got := s.Play(); !maps.Equal(got, before) && !maps.Equal(got, after) {
		s.t.Fatalf("players see %v, which is neither %v nor %v", got, before, after)
	}
}

// Index returns the live index of a group.
func (s *Team) Index(group string) (index format.Index) {
	s.t.Helper()
	Must(s.t, json.Unmarshal(s.Fetch(s.Manifest().Groups[group]), &index))
	return index
}

// Manifest returns the live manifest.
func (s *Team) Manifest() (manifest format.Manifest) {
	s.t.Helper()
	data, _, err := s.Bucket.Get(s.t.Context(), format.ManifestPath)
	Must(s.t, errors.Join(err, json.Unmarshal(data, &manifest)))
	return manifest
}

// Frame returns a sprite's live coordinates, and ends the test if it has none.
func (s *Team) Frame(name string) format.Frame {
	s.t.Helper()
	for _, atlas := range s.Index(s.Manifest().GroupOf(name)).Atlases {
		var c format.Coordinates
		Must(s.t, json.Unmarshal(s.Fetch(atlas.Coordinates), &c))
		if frame, ok := c.Frames[name]; ok {
			return frame
		}
	}
	s.t.Fatalf("no live sheet holds %s", name)
	return format.Frame{}
}
