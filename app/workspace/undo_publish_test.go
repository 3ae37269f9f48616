package workspace_test

import (
	"maps"
	"os"
	"testing"

	"spritekiln/app/workspace"
	"spritekiln/pipeline/lock"
	"spritekiln/pipeline/move"
	"spritekiln/pipeline/project"
)

// release publishes with a yes to any removal, and returns the version of each file in the lock.
func (s studio) release() map[string]string {
	s.t.Helper()
	if p := s.Publish(s.t.Context(), workspace.Request{}); !p.Live() {
		s.publishWith(p.Request.Removing(p.Outcome.Removals...))
	}
	if o := s.settle().Outlook; o.Len()+len(o.Behind)+len(o.LeftOut)+len(o.Questions) > 0 {
		s.t.Errorf("the folder is not what is live: %+v", o)
	}
	versions := map[string]string{}
	for path, version := range must(lock.Read(s.Dir())).Catalog.Versions() {
		versions[path] = string(version)
	}
	return versions
}

func TestUndoAndRedoPastAPublishReachPlayers(t *testing.T) {
	edit := func(c project.Change) func(studio) {
		return func(s studio) { must(s.Edit("Done.", c)) }
	}
	for name, do := range map[string]func(studio){
		"add": func(s studio) {
			s.drop("artwork", workspace.KeepBoth, write(s.t, s.t.TempDir(), "new.png", picture(5)))
		},
		"replace": func(s studio) {
			s.drop("artwork", workspace.Replace, write(s.t, s.t.TempDir(), "poster.png", picture(5)))
		},
		"replace with another type": func(s studio) {
			s.drop("artwork", workspace.Replace, write(s.t, s.t.TempDir(), "poster.webp", picture(5)))
		},
		"first pivot":   edit(project.SetSidecar(archer, "anchor", [2]float64{0.5, 1})),
		"another pivot": edit(project.SetSidecar(poster, "anchor", [2]float64{0.5, 1})),
		"no pivot":      edit(project.SetSidecar(poster, "anchor", nil)),
		"scale":         edit(project.SetSidecar(poster, "scale", 0.5)),
		"rule":          edit(project.SetRule(poster, "lossless", true)),
		"rename":        func(s studio) { must(s.Move(s.t.Context(), move.Move{From: poster, To: "artwork/bill.png"})) },
		"remove":        func(s studio) { must(s.Delete(s.t.Context(), "", poster)) },
	} {
		t.Run(name, func(t *testing.T) {
			s := open(t, poster, archer)
			must(s.Edit("Set.", project.SetSidecar(poster, "anchor", [2]float64{0, 0})))
			before := s.release()
			do(s)
			after := s.release()
			for range 2 {
				s.undo(s.State().Undo)
				if got := s.release(); !maps.Equal(got, before) {
					t.Errorf("after the undo players have %v, want %v", got, before)
				}
				s.redo()
				if got := s.release(); !maps.Equal(got, after) {
					t.Errorf("after the redo players have %v, want %v", got, after)
				}
			}
		})
	}
}

func TestAnUndoneDropLeavesLiveWhatWasLiveBeforeIt(t *testing.T) {
	s := open(t, poster, archer)
	s.publish()
	if err := os.Remove(s.Path(poster)); err != nil {
		t.Fatal(err)
	}
	added := s.drop("artwork", workspace.Replace, write(t, t.TempDir(), "poster.png", picture(5)))
	s.publish()
	s.undo(added.Step)
	s.release()
	s.wantLive(poster, 5)
}

func TestARedoneDropStaysLive(t *testing.T) {
	s := open(t, archer)
	added := s.drop("artwork", workspace.KeepBoth, write(t, t.TempDir(), "poster.png", picture(5)))
	s.publish()
	s.undo(added.Step)
	s.redo()
	s.release()
	s.wantLive(poster, 5)
}
