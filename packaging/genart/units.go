package main

import (
	"fmt"
	"image"
	"math"
)

var (
	factions   = []string{"north", "south"}
	directions = []string{"s", "se", "e", "ne", "n", "nw", "w", "sw"}
	angles     = []int{30, 45, 60}
)

// animation's frames lie in two columns. Its swing is how far the limbs move.
type animation struct {
	name   string
	frames int
	swing  float64
}

var animations = []animation{{"idle", 2, 0.05}, {"walk", 4, 0.5}}

const unitJSON = `{"animations": {"idle": {"columns": 2, "rows": 1}, "walk": {"columns": 2, "rows": 2}}}`

// units lists the files of baked units, with a sheet for each animation, direction and angle.
func units(count, frameSide int) (files []file) {
	for unit := range count {
		folder := fmt.Sprintf("animations/%s/unit%d/", factions[unit%len(factions)], unit)
		files = append(files, file{folder + "unit.json", func() ([]byte, error) { return []byte(unitJSON), nil }})
		for _, a := range animations {
			for turn, direction := range directions {
				for _, angle := range angles {
					view := camera{turn: float64(turn) * math.Pi / 4, pitch: float64(angle) * math.Pi / 180}
					path := fmt.Sprintf("%s%s_%s_%d.png", folder, a.name, direction, angle)
					files = append(files, picture(path, func() *image.NRGBA { return a.sheet(unit, view, frameSide) }))
				}
			}
		}
	}
	return files
}

func (a animation) sheet(unit int, view camera, side int) *image.NRGBA {
	sheet := image.NewNRGBA(image.Rect(0, 0, 2*side, a.frames/2*side))
	for i := range a.frames {
		stride := a.swing * math.Cos(2*math.Pi*(float64(i)+0.3)/float64(a.frames))
		cell := image.Rect(0, 0, side, side).Add(image.Pt(i%2*side, i/2*side))
		view.render(sheet, cell, figure(unit, stride))
	}
	return sheet
}
