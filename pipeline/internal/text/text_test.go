package text_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"spritekiln/pipeline/internal/text"
)

func TestDecodeHonoursAByteOrderMark(t *testing.T) {
	for _, saved := range []string{"é\n", "\xef\xbb\xbfé\n", "\xff\xfe\xe9\x00\n\x00", "\xfe\xff\x00\xe9\x00\n"} {
		if got, err := text.Decode("f", []byte(saved)); string(got) != "é\n" || err != nil {
			t.Errorf("%q gave %q, %v", saved, got, err)
		}
	}
}

func TestDecodeKeepsALongTextWhole(t *testing.T) {
	long := strings.Repeat("aé漢🙂\n", 5000)
	if got, err := text.Decode("f", []byte(long)); string(got) != long || err != nil {
		t.Errorf("got %d of %d bytes, %v", len(got), len(long), err)
	}
}

func TestDecodeNamesTheLineThatIsNotUTF8(t *testing.T) {
	for saved, want := range map[string]string{
		"a\ncaf\xe9\n":                         "f:2:",
		"\xef\xbb\xbfa\n\ncaf\xe9\n":           "f:3:",
		strings.Repeat("a\n", 9000) + "\xe9\n": "f:9001:",
	} {
		if _, err := text.Decode("f", []byte(saved)); err == nil || !strings.HasPrefix(err.Error(), want+" It is not UTF-8") {
			t.Errorf("%.20q gave %v", saved, err)
		}
	}
}

func TestLine(t *testing.T) {
	for offset, want := range map[int]int{-1: 1, 0: 1, 1: 1, 2: 2, 99: 3} {
		if got := text.Line([]byte("a\nb\n"), offset); got != want {
			t.Errorf("offset %d is on line %d, want %d", offset, got, want)
		}
	}
}

func TestReadFileHasALimit(t *testing.T) {
	file := filepath.Join(t.TempDir(), "file")
	if _, err := text.ReadFile("name", file, 5); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a missing file gave %v", err)
	}
	if err := os.WriteFile(file, []byte("12345"), 0o666); err != nil {
		t.Fatal(err)
	}
	if got, err := text.ReadFile("name", file, 5); string(got) != "12345" || err != nil {
		t.Errorf("at the limit: got %q, %v", got, err)
	}
	if _, err := text.ReadFile("name", file, 4); err == nil || !strings.HasPrefix(err.Error(), "name: It is 5 B, and the limit") {
		t.Errorf("over the limit: got %v", err)
	}
}
