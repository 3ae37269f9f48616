//go:build linux

package main

import (
	"bytes"
	"fmt"
	"hash/crc32"
	"image"
	"image/color"
	"image/png"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"spritekiln/pipeline"
	"spritekiln/pipeline/progress"
	"spritekiln/pipeline/project"
	"spritekiln/preview"
)

// More places in the window.
var (
	pageArea   = image.Rect(184, 160, 1280, 800)
	sheetArea  = image.Rect(545, 215, 1255, 730)
	backButton = image.Rect(208, 104, 240, 140)
	emptyRail  = image.Pt(90, 500)
)

// copyOfArt returns a copy of the project in SPRITEKILN_BENCH_DIR, with any
// cache and lock that it has.
func copyOfArt(b *testing.B) (*desktop, string) {
	art := os.Getenv("SPRITEKILN_BENCH_DIR")
	if art == "" {
		b.Skip("SPRITEKILN_BENCH_DIR names no project")
	}
	d, dir := newDesktop(b), b.TempDir()
	d.check(os.CopyFS(dir, os.DirFS(art)))
	return d, dir
}

func (d *desktop) pack(dir string) *pipeline.Result {
	r, err := pipeline.Build(d.t.Context(), dir, pipeline.Options{Through: progress.Pack, Preview: true})
	d.check(err)
	return r
}

func (d *desktop) look(area image.Rectangle) (sum uint32) {
	for y := area.Min.Y; y < area.Max.Y; y++ {
		sum = crc32.Update(sum, crc32.IEEETable, d.row(area, y))
	}
	return sum
}

// idle waits until a program has next to no use for the processor.
func (d *desktop) idle(cmd *exec.Cmd) {
	ticks := func() (sum int) {
		stat, err := os.ReadFile(fmt.Sprint("/proc/", cmd.Process.Pid, "/stat"))
		d.check(err)
		for _, field := range strings.Fields(string(stat))[13:15] {
			n, _ := strconv.Atoi(field)
			sum += n
		}
		return sum
	}
	d.until("the window to rest", func() bool {
		before := ticks()
		time.Sleep(120 * time.Millisecond)
		return ticks()-before <= 1
	})
}

func report(b *testing.B, name string, seconds []float64) {
	slices.Sort(seconds)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(seconds[len(seconds)/2], name+"-median-s")
	b.ReportMetric(seconds[len(seconds)-1], name+"-worst-s")
}

// BenchmarkLaunch times the program from its start until the first zone shows
// its thumbnails, and on until a click there has opened it. Cold has no cache.
func BenchmarkLaunch(b *testing.B) {
	for _, cache := range []string{"cold", "warm"} {
		b.Run(cache, func(b *testing.B) {
			d, dir := copyOfArt(b)
			var shown, opened []float64
			for b.Loop() {
				if cache == "cold" {
					d.check(os.RemoveAll(filepath.Join(dir, project.CacheDir)))
				} else {
					d.pack(dir)
				}
				d.xdotool("mousemove %d %d", middle(firstZone).X, middle(firstZone).Y)
				began := time.Now()
				window := d.open(dir)
				shown = append(shown, time.Since(began).Seconds())
				title := d.look(backButton)
				d.xdotool("mousemove_relative 1 1 click 1")
				d.until("the zone", func() bool { return d.look(backButton) != title })
				opened = append(opened, time.Since(began).Seconds())
				stop(window)
				d.until("the window to go", func() bool { return d.count(firstZone, vivid) == 0 })
			}
			report(b, "shown", shown)
			report(b, "opened", opened)
		})
	}
}

