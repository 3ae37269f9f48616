package compress_test

import (
	"strings"
	"testing"

	"spritekiln/pipeline"
	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/compress"
	"spritekiln/pipeline/internal/arttest"
	"spritekiln/pipeline/lock"
	"spritekiln/pipeline/project"
	"spritekiln/pipeline/project/projecttest"
)

// forget takes from a catalog all that a lock of version 1 does not say.
func forget(c asset.Catalog) {
	for _, g := range c {
		for path, s := range g.Sources {
			s.Bytes = 0
			s.Assets[0].Colours = 0
			if sprite := s.Assets[0].Sprite; sprite != nil {
				sprite.LossySaves = 0
			}
			g.Sources[path] = s
		}
		for key, p := range g.Pictures {
			p.Encoding = ""
			g.Pictures[key] = p
		}
	}
}

func TestArtOfVersion1IsBroughtUnderTheDefaultsFromItsOriginals(t *testing.T) {
	s := projecttest.New(t)
	s.Save("units/orcs/grunt.png", shades(30))
	s.Save("units/orcs/banner.png", arttest.Painting(128, 128))
	s.Save("artwork/few.png", shades(40))
	s.Save("artwork/panel.png", arttest.Panel(96, 96))
	s.Write(project.SettingsFile, "[[rules]]\npath = \"**\"\nlossless = false\nmin_score = 0\n")
	before := s.Run(pipeline.Options{}).Summary
	old, err := lock.Read(s.Dir)
	s.Must(err)
	forget(old.Catalog)
	s.Must(lock.Write(s.Dir, old))
	s.Delete("units", "artwork", project.SettingsFile, project.CacheDir)

	r := s.Run(pipeline.Options{})
	damage := r.Winners.Damage()
	if _, lossy := damage["units/orcs/banner.png"]; before.MinScore >= 70 || r.Summary.MinScore < 70 || !lossy || len(damage) != 2 {
		t.Errorf("the lowest score went from %v to %v, with the damage %v", before.MinScore, r.Summary.MinScore, damage)
	}
	if notes := compress.Renewal(old.Catalog, r.Catalog); len(notes) != 1 || !strings.Contains(notes[0].Text, "3 published pictures") {
		t.Errorf("the notes are %v", notes)
	}
	s.Delete(project.DistDir, project.CacheDir)
	again := s.Run(pipeline.Options{})
	if !again.Winners.Exactness("units/orcs/grunt.png").Kept() || again.Summary.Encoded > 0 || compress.Renewal(r.Catalog, again.Catalog) != nil {
		t.Errorf("with only the new lock: %+v", again.Summary)
	}
}
