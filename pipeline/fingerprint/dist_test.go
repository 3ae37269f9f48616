package fingerprint_test

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"testing"

	"spritekiln/pipeline"
	"spritekiln/pipeline/digest"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/project/projecttest"
	"spritekiln/pipeline/workdir"
)

func TestABuildDeletesFromDistOnlyWhatAnEarlierOneWrote(t *testing.T) {
	p := projecttest.Village(t)
	own := map[string]string{
		"dist/index.html": "the game", "dist/.git/HEAD": "ref: refs/heads/pages", "dist/artwork/notes.txt": "beside the art",
		"dist/artwork/logo." + digest.Of([]byte("logo")).Short() + ".png": "logo",
	}
	for path, content := range own {
		p.Write(path, content)
	}
	_, first := p.Build("artwork/common")
	p.Save("artwork/map.png", projecttest.Blot(40, 30, 30, 0))
	p.Delete("icons")
	_, err := workdir.Remove(t.Context(), p.Dir, []string{"icons"})
	p.Must(err)
	p.Build("artwork/common")

	for path, content := range own {
		if p.Read(path) != content {
			t.Errorf("%s was not kept", path)
		}
	}
	for _, gone := range []string{first.Images["artwork/map"].Files["png"], "icons"} {
		if _, err := os.Stat(p.Path("dist/" + gone)); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("%s is still there: %v", gone, err)
		}
	}
}

func TestABuildKeepsTheLinksInDistAndWhatTheyLeadTo(t *testing.T) {
	p := projecttest.Village(t)
	_, first := p.Build("artwork/common")
	old := first.Images["artwork/map"].Files["png"]
	outside := projecttest.New(t)
	outside.Write("page.html", "a page")
	p.Must(os.Rename(p.Path("dist/artwork"), outside.Path("artwork")))
	p.Link("dist/artwork", outside.Path("artwork"))
	p.Link("dist/site", outside.Dir)
	p.Save("artwork/map.png", projecttest.Blot(40, 30, 30, 0))
	p.Build("artwork/common")
	if p.Read("dist/site/page.html") == "" || outside.Read(old) == "" || p.Read("dist/"+old) == "" {
		t.Error("a link was deleted, or followed to delete a file")
	}
}

func TestAnotherProgramsManifestInDistIsNotReplaced(t *testing.T) {
	p := projecttest.Village(t)
	p.Write("dist/manifest.json", `{"name": "My web app"}`)
	before := p.Tree("dist")
	_, err := pipeline.Build(t.Context(), p.Dir, pipeline.Options{})
	projecttest.WantProblem(t, problem.From(err), problem.Error, "dist", "did not write")
	if !maps.Equal(p.Tree("dist"), before) {
		t.Error("dist changed")
	}
}
