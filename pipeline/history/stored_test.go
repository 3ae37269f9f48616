package history_test

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"os"
	"strings"
	"testing"

	"spritekiln/pipeline/digest"
	"spritekiln/pipeline/internal/cache"
	"spritekiln/pipeline/internal/teamtest"
	"spritekiln/pipeline/project"
	"spritekiln/pipeline/project/projecttest"
)

const coin = "icons/coin"

// stored is a team as format version 1 left it. Every later version must open it, so
// the archive never changes. Its settings ask for both exports, a half-size tier and
// the elves' anchors. Its target has had these releases:
//
//  1. Ann publishes sprites, images, a sound and a baked unit, and Bob clones her folder.
//  2. Ann changes the archer and the bridge.
//  3. Ann removes the tower.
//  4. Ann changes the miner, which is rolled back.
//  5. Cat, who has only the lock, adds the coin. This one is live.
//  6. Cat changes the coin, which is rolled back.
//
// Ann has since removed the scout, and not published that. Solo is another project,
// with no cache, which has published once to a folder of its own.
type stored struct {
	*teamtest.Team
	ann, bob, cat, solo teamtest.Artist
}

// storedRelease returns what players see of a release.
func storedRelease(number int) art {
	shown := art{}
	for _, change := range []art{
		teamtest.FirstArt().With(art{scout: 7, tower: 5}), {archer: 10, bridge: 11}, {tower: 0}, {miner: 12}, {miner: 3, coin: 8}, {coin: 9},
	}[:number] {
		shown = shown.With(change)
	}
	return shown
}

func openStored(t *testing.T) stored {
	t.Helper()
	root := projecttest.New(t)
	unpack(root, "testdata/version1.tar.gz")
	team := teamtest.At(t, root.Path("cdn"))
	artist := func(name string, team *teamtest.Team) teamtest.Artist {
		a := teamtest.Artist{Project: projecttest.Project{T: t, Dir: root.Path(name)}, Team: team}
		moveCache(a, "/tmp/stored-v1/"+name+"/")
		return a
	}
	return stored{team, artist("ann", team), artist("bob", team), artist("cat", team), artist("solo", teamtest.At(t, root.Path("solo/published")))}
}

func unpack(into projecttest.Project, archive string) {
	data, err := os.ReadFile(archive)
	into.Must(err)
	plain, err := gzip.NewReader(bytes.NewReader(data))
	into.Must(err)
	files := tar.NewReader(plain)
	for {
		header, err := files.Next()
		if errors.Is(err, io.EOF) {
			return
		}
		into.Must(err)
		content, err := io.ReadAll(files)
		into.Must(err)
		into.Write(header.Name, string(content))
	}
}

// moveCache makes a stored cache, which knows files by their full paths, read as if it
// had been written where the project now is.
func moveCache(a teamtest.Artist, from string) {
	var known []struct {
		Path   string
		File   digest.File
		Before []digest.Content
	}
	key := digest.RecipeOf("known files", 1)
	store := cache.Open(a.Path(project.CacheDir))
	if !store.Load(key, &known) {
		return
	}
	for i, file := range known {
		known[i].Path = a.Path(strings.TrimPrefix(file.Path, from))
	}
	a.Must(store.Save(key, known))
}
