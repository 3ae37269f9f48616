package cli_test

import (
	"slices"
	"strings"
	"testing"
)

func TestABuildCountsItsTexturesAndSaysWhyOthersHaveNone(t *testing.T) {
	dir := t.TempDir()
	putFile(t, dir, "artwork/fog.png", haze(t, 64, 64))
	putFile(t, dir, "artwork/dot.png", haze(t, 20, 20))
	putFile(t, dir, "spritekiln.toml", []byte("effort = \"fast\"\ngpu.formats = [\"bc7\"]\n"))
	var got struct {
		EncodedTextures int
		GPU             map[string]struct {
			HeldBytes, DecodedBytes int
			Unserved                map[string][]string
		}
	}
	kiln(t, "build", dir, "--json").json(t, &got)
	bc7 := got.GPU["bc7"]
	if got.EncodedTextures != 1 || bc7.HeldBytes != 64*64 || bc7.DecodedBytes != 64*64*4 || !slices.Equal(bc7.Unserved["small"], []string{"artwork/dot.png"}) {
		t.Errorf("got %+v", got)
	}
	text := kiln(t, "build", dir).stdout
	for _, want := range []string{"1 texture, 4.1 KB in memory in place of 16 KB", "too small to gain: artwork/dot.png", "0 images and 0 textures"} {
		if !strings.Contains(text, want) {
			t.Errorf("%q is not in:\n%s", want, text)
		}
	}
}
