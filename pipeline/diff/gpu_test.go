package diff_test

import (
	"testing"

	"spritekiln/budget/size"
	"spritekiln/pipeline/diff"
	"spritekiln/pipeline/project"
	"spritekiln/pipeline/project/projecttest"
)

func TestADeviceIsChargedForTheTextureThatItDraws(t *testing.T) {
	const path = "artwork/map.png"
	p := projecttest.New(t)
	p.Save(path, projecttest.Blot(7, 80, 60, 0))
	before := built(p)
	if err := project.Edit(p.Dir, project.Set("gpu.formats", []string{"bc7"}), project.SetRule(path, "min_score", 0)); err != nil {
		t.Fatal(err)
	}
	after := built(p)
	picture, _ := after.Picture(path)
	want := diff.Weight{Download: picture.Full().GPU[size.BC7].Variant.Bytes, Memory: 80 * 60}
	for _, changed := range []string{path, project.SettingsFile} {
		if old, latest := diff.OnGPU(size.BC7, before, after, changed, changed); old != diff.WeightOf(before) || latest != want {
			t.Errorf("%s goes from %+v to %+v, want %+v", changed, old, latest, want)
		}
		if _, latest := diff.OnGPU(size.ASTC, before, after, changed, changed); latest != diff.WeightOf(after) {
			t.Errorf("%s weighs %+v in a format that it lacks", changed, latest)
		}
	}
}
