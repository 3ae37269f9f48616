package digest_test

import (
	"errors"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"spritekiln/pipeline/digest"
)

// The sums are the standards' own examples for "abc".
func TestAFileIsNamedByItsSHA256AndMD5(t *testing.T) {
	want := digest.File{Hash: "ba7816bf8f01cfea414140de5dae2223", MD5: "900150983cd24fb0d6963f7d28e17f72", Bytes: 3}
	if got := digest.FileOf([]byte("abc")); got != want {
		t.Errorf("FileOf gave %+v", got)
	}
	if got, err := digest.Read(iotest.OneByteReader(strings.NewReader("abc"))); got != want || err != nil {
		t.Errorf("Read gave %+v, %v", got, err)
	}
	if got := want.Hash.Short(); got != "ba7816bf8f" {
		t.Errorf("Short gave %s", got)
	}
}

func TestReadReportsAFailureHalfWay(t *testing.T) {
	broken := errors.New("unplugged")
	if _, err := digest.Read(io.MultiReader(strings.NewReader("abc"), iotest.ErrReader(broken))); !errors.Is(err, broken) {
		t.Errorf("got %v", err)
	}
}

func TestOnlyADigestIsValid(t *testing.T) {
	good := digest.Of(nil)
	if !good.Valid() {
		t.Errorf("%s is not valid", good)
	}
	for _, bad := range []digest.Content{"", good[1:], good + "0", "E" + good[1:], good[:14] + "/../" + good[18:]} {
		if bad.Valid() {
			t.Errorf("%q is valid", bad)
		}
	}
}

// Locks hold recipes, so a change here would have every team encode again.
func TestARecipeIsTheHashOfItsPartsAsJSON(t *testing.T) {
	got := digest.RecipeOf("ab", "c", 1.5, map[string]bool{"z": true, "a": false})
	if want := digest.Of([]byte(`["ab","c",1.5,{"a":false,"z":true}]`)); string(got) != string(want) {
		t.Errorf("got %s, want %s", got, want)
	}
}
