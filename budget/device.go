package budget

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"spritekiln/budget/size"
)

const (
	ceilingPerGB   = 150 * size.MB
	lowestCeiling  = 400 * size.MB
	highestCeiling = 1100 * size.MB
	// unreportedGB stands in for Safari and Firefox, which keep their memory to themselves.
	unreportedGB = 4
)

// Device is something that a match is played on.
type Device struct {
	Name string `json:"name"`
	// Ceiling is the most memory that pictures may take.
	Ceiling size.DecodedBytes `json:"ceiling"`
	// GPU is the format that it draws, or EitherGPU. Without one it holds w × h × 4, as a 2D canvas does.
	GPU size.GPUFormat `json:"gpu,omitempty"`
}

// Ceiling returns the ceiling of a device that reports gb of memory. Zero
// means that it reports nothing.
func Ceiling(gb float64) size.DecodedBytes {
	if gb == 0 {
		gb = unreportedGB
	}
	return size.DecodedBytes(math.Round(min(max(gb*ceilingPerGB, lowestCeiling), highestCeiling)))
}

// Reporting returns the device that reports gb of memory, or nothing if gb is zero.
func Reporting(gb float64) Device {
	if gb == 0 {
		return Device{"Safari or Firefox", Ceiling(0), EitherGPU}
	}
	return Device{fmt.Sprintf("%g GB device", gb), Ceiling(gb), EitherGPU}
}

// Limited returns a phone or desktop with a ceiling of its own, in MB.
func Limited(name string, mb float64) Device {
	return Device{name, size.DecodedBytes(math.Round(mb * size.MB)), EitherGPU}
}

// Devices returns the presets and then a project's own devices. One that has
// the name of an earlier one takes its place.
func Devices(own ...Device) []Device {
	devices := []Device{
		{"2 GB phone", Ceiling(2), size.ASTC},
		{"4 GB phone", Ceiling(4), size.ASTC},
		Reporting(0),
		{"8 GB phone or desktop", Ceiling(8), EitherGPU},
	}
	for _, d := range own {
		if i := slices.IndexFunc(devices, func(e Device) bool { return strings.EqualFold(e.Name, d.Name) }); i >= 0 {
			devices[i] = d
		} else {
			devices = append(devices, d)
		}
	}
	return devices
}

// PreloadLimit returns the 80% of the ceiling that a preload may fill. The
// rest is room for what loads on first sight.
func (d Device) PreloadLimit() size.DecodedBytes { return d.Ceiling * 4 / 5 }

// CeilingText returns the ceiling in MB and unrounded, as it was typed.
func (d Device) CeilingText() string {
	fraction := strings.TrimRight(fmt.Sprintf(".%06d", int64(d.Ceiling%size.MB)), ".0")
	return size.Count(d.Ceiling/size.MB) + fraction + " MB"
}

// PreloadText says why a preload does not fill the ceiling.
func (d Device) PreloadText() string {
	return fmt.Sprintf("Only 80%% of the %s ceiling, %s, can be preloaded, to leave room for what loads during play, such as attacks.",
		d.CeilingText(), d.PreloadLimit())
}
