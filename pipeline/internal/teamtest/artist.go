package teamtest

import (
	"fmt"
	"os"
	"strings"

	"spritekiln/pipeline"
	"spritekiln/pipeline/lock"
	"spritekiln/pipeline/merge"
	"spritekiln/pipeline/project"
	"spritekiln/pipeline/project/projecttest"
	"spritekiln/pipeline/workdir"
)

// Artist is one machine's project folder.
type Artist struct {
	projecttest.Project
	*Team
}

// Artist returns a new member of the team, who has some art and no lock.
func (s *Team) Artist(pictures Art) Artist {
	a := Artist{projecttest.New(s.t), s}
	a.Write(project.SettingsFile, "effort = \"fast\"\n[pack]\nsheet_size = 64\n")
	return a.Draw(pictures)
}

// Draw saves pictures, and deletes those of shade 0. One called big fills a sheet.
func (a Artist) Draw(pictures Art) Artist {
	for name, shade := range pictures {
		switch {
		case shade == 0:
			a.Must(os.Remove(a.Path(name + ".png")))
		case strings.Contains(name, "big"):
			a.Save(name+".png", Picture(56, shade))
		default:
			a.Save(name+".png", Picture(12, shade))
		}
	}
	return a
}

// Clone copies what git would: all but dist, the cache and the base.
func (a Artist) Clone() Artist {
	twin := a.CopyTo(a.Team)
	twin.Delete(project.DistDir, project.CacheDir, project.BaseDir)
	return twin
}

// CopyTo returns a copy of the whole folder, which publishes to a team's target.
func (a Artist) CopyTo(s *Team) Artist {
	twin := Artist{projecttest.New(s.t), s}
	twin.Must(os.CopyFS(twin.Dir, os.DirFS(a.Dir)))
	return twin
}

// MustBuild ends the test unless a build succeeds.
func (a Artist) MustBuild() {
	a.T.Helper()
	if r := a.Run(pipeline.Options{}); r.Problems.Failed() {
		a.T.Fatal(r.Problems)
	}
}

// Founded returns an artist who has published firstArt.
func (s *Team) Founded() Artist {
	s.t.Helper()
	a := s.Artist(FirstArt())
	a.Publish(pipeline.PublishOptions{})
	return a
}

// PullLock copies another artist's lock, and none of their art.
func (a Artist) PullLock(from Artist) Artist {
	a.Write(lock.File, from.Read(lock.File))
	return a
}

// Remove marks art as removed.
func (a Artist) Remove(names ...string) {
	a.T.Helper()
	_, err := workdir.Remove(a.T.Context(), a.Dir, names)
	Must(a.T, err)
}

// Try makes a refusal an error too.
func (a Artist) Try(o pipeline.PublishOptions) (*pipeline.Published, error) {
	if o.Remote.Target == nil {
		o.Remote = a.Remote()
	}
	p, err := pipeline.Publish(a.T.Context(), a.Dir, o)
	if err == nil && p.Problems.Failed() {
		err = p.Problems
	}
	return p, err
}

// Publish ends the test unless the publish succeeds.
func (a Artist) Publish(o pipeline.PublishOptions) *pipeline.Published {
	a.T.Helper()
	p, err := a.Try(o)
	Must(a.T, err)
	return p
}

// Refused expects a publish to fail with some words, and to change nothing.
func (a Artist) Refused(o pipeline.PublishOptions, words ...string) *pipeline.Published {
	a.T.Helper()
	state := func() string { return fmt.Sprint(a.KeysIn(""), a.Read(lock.File), a.Read("dist/manifest.json")) }
	before := state()
	p, err := a.Try(o)
	WantWords(a.T, err, words...)
	if state() != before {
		a.T.Error("a refused publish changed the target, the lock or dist")
	}
	return p
}

// Meanwhile publishes from another goroutine than the test's.
func (a Artist) Meanwhile() {
	if _, err := a.Try(pipeline.PublishOptions{}); err != nil {
		a.T.Error(err)
	}
}

// DryRun returns the options of a publish that writes nothing.
func DryRun() pipeline.PublishOptions {
	return pipeline.PublishOptions{Options: pipeline.Options{Preview: true}}
}

// Overwrite returns the options that publish what is here over what is live.
func Overwrite() pipeline.PublishOptions { return with(merge.Policy{Overwrite: true}) }

// AllowRemovals returns the options that let live art go.
func AllowRemovals() pipeline.PublishOptions { return with(merge.Policy{AllowRemovals: true}) }

// Keep returns the options that answer every question for one side.
func Keep(side merge.Side) pipeline.PublishOptions { return with(merge.Policy{Keep: side}) }

func with(policy merge.Policy) pipeline.PublishOptions {
	return pipeline.PublishOptions{Consent: workdir.Consent{Policy: policy}}
}

// Teammate returns a clone that has published once, and so has a base.
func (a Artist) Teammate() Artist {
	a.T.Helper()
	twin := a.Clone()
	twin.Publish(pipeline.PublishOptions{})
	return twin
}
