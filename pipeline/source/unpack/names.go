package unpack

import (
	"cmp"
	"io/fs"
	"path"
	"regexp"
	"strings"
)

var (
	pictureExtension = regexp.MustCompile(`(?i)(\.(png|jpe?g|webp|gif|bmp|tiff?|tga|avif|ps[db]|kra|ora|ase|aseprite|svg))+$`)
	// Windows allows neither these characters nor these names.
	forbidden = regexp.MustCompile(`[<>:"|?*\pC]`)
	device    = regexp.MustCompile(`(?i)^(con|prn|aux|nul|com\d|lpt\d)(\.|$)`)
)

// spriteName makes a name a path that stays inside its folder, on any system.
func spriteName(name string) string {
	name = pictureExtension.ReplaceAllString(strings.TrimSpace(name), "")
	var parts []string
	for part := range strings.SplitSeq(strings.ReplaceAll(name, `\`, "/"), "/") {
		part = strings.Trim(forbidden.ReplaceAllString(part, "_"), ". ")
		if part != "" {
			parts = append(parts, device.ReplaceAllString(part, "${1}_$2"))
		}
	}
	return cmp.Or(path.Join(parts...), "sprite")
}

// pageFile returns where a page is, from the atlas's folder. Some packers write
// a path on the artist's own disk, or none, for a picture beside the atlas.
func pageFile(stated, atlas string) string {
	local := func(p string) bool { return fs.ValidPath(p) && p != "." && !strings.Contains(p, ":") }
	file := path.Clean(strings.ReplaceAll(stated, `\`, "/"))
	if !local(file) {
		file = path.Base(file)
	}
	if local(file) {
		return file
	}
	beside := path.Base(atlas)
	return strings.TrimSuffix(beside, path.Ext(beside)) + ".png"
}
