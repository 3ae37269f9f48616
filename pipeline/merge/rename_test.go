package merge_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"spritekiln/pipeline/digest"
	"spritekiln/pipeline/merge"
)

// versions reads a list such as "a=1 b=2".
func versions(list string) map[string]digest.Content {
	all := map[string]digest.Content{}
	for pair := range strings.FieldsSeq(list) {
		path, version, _ := strings.Cut(pair, "=")
		all[path] = digest.Content(version)
	}
	return all
}

func TestPairNeverGuessesAmongIdenticalFiles(t *testing.T) {
	for _, c := range []struct{ gone, arrived, want string }{
		{"a=1", "b=1", "[{a b 0}]"},
		{"a=1", "b=2", "[]"},
		{"a=1", "b=1 c=1", "[]"},
		{"a=1 b=1", "c=1", "[]"},
		{"a=1 b=1", "c=1 d=1", "[]"},
		{"x/a=1 x/b=1", "y/b=1 y/a=1", "[{x/a y/a 0} {x/b y/b 0}]"},
		{"walk_1=1 walk_2=2 walk_3=1", "run_1=1 run_2=2 run_3=1", "[{walk_1 run_1 0} {walk_2 run_2 0} {walk_3 run_3 0}]"},
		{"e/a=1 e/f=0 o/a=2 o/f=0", "z/a=1 z/f=0 b/a=2 b/f=0", "[{e/a z/a 0} {e/f z/f 0} {o/a b/a 0} {o/f b/f 0}]"},
	} {
		if got := fmt.Sprint(merge.Pair(versions(c.gone), versions(c.arrived))); got != c.want {
			t.Errorf("%s to %s: got %s, want %s", c.gone, c.arrived, got, c.want)
		}
	}
}

func TestOnlyAWholeFolderIsOneRow(t *testing.T) {
	for _, c := range []struct{ before, after, want string }{
		{"u/e/a=1 u/e/s/b=2 u/o/c=3", "u/w/a=1 u/w/s/b=2 u/o/c=3", "[{u/e u/w 2}]"},
		{"u/e/a=1 u/e/b=2 u/e/c=3", "u/w/a=1 u/w/b=2 u/e/c=3", "[{u/e/a u/w/a 0} {u/e/b u/w/b 0}]"},
		{"u/e/a=1 u/e/b=2", "u/w/a=1 u/w/z=2", "[{u/e/a u/w/a 0} {u/e/b u/w/z 0}]"},
		{"animations/e/orc/orc_walk=1 animations/e/orc/idle=2", "animations/e/ogre/ogre_walk=1 animations/e/ogre/idle=2", "[{animations/e/orc animations/e/ogre 2}]"},
	} {
		changes := merge.Diff(versions(c.before), versions(c.after))
		if got := fmt.Sprint(changes.Moved); got != c.want {
			t.Errorf("%s to %s: got %s, want %s", c.before, c.after, got, c.want)
		}
		if apart := changes.Apart(); len(slices.Concat(apart.Added, apart.Removed)) > 0 {
			t.Errorf("%s: apart from the renames there is %+v", c.before, apart)
		}
	}
}
