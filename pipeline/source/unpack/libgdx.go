package unpack

import (
	"cmp"
	"fmt"
	"image"
	"strconv"
	"strings"
)

// gdxEntry is a line that names a page or a region, and the "key: value" lines below it.
type gdxEntry struct {
	name   string
	isPage bool
	fields map[string]string
	// err is the first field that could not be read.
	err error
}

func gdxEntries(text string) []*gdxEntry {
	var entries []*gdxEntry
	afterBlank := true
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		key, value, isField := strings.Cut(line, ":")
		switch {
		case line == "":
			afterBlank = true
		case !isField || afterBlank && len(entries) > 0:
			entries = append(entries, &gdxEntry{name: line, isPage: afterBlank, fields: map[string]string{}})
			afterBlank = false
		case len(entries) > 0:
			entries[len(entries)-1].fields[strings.TrimSpace(key)] = strings.TrimSpace(value)
		}
	}
	return entries
}

// read sets the numbers that a field holds, and reports whether the entry has it.
func (e *gdxEntry) read(key string, into ...*int) bool {
	field, ok := e.fields[key]
	if !ok {
		return false
	}
	values := strings.Split(field, ",")
	for i, to := range into {
		n, err := strconv.Atoi(strings.TrimSpace(values[i%len(values)]))
		if err != nil || len(values) != len(into) {
			e.err = cmp.Or(e.err, fmt.Errorf("%q has an unreadable %s", e.name, key))
		}
		*to = pixels(float64(n))
	}
	return true
}

// parseGDX returns no pages for text that is no atlas.
func parseGDX(text string) (pages []page, err error) {
	isAtlas := false
	for _, e := range gdxEntries(text) {
		if e.isPage {
			// Nothing in the file says whether Spine packed it by outline.
			p := page{file: e.name, premultiplied: e.fields["pma"] == "true", polygons: true}
			e.read("size", &p.size.X, &p.size.Y)
			pages = append(pages, p)
		} else {
			p := &pages[len(pages)-1]
			p.regions = append(p.regions, e.region())
			isAtlas = isAtlas || e.fields["xy"] != "" || e.fields["bounds"] != ""
		}
		err = cmp.Or(err, e.err)
	}
	if !isAtlas {
		return nil, nil
	}
	return pages, err
}

func (e *gdxEntry) region() region {
	var r region
	// The offset is from the bottom left.
	var kept, offset image.Point
	e.read("xy", &r.at.X, &r.at.Y)
	e.read("size", &kept.X, &kept.Y)
	e.read("bounds", &r.at.X, &r.at.Y, &kept.X, &kept.Y)
	e.read("offset", &offset.X, &offset.Y)
	e.read("orig", &r.whole.X, &r.whole.Y)
	e.read("offsets", &offset.X, &offset.Y, &r.whole.X, &r.whole.Y)
	r.whole = cmp.Or(r.whole, kept)
	r.trimmed = rectAt(image.Pt(offset.X, r.whole.Y-offset.Y-kept.Y), kept)
	switch e.fields["rotate"] {
	case "true":
		r.degrees = 90
	case "false":
	default:
		e.read("rotate", &r.degrees)
	}
	var left, right, top, bottom int
	if e.read("split", &left, &right, &top, &bottom) {
		r.Borders = &[4]int{left, top, right, bottom}
	}
	r.Name = spriteName(e.name)
	var index int
	if e.read("index", &index) && index >= 0 {
		r.Name += "_" + strconv.Itoa(index)
	}
	return r
}
