package project

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"path"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/internal/text"
	"spritekiln/pipeline/problem"
)

// MaxUnitBytes bounds a unit.json.
const MaxUnitBytes = maxTextFile

const (
	minShrink = 8
	maxShrink = 16_383
	maxFrames = 65_536
	// maxCells bounds a grid's columns, and its rows.
	maxCells = 4096
)

// ParseUnit reads the bytes of a unit.json. The unit is usable unless the problems have failed.
func ParseUnit(name string, data []byte) (asset.Unit, problem.List) {
	data, err := text.Decode(name, data)
	if err != nil {
		return asset.Unit{}, problem.From(err)
	}
	r := &unitReader{name: name, text: data}
	if len(bytes.TrimSpace(data)) == 0 {
		r.report(problem.Error, 0, "It is empty.", `Give each animation's grid, such as {"animations": {"walk": {"columns": 3, "rows": 4}}}.`)
		return asset.Unit{}, r.problems
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(data, new(json.RawMessage))); ok {
		if p, left := text.LeftByGit(name, data, keepOneSide); left {
			return asset.Unit{}, problem.List{p}
		}
		r.report(problem.Error, int(syntax.Offset)-1, "It is not valid JSON: "+syntax.Error()+".",
			"JSON takes straight double quotes, no comments, and no comma before a closing bracket.")
		return asset.Unit{}, r.problems
	}
	top := r.object("The file", member{raw: data})
	u := asset.Unit{Grids: map[string]format.Grid{}}
	u.Tiles = r.number(top, "tiles", 1, "a number above 0", func(n float64) bool { return n > 0 })
	u.ShrinkTo = r.shrink(top)
	u.Shrink = string(top["shrink"].raw) == "true"
	u.Animations = map[string]asset.Animation{}
	if animations, ok := r.require(top, "animations", 0); ok {
		members, taken := r.object("animations", animations), map[string]bool{}
		for _, written := range inOrder(members) {
			if len(r.problems) >= maxMistakes && r.problems.Failed() {
				break
			}
			key := norm.NFC.String(written)
			if taken[format.Fold(key)] {
				r.report(problem.Error, members[written].at,
					fmt.Sprintf("%q is given twice, apart from capitals or the Unicode form of an accent.", key), "Keep one of them.")
			}
			taken[format.Fold(key)] = true
			u.Grids[key], u.Animations[key] = r.animation(key, members[written])
		}
	}
	u.Data = r.carry(top, "tiles", "shrink", "animations")
	return u, r.problems.Sorted()
}

// member is a JSON value and where it starts in the file.
type member struct {
	raw json.RawMessage
	at  int
}

// inOrder returns the keys as the file has them.
func inOrder(members map[string]member) []string {
	return slices.SortedFunc(maps.Keys(members), func(a, b string) int { return members[a].at - members[b].at })
}

type unitReader struct {
	name     string
	text     []byte
	problems problem.List
}

func (r *unitReader) report(severity problem.Severity, at int, fault, fix string) {
	if len(r.problems) < maxMistakes || severity == problem.Error && !r.problems.Failed() {
		r.problems = append(r.problems, problem.Problem{Kind: problem.BadUnit, Severity: severity, Path: r.name, Line: text.Line(r.text, at), Text: fault, Fix: fix})
	}
}

// object splits a value, which is known to be valid JSON, into its members.
func (r *unitReader) object(what string, m member) map[string]member {
	decoder := json.NewDecoder(bytes.NewReader(m.raw))
	if open, _ := decoder.Token(); open != json.Delim('{') {
		r.report(problem.Error, m.at, what+" is not an object.", "Expected keys and values in {braces}.")
		return nil
	}
	members := map[string]member{}
	for decoder.More() {
		token, _ := decoder.Token()
		key, _ := token.(string)
		var raw json.RawMessage
		_ = decoder.Decode(&raw)
		value := member{raw, m.at + int(decoder.InputOffset()) - len(raw)}
		if _, repeated := members[key]; repeated {
			r.report(problem.Error, value.at, fmt.Sprintf("%q is given twice.", key), "Keep one of them.")
		}
		members[key] = value
	}
	return members
}

func (r *unitReader) require(members map[string]member, key string, at int) (member, bool) {
	m, ok := members[key]
	if !ok && members != nil {
		fix := fmt.Sprintf("Add %q.", key)
		for _, other := range slices.Sorted(maps.Keys(members)) {
			if text.Nearest(other, []string{key}) != "" {
				at, fix = members[other].at, fmt.Sprintf("Did you mean %q where it says %q?", key, other)
			}
		}
		r.report(problem.Error, at, fmt.Sprintf("%q is missing.", key), fix)
	}
	return m, ok
}

func (r *unitReader) number(members map[string]member, key string, absent float64, expected string, ok func(float64) bool) float64 {
	m, given := members[key]
	if !given {
		return absent
	}
	n, err := strconv.ParseFloat(string(m.raw), 64)
	if err != nil || !ok(n) {
		r.report(problem.Error, m.at, fmt.Sprintf("%q cannot be %.40s.", key, bytes.Join(bytes.Fields(m.raw), []byte(" "))), "Expected "+expected+", without quotes.")
		return absent
	}
	return n
}

