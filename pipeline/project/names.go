package project

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"spritekiln/pipeline/format"
)

// UnitFile is the name of the file that describes a unit's baked sheets.
const UnitFile = "unit.json"

// A file's name gains a hash, and its path a prefix. These leave room for both
// within a file system's 255 bytes and a bucket's 1,024.
const (
	maxNameBytes = 220
	maxPathBytes = 800
	// maxGroupBytes is for a group, which names its sheets and its index.
	maxGroupBytes = 200
)

var (
	imageTypes = []string{".png", ".jpg", ".jpeg", ".webp", ".bmp", ".tif", ".tiff", ".gif", ".apng"}
	mediaTypes = []string{".glb", ".ktx2", ".ogg", ".mp3", ".m4a", ".wav", ".woff2"}
	// workingTypes hold a picture that has to be exported first.
	workingTypes = []string{
		".psd", ".psb", ".kra", ".aseprite", ".ase", ".xcf", ".clip", ".procreate", ".afphoto", ".pdn",
		".svg", ".tga", ".exr", ".dds", ".avif", ".heic", ".jxl",
	}
	junkNames = []string{
		"thumbs.db", "ehthumbs.db", "desktop.ini", "$recycle.bin", "system volume information",
		"__macosx", "icon\r", "lost+found", "@eadir", "#recycle", "node_modules",
	}
)

// sheetName matches the identity of an atlas sheet.
var sheetName = regexp.MustCompile(`^atlases/[^/]+-[^/]+-\d+\.png$`)

// namesSheet reports whether an atlas sheet could have the path p.
func (s Settings) namesSheet(p string) bool {
	p = Identity(p)
	return sheetName.MatchString(p) && slices.ContainsFunc(s.Pack.Categories, func(category string) bool {
		return strings.HasPrefix(p, "atlases/"+format.Fold(category)+"-")
	})
}

func extension(name string) string { return strings.ToLower(path.Ext(name)) }

// IsImage reports whether a file's name marks it as source art.
func IsImage(name string) bool { return slices.Contains(imageTypes, extension(name)) }

// Publishable reports whether a file of this name is ever published.
func Publishable(name string) bool {
	return IsImage(name) || slices.Contains(mediaTypes, extension(name)) || strings.EqualFold(path.Base(name), UnitFile)
}

// NeedsExport reports whether a file holds a picture in a form that is not
// read, such as a paint program's own.
func NeedsExport(name string) bool { return slices.Contains(workingTypes, extension(name)) }

// Junk reports whether a file or folder is a dotfile, the system's litter, or
// an editor's temporary copy.
func Junk(name string) bool {
	name = strings.ToLower(name)
	stem := format.Stem(name)
	return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "~") ||
		strings.HasSuffix(name, "~") || strings.HasSuffix(stem, "~") ||
		strings.HasSuffix(name, ".tmp") || strings.HasSuffix(stem, ".tmp") || strings.HasSuffix(stem, "-autosave") ||
		slices.Contains(junkNames, name)
}

// Reserved reports whether a top folder holds output, not art.
func Reserved(name string) bool {
	return strings.EqualFold(name, DistDir) || strings.EqualFold(name, DefaultTarget) || name == CacheDir
}

// Identity returns what two paths share when they cannot both be published:
// images that differ only by case or extension, or other files only by case.
// Paths must be in NFC.
func Identity(p string) string {
	if IsImage(p) {
		return format.Fold(format.Stem(p)) + ".png"
	}
	return format.Fold(p)
}

// printable keeps a name from acting on the terminal that it is shown in.
func printable(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return unicode.ReplacementChar
		}
		return r
	}, name)
}

// nameFault says why a path cannot be published, or is empty.
func nameFault(p string) (fault string) {
	switch {
	case !utf8.ValidString(p):
		fault = "its name is not valid Unicode"
	case !format.SafePath(p):
		fault = "its path holds a colon, a backslash, a control character or a blank name, which not every system can store"
	case len(path.Base(p)) > maxNameBytes:
		fault = fmt.Sprintf("its name is longer than %d bytes", maxNameBytes)
	case len(p) > maxPathBytes:
		fault = fmt.Sprintf("its path is longer than %d bytes", maxPathBytes)
	case len(format.GroupOf(p)) > maxGroupBytes:
		fault = fmt.Sprintf("the names of its first two folders are longer than %d bytes together", maxGroupBytes)
	}
	return fault
}
