package pipeline_test

import (
	"reflect"
	"testing"

	"spritekiln/budget/size"
	"spritekiln/pipeline"
	"spritekiln/pipeline/internal/arttest"
	"spritekiln/pipeline/internal/teamtest"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/progress"
	"spritekiln/pipeline/project/projecttest"
)

func TestWithoutAstcencTheRestIsPublished(t *testing.T) {
	astcenc := arttest.NeedAstcenc(t)
	s := teamtest.InFolder(t)
	ann := painter(s, `"astc"`)
	ann.Publish(pipeline.PublishOptions{})
	image, atlas := s.Index("artwork/common").Images["artwork/painting"], s.Index("units/elves")

	t.Setenv("PATH", t.TempDir())
	ann.Save(painting, arttest.Painting(60, 42))
	ann.Write(painting+".toml", "min_score = 60\n")
	ann.Save("units/elves/moon.png", arttest.Sprite(48, 48))
	ann.Save("artwork/pixels.png", arttest.PixelArt(48, 48))
	preview := ann.Run(pipeline.Options{Preview: true})
	projecttest.WantProblem(t, preview.Problems, problem.Warning, "", "astcenc")
	if preview.Release == nil || !ann.Run(pipeline.Options{}).Problems.Failed() {
		t.Error("a preview must have a release, and a build must fail")
	}

	p := ann.Publish(pipeline.PublishOptions{})
	for _, path := range []string{painting, painting + ".toml", "units/elves/moon.png"} {
		projecttest.WantProblem(t, p.Problems, problem.Warning, path, "Skipped")
	}
	teamtest.WantList(t, p.Changes.Added, "artwork/pixels.png")
	if !reflect.DeepEqual(s.Index("artwork/common").Images["artwork/painting"], image) || !reflect.DeepEqual(s.Index("units/elves"), atlas) {
		t.Error("art that waits has changed on the target")
	}
	ann.Refused(pipeline.PublishOptions{}, painting, "astcenc")

	arttest.OnlyOnPath(t, "astcenc", astcenc+` "$@"`)
	teamtest.WantList(t, ann.Publish(pipeline.PublishOptions{}).Changes.Added, "units/elves/moon.png")
	if now := s.Index("artwork/common").Images["artwork/painting"]; now.Size.W != 60 || now.GPU[size.ASTC].File == "" {
		t.Errorf("with the encoder, this went live: %+v", now)
	}
}

func TestWithoutAstcencARemovalWaitsForItsReplacement(t *testing.T) {
	arttest.NeedAstcenc(t)
	ann := painter(teamtest.InFolder(t), `"astc"`)
	ann.Publish(pipeline.PublishOptions{})
	t.Setenv("PATH", t.TempDir())
	ann.Delete(painting)
	ann.Remove(painting)
	ann.Save("artwork/mural.png", arttest.Painting(60, 42))
	ann.Refused(pipeline.PublishOptions{}, "artwork/mural.png", "astcenc")
}

func TestTheFormatsShareOneProgressBar(t *testing.T) {
	arttest.NeedAstcenc(t)
	a := painter(teamtest.InFolder(t), "")
	a.MustBuild()
	setFormats(a.Project, `"astc", "bc7"`)
	var last progress.Event
	a.Run(pipeline.Options{Through: progress.Compress, Progress: func(e progress.Event) { last = e }})
	if last.Done != 4 || last.Total != 4 {
		t.Errorf("two pictures in two formats ended with %+v", last)
	}
}
