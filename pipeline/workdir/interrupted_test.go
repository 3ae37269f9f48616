package workdir_test

import (
	"os"
	"sync"
	"testing"

	"spritekiln/pipeline"
	"spritekiln/pipeline/merge"
	"spritekiln/pipeline/progress"
	"spritekiln/pipeline/project"
	"spritekiln/pipeline/workdir"
)

// publishWhile runs something once a publish has made its plan and begun to upload.
func (f *folder) publishWhile(consent workdir.Consent, meanwhile func()) *pipeline.Published {
	f.t.Helper()
	once := sync.OnceFunc(meanwhile)
	o := pipeline.PublishOptions{Remote: f.remote(staging), Consent: consent}
	o.Progress = func(e progress.Event) {
		if e.Stage == progress.Upload {
			once()
		}
	}
	p, err := pipeline.Publish(f.t.Context(), f.dir, o)
	f.check(err)
	return p
}

func TestAnAnswerDoesNotSurviveARaceThatChangesItsFile(t *testing.T) {
	a, b := pair(t, contents{horn: red})
	b.release(staging, contents{horn: green})
	a.paint(horn, blue)
	p := a.publishWhile(keep(merge.Mine), func() { b.release(staging, contents{horn: yellow}) })
	if p.Live || len(p.Plan.Questions) != 1 {
		t.Errorf("live is %t, with the questions %v", p.Live, p.Plan.Questions)
	}
	a.wantLive(staging, contents{horn: yellow})
}

func TestAnAnswerSurvivesARaceThatChangesAnotherFile(t *testing.T) {
	a, b := pair(t, contents{horn: red})
	b.release(staging, contents{horn: green})
	a.paint(horn, blue)
	a.publishWhile(keep(merge.Mine), func() { b.release(staging, contents{drum: yellow}) })
	a.wantLive(staging, contents{horn: blue, drum: yellow})
}

// A folder writes nothing between the start of the upload and the swap, so a copy from
// then is the folder of a publish that was killed just after the swap.
func TestAPublishKilledJustAfterTheSwap(t *testing.T) {
	for name, next := range map[string]int{"then an edit": green, "then a revert": red} {
		t.Run(name, func(t *testing.T) {
			a, _ := pair(t, contents{horn: red})
			a.paint(horn, blue)
			killed := a.folder("killed")
			a.publishWhile(workdir.Consent{}, func() {
				killed.take(a, horn, lockFile)
				a.check(os.CopyFS(killed.path(project.BaseDir), os.DirFS(a.path(project.BaseDir))))
			})
			a.wantLive(staging, contents{horn: blue})
			killed.paint(horn, next)
			if next == red {
				// With no git to ask, a file and a lock that have both gone back may be a checkout.
				killed.wantQuestions(staging, questions{horn: merge.OldBranch})
				killed.git("init", "--template=")
				killed.ignore("*.ogg")
				killed.commit()
			}
			killed.publish(staging)
			a.wantLive(staging, contents{horn: next})
		})
	}
}