// BenchmarkSave times a save of a sprite until the screen shows it on its sheet.
// The sheet is the one with most sprites, and whatever has not been built is
// being encoded in the background.
func BenchmarkSave(b *testing.B) {
	d, dir := copyOfArt(b)
	r := d.pack(dir)
	fullest := slices.MaxFunc(preview.Sheets(r.Catalog), func(a, b preview.Sheet) int { return len(a.Sprites) - len(b.Sprites) })
	sprite := fullest.Sprites[len(fullest.Sprites)/2].Path
	b.Logf("%s, one of %d on a sheet of %v", sprite, len(fullest.Sprites), fullest.Size)
	file := filepath.Join(dir, sprite)
	data, err := os.ReadFile(file)
	d.check(err)
	original, err := png.Decode(bytes.NewReader(data))
	d.check(err)

	window := d.open(dir)
	d.click(emptyRail)
	d.xdotool("key ctrl+2 sleep 5 key ctrl+f sleep 0.5 type %s", sprite)
	time.Sleep(5 * time.Second)
	// The search has put the sprite in the middle. Reading more of the screen would slow the window.
	line := image.Rect(sheetArea.Min.X, middle(sheetArea).Y-4, sheetArea.Max.X, middle(sheetArea).Y+4)
	var seconds []float64
	for b.Loop() {
		// Each save has a colour of its own, so that none is in the cache.
		n := uint8(len(seconds))
		ink := color.NRGBA{R: 255 * (n % 2), G: 255, B: n, A: 255}
		near := func(c color.RGBA) bool { return c == color.RGBA(ink) }
		began := time.Now()
		d.save(file, silhouette(original, ink))
		d.until("the sprite", func() bool { return d.count(line, near) > 5 })
		seconds = append(seconds, time.Since(began).Seconds())
		time.Sleep(3 * time.Second)
	}
	report(b, "shown", seconds)
	b.ReportMetric(d.peak(window), "peak-MB")
}

func silhouette(of image.Image, ink color.NRGBA) image.Image {
	img := image.NewNRGBA(of.Bounds())
	for y := range img.Rect.Dy() {
		for x := range img.Rect.Dx() {
			if _, _, _, a := of.At(x, y).RGBA(); a > 0 {
				img.SetNRGBA(x, y, ink)
			}
		}
	}
	return img
}

// BenchmarkBrowse goes through every zone, file, sheet and picture, and reports
// the program's peak resident memory on each page. It builds the project first,
// which is slow unless that has been done.
func BenchmarkBrowse(b *testing.B) {
	d, dir := copyOfArt(b)
	r, err := pipeline.Build(b.Context(), dir, pipeline.Options{Preview: true})
	d.check(err)
	for b.Loop() {
		window := d.open(dir)
		d.click(emptyRail)
		d.xdotool("mousemove %d %d", middle(pageArea).X, middle(pageArea).Y)
		d.repeat(window, -1, "click --repeat 20 --delay 5 5")
		d.xdotool("key ctrl+f sleep 0.5 type /")
		d.click(middle(firstZone))
		const columns, rows = 6, 5
		d.repeat(window, len(r.Sources.Files)/columns/rows+1, fmt.Sprintf("key --repeat %d --delay 1 Down", rows))
		b.ReportMetric(d.peak(window), "library-MB")

		d.xdotool("key ctrl+2 sleep 3")
		d.repeat(window, r.Summary.Sheets, "key Down")
		b.ReportMetric(d.peak(window), "sheets-MB")

		d.xdotool("key ctrl+3 sleep 3")
		d.repeat(window, r.Summary.Images, "key Down")
		b.ReportMetric(d.peak(window), "compare-MB")

		for _, page := range []int{5, 6, 4} {
			d.xdotool("key ctrl+%d sleep 3", page)
		}
		d.xdotool("mousemove 600 700")
		d.repeat(window, -1, "click --repeat 10 --delay 5 5")
		b.ReportMetric(d.peak(window), "others-MB")
		stop(window)
	}
	b.ReportMetric(0, "ns/op")
}

// repeat sends some input n times or, given -1, until it changes nothing. Each
// time it lets the page finish loading.
func (d *desktop) repeat(window *exec.Cmd, n int, input string) {
	var before uint32
	for i := 0; i != n; i++ {
		d.xdotool("%s", input)
		d.idle(window)
		now := d.look(pageArea)
		if n < 0 && now == before {
			return
		}
		before = now
	}
}

// peak returns the most megabytes that a program has held since the last call.
func (d *desktop) peak(cmd *exec.Cmd) (mb float64) {
	proc := fmt.Sprint("/proc/", cmd.Process.Pid)
	status, err := os.ReadFile(proc + "/status")
	d.check(err)
	_, line, _ := strings.Cut(string(status), "VmHWM:")
	_, err = fmt.Sscan(line, &mb)
	d.check(err)
	d.check(os.WriteFile(proc+"/clear_refs", []byte("5"), 0))
	return mb * 1024 / 1e6
}
