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
	"spritekiln/pipeline/problem"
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

// sheetName matches the identity of an atlas sheet.
var sheetName = regexp.MustCompile(`^atlases/[^/]+-[^/]+-\d+\.png$`)

// namesSheet reports whether an atlas sheet could have the path p.
func (s Settings) namesSheet(p string) bool {
	p = Identity(p)
	return sheetName.MatchString(p) && slices.ContainsFunc(s.Pack.Categories, func(category string) bool {
		return strings.HasPrefix(p, "atlases/"+format.Fold(category)+"-")
	})
}

// Reserved reports whether a top folder is Spritekiln's own, and holds no art.
func Reserved(name string) bool {
	return slices.Contains([]string{DistDir, DefaultTarget, CacheDir, BaseDir, TrashDir}, strings.ToLower(name))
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

// deviceName reports whether Windows takes a name for a device, whatever its extension.
func deviceName(name string) bool {
	stem, _, _ := strings.Cut(name, ".")
	stem = strings.ToLower(strings.TrimRight(stem, " "))
	switch stem {
	case "con", "prn", "aux", "nul", "conin$", "conout$":
		return true
	}
	isPort := strings.HasPrefix(stem, "com") || strings.HasPrefix(stem, "lpt")
	return isPort && utf8.RuneCountInString(stem) == 4 && strings.ContainsAny(stem[3:], "123456789¹²³")
}

// NameFault says why a path cannot be published, or is empty.
func NameFault(p string) (fault string) {
	switch {
	case !utf8.ValidString(p):
		fault = "its name is not valid Unicode"
	case !format.SafePath(p):
		fault = "its path holds a colon, a backslash, a control character or a blank name, which not every system can store"
	case slices.ContainsFunc(strings.Split(p, "/"), deviceName):
		fault = "its path holds a name that Windows keeps for a device, such as aux, con or nul"
	case len(path.Base(p)) > maxNameBytes:
		fault = fmt.Sprintf("its name is longer than %d bytes", maxNameBytes)
	case len(p) > maxPathBytes:
		fault = fmt.Sprintf("its path is longer than %d bytes", maxPathBytes)
	case len(format.GroupOf(p)) > maxGroupBytes:
		fault = fmt.Sprintf("the names of its first two folders are longer than %d bytes together", maxGroupBytes)
	}
	return fault
}

// CheckName says what is wrong with a new name for a file or a folder, if anything.
func CheckName(name string) error {
	switch {
	case strings.TrimSpace(name) == "":
		return problem.Problem{Text: "Type a name."}
	case !format.SafePath(name) || strings.ContainsAny(name, `/*?"<>|`):
		return problem.Problem{Text: `A name cannot hold any of / \ : * ? " < > |`}
	case Junk(name) || strings.HasSuffix(name, "."):
		return problem.Problem{Text: "That is the name of something hidden or temporary."}
	case strings.TrimSpace(name) != name:
		return problem.Problem{Text: "A name cannot start or end with a space."}
	case NameFault(name) != "":
		return problem.Problem{Text: "It could not be published: " + NameFault(name) + "."}
	}
	return nil
}
