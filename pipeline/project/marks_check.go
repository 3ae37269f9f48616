package project

import (
	"fmt"
	"math"
	"reflect"
	"regexp"
	"slices"
	"strconv"

	"spritekiln/pipeline/problem"
)

// farthest bounds a point or a box, which may lie outside its picture.
const farthest = 100_000

var markName = regexp.MustCompile(`^[A-Za-z][\w-]{0,39}$`)

// CheckMarkName says what is wrong with a name for a point or a box, if anything.
func CheckMarkName(name string) error {
	if markName.MatchString(name) {
		return nil
	}
	return badMarkName(name)
}

func badMarkName(name string) problem.Problem {
	return problem.Refusal("", fmt.Sprintf("%.60q cannot name a point or a box.", name),
		"Start with a letter, and use up to 40 of the letters a to z, digits, - and _.")
}

// places checks the names and types in points or boxes, whose values have some shape.
func (c *settingsChecker) places(name string, value any, shape reflect.Type) {
	expected := "[x, y] in pixels, such as muzzle = [30, 12]"
	if shape.Len() == 4 {
		expected = "[x, y, width, height] in pixels, such as hit = [8, 4, 16, 28]"
	}
	named, ok := value.(map[string]any)
	c.expect(ok, name, value, "a table in {braces} of "+expected)
	for key, place := range named {
		if markName.MatchString(key) {
			c.expect(fits(place, shape), join(name, key), place, expected)
		} else {
			c.report(join(name, key), badMarkName(key).Text, badMarkName(key).Fix)
		}
	}
}

// frames checks the tables of single frames.
func (c *settingsChecker) frames(name string, value any) {
	const fix = "Head each frame's table with its number from 1, such as [frames.3]. A count of frames goes in grid."
	tables, ok := value.(map[string]any)
	if !ok {
		c.report(name, "frames holds a table for each frame.", fix)
	}
	for key, item := range tables {
		table, isTable := item.(map[string]any)
		n, _ := strconv.Atoi(key) // Anything else is 0, and is refused.
		if !isTable || n < 1 || n > maxFrames || strconv.Itoa(n) != key {
			c.report(join(name, key), fmt.Sprintf("%.60q is not a frame's table.", key), fix)
			continue
		}
		c.table(join(name, key), table, reflect.TypeFor[Marks]())
	}
}

// marks checks the ranges of marks whose types are right.
func (c *settingsChecker) marks(key string, m Marks) {
	tooFar := func(n float64) bool { return math.Abs(n) > farthest }
	if a := m.Anchor; a != nil {
		c.expect(min(a[0], a[1]) >= -1 && max(a[0], a[1]) <= 2, key+"anchor", []any{a[0], a[1]},
			"fractions of the sprite's size from -1 to 2, such as [0.5, 1] for the middle of its foot")
	}
	for name, p := range m.Points {
		c.expect(!slices.ContainsFunc(p[:], tooFar), key+"points."+name, []any{p[0], p[1]}, "a place within 100,000 pixels of the picture's corner")
	}
	for name, b := range m.Boxes {
		c.expect(!slices.ContainsFunc(b[:], tooFar) && min(b[2], b[3]) > 0, key+"boxes."+name, []any{b[0], b[1], b[2], b[3]},
			"a width and a height above 0, and no number beyond 100,000")
	}
}
