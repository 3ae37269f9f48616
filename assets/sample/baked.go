package sample

import (
	"fmt"
	"image"
	"image/draw"
	"math"
	"strings"
)

type animation struct {
	name                       string
	columns, rows, frames, fps int
	pose                       func(t float64) pose
}

var animations = []animation{
	{"idle", 2, 2, 4, 5, idle},
	{"walk", 3, 2, 6, 10, walk},
	{"attack", 3, 2, 5, 10, attack},
}

// A camera is one way of looking at a baked unit, and the ending of its sheets' names.
type camera struct {
	suffix     string
	yaw, pitch float64
}

var (
	southEast  = camera{"se", 0.7, 0.4}
	directions = []camera{southEast, {"sw", -0.7, 0.4}, {"ne", math.Pi - 0.8, 0.4}}
	angles     = []camera{{"se_20", 0.7, 0.35}, {"se_40", 0.7, 0.7}, {"sw_20", -0.7, 0.35}, {"sw_40", -0.7, 0.7}}
)

func (a animation) sheet(f figure, side int, from camera) canvas {
	sheet := newCanvas(a.columns*side, a.rows*side)
	for i := range a.frames {
		frame := f.frame(side, a.pose(float64(i)/float64(a.frames)), from.yaw, from.pitch)
		draw.Draw(sheet.RGBA, frame.Rect.Add(image.Pt(i%a.columns*side, i/a.columns*side)), frame.RGBA, image.Point{}, draw.Src)
	}
	return sheet
}

// unitFile is a unit.json, laid out as a person would type it.
func unitFile(tiles int) []byte {
	lines := make([]string, len(animations))
	for i, a := range animations {
		lines[i] = fmt.Sprintf(`    %q: {"columns": %d, "rows": %d, "frames": %d, "fps": %d}`, a.name, a.columns, a.rows, a.frames, a.fps)
	}
	return fmt.Appendf(nil, "{\n  \"tiles\": %d,\n  \"worldHeight\": %.1f,\n  \"animations\": {\n%s\n  }\n}\n",
		tiles, 1.5*float64(tiles), strings.Join(lines, ",\n"))
}
