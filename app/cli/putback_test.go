package cli_test

import "testing"

func TestPuttingBackWhatYouRemovedAsksNothingButAnOlderLockDoes(t *testing.T) {
	for _, withOlderLock := range []bool{false, true} {
		ann, _, cdn := twoArtists(t)
		older := contentOf(t, ann, "spritekiln.lock")
		remove(t, ann, horn)
		says(t, 0, "", "remove", ann, horn)
		says(t, 0, "release 2", "publish", ann, "--to", cdn)
		putFile(t, ann, horn, []byte("first horn"))
		if withOlderLock {
			putFile(t, ann, "spritekiln.lock", []byte(older))
			says(t, 1, "only an older branch", "publish", ann, "--to", cdn)
			continue
		}
		says(t, 0, "", "build", ann)
		says(t, 0, "release 3", "publish", ann, "--to", cdn)
		if got := served(t, cdn, horn)[0]; got != "first horn" {
			t.Errorf("players get %q", got)
		}
	}
}
