package format

import "math"

// Marks are the places on a picture, or on one frame, that a game can ask for.
type Marks struct {
	// Anchor is the pivot, as fractions of the untrimmed size.
	Anchor *[2]float64 `json:"anchor,omitempty"`
	// Points and Boxes are in untrimmed pixels from the top left, by name.
	Points map[string]Spot `json:"points,omitempty"`
	Boxes  map[string]Box  `json:"boxes,omitempty"`
}

// Spot is a position that need not be a whole pixel.
type Spot struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

// Box is a rectangle that need not be of whole pixels.
type Box struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
	W float64 `json:"w"`
	H float64 `json:"h"`
}

// Scaled returns the marks for a picture at a scale. A scale of 0 changes nothing.
func (m Marks) Scaled(scale float64) Marks {
	if scale == 0 {
		return m
	}
	at := func(n float64) float64 { return math.Round(n*scale*1000) / 1000 }
	m.Points = Convert(m.Points, func(p Spot) Spot { return Spot{at(p.X), at(p.Y)} })
	m.Boxes = Convert(m.Boxes, func(b Box) Box { return Box{at(b.X), at(b.Y), at(b.W), at(b.H)} })
	return m
}

// Convert returns named points or boxes in another form, or nil if there are none.
func Convert[From, To any](named map[string]From, convert func(From) To) map[string]To {
	if len(named) == 0 {
		return nil
	}
	converted := make(map[string]To, len(named))
	for name, value := range named {
		converted[name] = convert(value)
	}
	return converted
}
