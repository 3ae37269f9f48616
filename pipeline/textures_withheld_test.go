package pipeline_test

import (
	"reflect"
	"testing"

	"spritekiln/budget/size"
	"spritekiln/pipeline"
	"spritekiln/pipeline/internal/arttest"
	"spritekiln/pipeline/internal/teamtest"
	"spritekiln/pipeline/problem"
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
