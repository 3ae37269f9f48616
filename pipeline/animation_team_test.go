package pipeline_test

import (
	"encoding/json"
	"errors"
	"image"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"spritekiln/pipeline"
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/project"
)

const (
	earlierUnit = `{"animations": {"idle": {"columns": 2, "rows": 1, "fps": 5}}}`
	laterUnit   = `{"animations": {"idle": {"columns": 4, "rows": 1, "fps": 20}}}`
)

func earlierStudio(t *testing.T) studio {
	s := newStudio(t)
	s.write(miner+"unit.json", earlierUnit)
	s.save(miner+"idle.png", bake(4, 1, 8, 8, figure(image.Rect(1, 1, 5, 5), 1)))
	return s
}

func TestAnEarlierUnitFileDoesNotUndoTheTeams(t *testing.T) {
	author, other := earlierStudio(t), earlierStudio(t)
	author.run(pipeline.Options{})
	other.run(pipeline.Options{})
	author.write(miner+"unit.json", laterUnit)
	author.run(pipeline.Options{})
	pulled := author.tree("spritekiln.lock")
	other.write("spritekiln.lock", pulled["spritekiln.lock"])
	other.write(miner+"unit.json", earlierUnit+"\r\n")
	for range 2 {
		r := other.run(pipeline.Options{})
		wantProblem(t, r.Problems, problem.Warning, miner+"unit.json", "earlier version")
		if !slices.Equal(r.Held, []string{miner + "unit.json"}) || r.Problems.Count(problem.Warning) != 1 || !maps.Equal(pulled, other.tree("spritekiln.lock")) {
			t.Fatalf("held %v, with %v", r.Held, r.Problems)
		}
	}
	author.write(miner+"unit.json", earlierUnit)
	for who, r := range map[string]*pipeline.Result{
		"one who had the later file": author.run(pipeline.Options{}),
		"one who says yes":           other.run(pipeline.Options{AllowRemovals: true}),
	} {
		columns, fps := r.Entries[miner+"idle.png"].Animation.Columns, r.Entries[miner+"unit.json"].Unit.Animations["idle"].FPS
		if columns != 2 || fps != 5 || len(r.Held) > 0 {
			t.Errorf("%s should go back: got %d columns at %g fps, and %v", who, columns, fps, r.Problems)
		}
	}
}

func TestAnEarlierUnitFileDoesNotStopAPublish(t *testing.T) {
	author, other, target := earlierStudio(t), earlierStudio(t), t.TempDir()
	publish := func(s studio, overwrite bool) (int, float64) {
		t.Helper()
		p, err := pipeline.Publish(t.Context(), s.dir, pipeline.PublishOptions{Remote: pipeline.Remote{Target: &project.Target{To: target}}, Overwrite: overwrite})
		if s.must(err); p.Problems.Failed() {
			t.Fatal(p.Problems)
		}
		var manifest format.Manifest
		var index format.Index
		read := func(path string, into any) {
			data, err := os.ReadFile(filepath.Join(target, path))
			s.must(errors.Join(err, json.Unmarshal(data, into)))
		}
		read(format.ManifestPath, &manifest)
		read(manifest.Groups["animations/dwarves"], &index)
		idle := index.Units["dwarves/miner"].Animations["idle"]
		return idle.Columns, idle.FPS
	}
	publish(author, false)
	publish(other, false)
	author.write(miner+"unit.json", laterUnit)
	publish(author, false)
	for try := range 3 {
		if columns, fps := publish(other, false); columns != 4 || fps != 20 {
			t.Fatalf("publish %d went back to %d columns at %g fps", try, columns, fps)
		}
		other.write("spritekiln.lock", author.tree("spritekiln.lock")["spritekiln.lock"])
	}
	if columns, fps := publish(other, true); columns != 2 || fps != 5 {
		t.Errorf("overwriting left %d columns at %g fps", columns, fps)
	}
}
