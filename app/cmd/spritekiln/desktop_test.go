//go:build linux

package main

import (
	"bufio"
	"encoding/binary"
	"fmt"
	"image"
	"image/color"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"
)

// Places in a 1280 × 800 window.
var (
	publishButton = image.Pt(1196, 54)
	firstZone     = image.Rect(208, 192, 458, 316)
	zoneStep      = image.Pt(263, 0)
)

// desktop is a screen of its own, with the real program on it.
type desktop struct {
	t       testing.TB
	dir     string
	env     []string
	program string
	// screen is Xvfb's own memory, as an XWD file.
	screen []byte
}

func newDesktop(t testing.TB) *desktop {
	for _, tool := range []string{"Xvfb", "xdotool", "gcc", "pkg-config"} {
		if _, err := exec.LookPath(tool); err != nil && os.Getenv("CI") != "" {
			t.Fatal(err)
		} else if err != nil {
			t.Skip(err)
		}
	}
	d := &desktop{t: t, dir: t.TempDir()}
	d.program = filepath.Join(d.dir, "spritekiln")
	d.run("go", "build", "-tags", buildTags(), "-ldflags", "-s -w", "-o", d.program, ".")
	_, lines := d.start("Xvfb", "-displayfd", "1", "-screen", "0", "1400x800x24", "-nolisten", "tcp", "-noreset", "-fbdir", d.dir)
	d.env = []string{
		"DISPLAY=:" + d.next(lines), "PATH=" + os.Getenv("PATH"), "HOME=" + d.dir, "LANG=en_GB.UTF-8", "FYNE_SCALE=1", "NO_AT_BRIDGE=1",
		"DBUS_SESSION_BUS_ADDRESS=unix:path=" + filepath.Join(d.dir, "no-bus"),
	}
	file, err := os.Open(filepath.Join(d.dir, "Xvfb_screen0"))
	d.check(err)
	defer file.Close()
	info, err := file.Stat()
	d.check(err)
	d.screen, err = syscall.Mmap(int(file.Fd()), 0, int(info.Size()), syscall.PROT_READ, syscall.MAP_SHARED)
	d.check(err)
	t.Cleanup(func() { _ = syscall.Munmap(d.screen) })
	return d
}

// buildTags returns this test's own, since any others would compile Fyne again.
func buildTags() string {
	info, _ := debug.ReadBuildInfo()
	for _, setting := range info.Settings {
		if setting.Key == "-tags" {
			return setting.Value
		}
	}
	return ""
}

func (d *desktop) check(err error) {
	d.t.Helper()
	if err != nil {
		d.t.Fatal(err)
	}
}

func (d *desktop) run(name string, args ...string) string {
	d.t.Helper()
	cmd := exec.Command(name, args...)
	cmd.Env = d.env
	out, err := cmd.CombinedOutput()
	if err != nil {
		d.t.Fatalf("%s: %v\n%s", cmd, err, out)
	}
	return string(out)
}

// start runs a program until it is stopped or the test ends.
func (d *desktop) start(name string, args ...string) (*exec.Cmd, *bufio.Scanner) {
	cmd := exec.Command(name, args...)
	cmd.Env, cmd.Stderr = d.env, os.Stderr
	out, err := cmd.StdoutPipe()
	d.check(err)
	d.check(cmd.Start())
	d.t.Cleanup(func() { stop(cmd) })
	return cmd, bufio.NewScanner(out)
}

func stop(cmd *exec.Cmd) {
	_ = cmd.Process.Signal(syscall.SIGTERM)
	defer time.AfterFunc(10*time.Second, func() { _ = cmd.Process.Kill() }).Stop()
	_ = cmd.Wait()
}

const patience = 3 * time.Minute

func (d *desktop) next(lines *bufio.Scanner) string {
	d.t.Helper()
	read := make(chan bool, 1)
	go func() { read <- lines.Scan() }()
	select {
	case ok := <-read:
		if ok {
			return lines.Text()
		}
	case <-time.After(patience):
	}
	d.t.Fatal("a helper program fell silent")
	return ""
}

func (d *desktop) until(what string, ok func() bool) {
	d.t.Helper()
	for start := time.Now(); !ok(); time.Sleep(10 * time.Millisecond) {
		if time.Since(start) > patience {
			d.t.Fatalf("gave up waiting for %s", what)
		}
	}
}

// row returns one line of an area, as blue, green, red and a spare byte.
func (d *desktop) row(area image.Rectangle, y int) []byte {
	field := func(i int) int { return int(binary.BigEndian.Uint32(d.screen[4*i:])) }
	header, colours, stride := field(0), field(19), field(12)
	return d.screen[header+12*colours+y*stride:][4*area.Min.X : 4*area.Max.X]
}

// count returns how many pixels of an area pass a test.
func (d *desktop) count(area image.Rectangle, test func(color.RGBA) bool) (n int) {
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for p := range slices.Chunk(d.row(area, y), 4) {
			if test(color.RGBA{p[2], p[1], p[0], 255}) {
				n++
			}
		}
	}
	return n
}

// vivid tells art and accents from the window's greys and from its text.
func vivid(c color.RGBA) bool { return max(c.R, c.G, c.B)-min(c.R, c.G, c.B) > 50 }

func magenta(c color.RGBA) bool { return c.R > 220 && c.G < 40 && c.B > 220 }

// open starts the program, and returns once the first zone shows its art.
func (d *desktop) open(project string) *exec.Cmd {
	cmd, _ := d.start(d.program, project)
	thumbnails := image.Rect(firstZone.Min.X, firstZone.Min.Y+40, firstZone.Max.X, firstZone.Max.Y-36)
	d.until("the Library", func() bool { return d.count(thumbnails, vivid) > 50 })
	return cmd
}

func (d *desktop) xdotool(format string, args ...any) {
	d.t.Helper()
	d.run("xdotool", strings.Fields(fmt.Sprintf(format, args...))...)
}

func (d *desktop) click(at image.Point) { d.xdotool("mousemove %d %d sleep 0.2 click 1", at.X, at.Y) }

func middle(r image.Rectangle) image.Point { return r.Min.Add(r.Max).Div(2) }

// drag carries files from another program's window to a point, by X11's own protocol.
func (d *desktop) drag(to image.Point, files ...string) {
	source := filepath.Join(d.dir, "drag")
	d.run("gcc", append([]string{"testdata/drag.c", "-o", source}, strings.Fields(d.run("pkg-config", "--cflags", "--libs", "gtk+-3.0"))...)...)
	var uris []string
	for _, file := range files {
		uris = append(uris, (&url.URL{Scheme: "file", Path: file}).String())
	}
	_, lines := d.start(source, uris...)
	d.next(lines)
	d.xdotool("mousemove 1330 30 sleep 0.2 mousedown 1 sleep 0.2 mousemove 1350 50 sleep 0.2 mousemove 1370 70")
	d.next(lines)
	// The window must have answered a move before the button is let go.
	for i := 9; i >= 0; i-- {
		d.xdotool("mousemove %d %d sleep 0.25", to.X+i, to.Y)
	}
	d.xdotool("mouseup 1")
	d.next(lines)
}
