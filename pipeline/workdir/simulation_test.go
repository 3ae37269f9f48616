package workdir_test

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
)

const (
	usualSeeds = 30
	stepsASeed = 45
)

var (
	// Nobody touches mage, so that a player can always see the settings in its anchor,
	// and its sidecar in its point.
	simulatedArt   = []string{archer, horn, drum}
	simulatedPaths = append([]string{settings, mage, mageSidecar}, simulatedArt...)
	targetNames    = []string{staging, production}
)

// TestSimulation has three artists work at random, and checks each publish against the
// model. SPRITEKILN_SEEDS sets how many seeds are run, and -v prints the counts.
func TestSimulation(t *testing.T) {
	seeds, err := strconv.Atoi(cmp.Or(os.Getenv("SPRITEKILN_SEEDS"), strconv.Itoa(usualSeeds)))
	if err != nil {
		t.Fatal(err)
	}
	counts := &tally{counts: map[string]int{}}
	t.Cleanup(func() { t.Log(counts) })
	for seed := range seeds {
		t.Run(strconv.Itoa(seed), func(t *testing.T) {
			t.Parallel()
			w := newWorld(t, seed, counts)
			for range stepsASeed {
				w.step()
			}
		})
	}
}

type tally struct {
	sync.Mutex
	counts map[string]int
}

func (t *tally) add(name string) {
	t.Lock()
	defer t.Unlock()
	t.counts[name]++
}

func (t *tally) String() (report string) {
	for _, name := range slices.Sorted(maps.Keys(t.counts)) {
		report += fmt.Sprintf("\n%7d  %s", t.counts[name], name)
	}
	return report
}

// world is one seed's team: real folders, repositories and targets, each beside its model.
type world struct {
	*studio
	random   *rand.Rand
	counts   *tally
	artInGit bool
	diary    []string

	artists []*artist
	origin  *folder
	pushed  map[string]commit
	targets map[string]*served
	// committed holds every revision that has been in a commit.
	committed map[*revision]bool
	// removals holds those that have been committed, by path.
	removals map[string][]*revision
	// remover is the artist who made a removal, until git takes it back.
	remover map[*revision]*artist
	// dropped holds the removals that git may have taken out of the lock.
	dropped map[*revision]bool
	// serial is the last number given to a content or a folder.
	serial int
}

// file is a path in a folder. One that is deleted and not removed keeps its revision.
type file struct {
	*revision
	deleted bool
	// ancestors holds, for a file in a commit, its revisions in that commit and all before it.
	ancestors map[*revision]bool
}

func (f file) onDisk() int {
	if f.deleted {
		return gone
	}
	return contentOf(f.revision)
}

type artist struct {
	*folder
	name  string
	files map[string]file
	// saved holds each path as it was last committed, pulled, published or fetched.
	saved map[string]file
	// met holds the paths at which a build or a publish has found a file.
	met map[string]bool
	// common is by target and path.
	common map[string]map[string]*revision
	// touched means that there may be something to commit.
	touched  bool
	branch   string
	branches map[string]commit
}

func newWorld(t *testing.T, seed int, counts *tally) *world {
	w := &world{
		studio: newStudio(t), random: rand.New(rand.NewPCG(uint64(seed), 0)), counts: counts, artInGit: seed%2 == 0,
		pushed: map[string]commit{}, targets: map[string]*served{}, removals: map[string][]*revision{},
		remover: map[*revision]*artist{}, dropped: map[*revision]bool{}, committed: map[*revision]bool{},
	}
	t.Cleanup(func() {
		if t.Failed() {
			t.Logf("with %s:\n%s", w.mode(), strings.Join(w.diary, "\n"))
		}
	})
	for _, name := range targetNames {
		w.targets[name] = &served{map[string]*revision{}, map[*revision]bool{}, map[int]map[string]*revision{}}
	}
	w.origin = w.folder("origin")
	w.origin.git("init", "--bare", "--template=", "--initial-branch=main")
	first := w.join("A", w.cloneOrigin("A"), commit{})
	first.ignore("*.png", "*.png.toml", "*.ogg")
	if w.artInGit {
		first.ignore()
	}
	drawn := []string{settings, mage, archer, horn}
	for _, path := range drawn {
		w.change(first, path, w.next())
	}
	w.change(first, mageSidecar, bare)
	w.publishFrom(first, staging)
	w.push(first)
	w.artists = []*artist{first}
	for _, name := range []string{"B", "C"} {
		a := w.join(name, w.cloneOrigin(name), first.head())
		for _, path := range drawn {
			a.take(first.folder, path)
			a.hold(path, first.files[path])
		}
		a.hold(mageSidecar, first.files[mageSidecar])
		w.artists = append(w.artists, a)
	}
	return w
}

func (w *world) join(name string, f *folder, head commit) *artist {
	a := &artist{
		folder: f, name: name, files: map[string]file{}, saved: map[string]file{}, met: map[string]bool{},
		common: map[string]map[string]*revision{staging: {}, production: {}},
		branch: "main", branches: map[string]commit{"main": head},
	}
	for path, f := range head {
		a.hold(path, f)
	}
	return a
}

func (a *artist) hold(path string, f file) {
	a.files[path] = f
	a.saved[path] = f
}

func (w *world) mode() string {
	if w.artInGit {
		return "art in git"
	}
	return "only the lock in git"
}

func (w *world) next() int {
	w.serial++
	return w.serial
}

func (w *world) note(a *artist, format string, args ...any) {
	w.diary = append(w.diary, a.name+" "+fmt.Sprintf(format, args...))
}

func pick[T any](w *world, from []T) T { return from[w.random.IntN(len(from))] }

func (w *world) coin() bool { return w.random.IntN(2) == 0 }

var actions = []struct {
	weight int
	do     func(*world, *artist)
}{
	{14, (*world).edit}, {6, (*world).editSidecar}, {5, (*world).copyBack}, {4, (*world).removeArt}, {1, (*world).deleteArt},
	{3, (*world).buildArt}, {1, (*world).clearCache}, {1, (*world).moveFolder},
	{3, (*world).commit}, {8, (*world).push}, {6, (*world).pull}, {3, (*world).switchBranch}, {3, (*world).revertInGit},
	{26, (*world).publish}, {3, (*world).publishFromCI},
	{4, (*world).fetch}, {3, (*world).rollBack}, {1, (*world).promote}, {1, (*world).prune},
}

func (w *world) step() {
	var urn []func(*world, *artist)
	for _, action := range actions {
		for range action.weight {
			urn = append(urn, action.do)
		}
	}
	pick(w, urn)(w, pick(w, w.artists))
}
