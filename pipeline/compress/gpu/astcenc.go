package gpu

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"

	"golang.org/x/sys/cpu"

	"spritekiln/pipeline/internal/console"
	"spritekiln/pipeline/problem"
)

// InstallAstcenc says where to get the program.
const InstallAstcenc = `Install it: "sudo apt install astcenc" on Debian and Ubuntu, or from https://github.com/ARM-software/astc-encoder/releases.`

// astcencNames returns the builds that this processor can run, fastest first. Arm names its
// own for their instruction sets, and distributions do not.
func astcencNames() (names []string) {
	if cpu.X86.HasAVX2 {
		names = append(names, "astcenc-avx2")
	}
	if cpu.X86.HasSSE41 && cpu.X86.HasPOPCNT {
		names = append(names, "astcenc-sse4.1")
	}
	if runtime.GOARCH == "arm64" {
		names = append(names, "astcenc-neon")
	}
	names = append(names, "astcenc")
	if cpu.X86.HasSSE2 {
		names = append(names, "astcenc-sse2")
	}
	return names
}

// findAstcenc looks beside this program, and then on the PATH. It looks afresh each time,
// so that an open window notices an installation.
func findAstcenc() (string, error) {
	var places []string
	self, err := os.Executable()
	if err == nil {
		for _, name := range astcencNames() {
			places = append(places, filepath.Join(filepath.Dir(self), name))
		}
	}
	for _, place := range append(places, astcencNames()...) {
		program, err := exec.LookPath(place)
		if err == nil {
			return program, nil
		}
	}
	return "", problem.Refusal("", "ASTC needs Arm's astcenc, which is neither on the PATH nor beside this program.", InstallAstcenc)
}

// runAstcenc turns one texture into another. The program reads and writes only files.
func runAstcenc(ctx context.Context, mode string, in texture, options ...string) (texture, error) {
	program, err := findAstcenc()
	if err != nil {
		return texture{}, err
	}
	dir, err := os.MkdirTemp("", "spritekiln-astc-")
	if err != nil {
		return texture{}, err
	}
	defer os.RemoveAll(dir)
	const inFile, outFile = "in.ktx", "out.ktx"
	file, err := os.Create(filepath.Join(dir, inFile))
	if err != nil {
		return texture{}, err
	}
	err = errors.Join(in.writeKTX(file), file.Close())
	if err != nil {
		return texture{}, err
	}
	command := exec.CommandContext(ctx, program, slices.Concat([]string{mode, inFile, outFile}, options, []string{"-silent"})...)
	// On Windows it cannot open a path that is outside the system's code page.
	command.Dir = dir
	console.Hide(command)
	said, err := command.CombinedOutput()
	if err != nil {
		return texture{}, cmp.Or(ctx.Err(), fmt.Errorf("%s: %w: %s", program, err, bytes.TrimSpace(said)))
	}
	out, err := os.ReadFile(filepath.Join(dir, outFile))
	if err != nil {
		return texture{}, err
	}
	return readKTX(out)
}