func (r *unitReader) count(members map[string]member, key string, absent, low, high int) int {
	return int(r.number(members, key, float64(absent), fmt.Sprintf("a whole number from %d to %d", low, high), whole(low, high)))
}

func whole(low, high int) func(float64) bool {
	return func(n float64) bool { return n == math.Trunc(n) && n >= float64(low) && n <= float64(high) }
}

func (r *unitReader) shrink(top map[string]member) *int {
	switch string(top["shrink"].raw) {
	case "", "true":
		return nil
	case "false":
		return new(0)
	}
	return new(int(r.number(top, "shrink", 0, fmt.Sprintf("true, false, or a whole number from %d to %d", minShrink, maxShrink), whole(minShrink, maxShrink))))
}

func (r *unitReader) animation(name string, m member) (format.Grid, asset.Animation) {
	members := r.object(strconv.Quote(name), m)
	_, hasColumns := r.require(members, "columns", m.at)
	_, hasRows := r.require(members, "rows", m.at)
	before := len(r.problems)
	grid := format.Grid{Columns: r.count(members, "columns", 1, 1, maxCells), Rows: r.count(members, "rows", 1, 1, maxCells)}
	if cells := grid.Columns * grid.Rows; hasColumns && hasRows && len(r.problems) == before {
		grid.Frames = r.count(members, "frames", cells, 1, min(cells, maxFrames))
		if grid.Frames > maxFrames {
			r.report(problem.Error, m.at, fmt.Sprintf("%q has more than %d frames.", name, maxFrames), "Check its columns and rows.")
		}
	}
	fps := r.number(members, "fps", asset.DefaultFPS, "a number above 0", func(n float64) bool { return n > 0 })
	return grid, asset.Animation{FPS: fps, Data: r.carry(members, "columns", "rows", "frames", "fps")}
}

// carry returns the members that are not known. One that looks like a slip for
// a known key that is absent gets a warning, as a default would hide it.
func (r *unitReader) carry(members map[string]member, known ...string) map[string]json.RawMessage {
	absent := slices.DeleteFunc(slices.Clone(known), func(key string) bool {
		return members[key].raw != nil || key == "columns" || key == "rows" || key == "animations"
	})
	var carried map[string]json.RawMessage
	for _, key := range inOrder(members) {
		if slices.Contains(known, key) {
			continue
		}
		m := members[key]
		_, err := strconv.ParseFloat(string(m.raw), 64)
		if near := nearestOrSwapped(key, absent); near != "" && (err == nil || string(m.raw) == "false") {
			r.report(problem.Warning, m.at, fmt.Sprintf("%q is passed on to the game, but not read.", key), fmt.Sprintf("Did you mean %q?", near))
		}
		if carried == nil {
			carried = map[string]json.RawMessage{}
		}
		carried[key] = compact(m.raw)
	}
	return carried
}

// compact drops the spacing, which does not survive the lock.
func compact(raw json.RawMessage) json.RawMessage {
	var out bytes.Buffer
	_ = json.Compact(&out, raw) // It is known to be valid.
	return out.Bytes()
}

// nearestOrSwapped also knows "fsp" for "fps", which is two edits in three letters.
func nearestOrSwapped(key string, names []string) string {
	for _, name := range names {
		if slices.Equal(slices.Sorted(slices.Values([]byte(key))), slices.Sorted(slices.Values([]byte(name)))) {
			return name
		}
	}
	return text.Nearest(key, names)
}

// BakedSheet reads a baked sheet's path as [<unit>_]<animation>[_<direction>][_<angle>].
// The longest animation name that fits wins, so "walk_fast" is not a
// direction of "walk".
func BakedSheet(u *asset.Unit, file string) (asset.Baked, bool) {
	if path.Dir(file) != asset.UnitFolder(file) {
		return asset.Baked{}, false
	}
	name := format.Stem(path.Base(file))
	if sheet, ok := listedSheet(u, name); ok {
		return sheet, true
	}
	return listedSheet(u, withoutUnit(name, path.Base(path.Dir(file))))
}

func listedSheet(u *asset.Unit, stem string) (asset.Baked, bool) {
	parts := strings.Split(stem, "_")
	for n := len(parts); n >= max(1, len(parts)-2); n-- {
		name, known := animationCalled(u, strings.Join(parts[:n], "_"))
		if !known || slices.Contains(parts[n:], "") {
			continue
		}
		sheet := asset.Baked{Animation: name, Grid: u.Grids[name]}
		switch rest := parts[n:]; {
		case len(rest) == 2:
			sheet.Direction, sheet.Angle = format.Lower(rest[0]), format.Lower(rest[1])
		case len(rest) == 1 && isAngle(rest[0]):
			sheet.Angle = rest[0]
		case len(rest) == 1:
			sheet.Direction = format.Lower(rest[0])
		}
		return sheet, true
	}
	return asset.Baked{}, false
}

func animationCalled(u *asset.Unit, name string) (string, bool) {
	if _, ok := u.Grids[name]; ok {
		return name, true
	}
	for _, key := range slices.Sorted(maps.Keys(u.Grids)) {
		if strings.EqualFold(key, name) {
			return key, true
		}
	}
	return "", false
}
