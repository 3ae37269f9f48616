package arttest

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// Run runs a program in a new folder that holds the given files, and returns
// the file named out. Without the program the test is skipped, or fails in CI.
func Run(t testing.TB, files map[string][]byte, out, program string, args ...string) []byte {
	t.Helper()
	if _, err := exec.LookPath(program); err != nil && os.Getenv("CI") == "" {
		t.Skipf("%s is not installed", program)
	}
	cmd := exec.Command(program, args...)
	cmd.Dir = t.TempDir()
	for name, data := range files {
		check(t, os.WriteFile(filepath.Join(cmd.Dir, name), data, 0o600))
	}
	if said, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v: %v\n%s", cmd, err, said)
	}
	data, err := os.ReadFile(filepath.Join(cmd.Dir, out))
	check(t, err)
	return data
}

// Decode returns a file's pixels as the format's own tool reads them, or else as
// ImageMagick does, upright.
func Decode(t testing.TB, format string, data []byte) *image.NRGBA {
	t.Helper()
	in := "in." + format
	command, ok := map[string][]string{
		"avif": {"avifdec", in, "out.png"},
		"webp": {"dwebp", in, "-o", "out.png"},
	}[format]
	if !ok {
		command = []string{"convert", in, "-auto-orient", "PNG32:out.png"}
	}
	return FromPNG(t, Run(t, map[string][]byte{in: data}, "out.png", command[0], command[1:]...))
}

// PNG encodes a picture with the standard library.
func PNG(t testing.TB, img image.Image) []byte {
	t.Helper()
	var out bytes.Buffer
	check(t, png.Encode(&out, img))
	return out.Bytes()
}

// FromPNG decodes an 8-bit file with the standard library.
func FromPNG(t testing.TB, data []byte) *image.NRGBA {
	t.Helper()
	img, err := png.Decode(bytes.NewReader(data))
	check(t, err)
	return Draw(img.Bounds().Dx(), img.Bounds().Dy(), func(x, y int) color.NRGBA {
		return color.NRGBAModel.Convert(img.At(x, y)).(color.NRGBA)
	})
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
