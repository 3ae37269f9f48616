package project

import (
	"path"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/text/unicode/norm"

	"spritekiln/pipeline/format"
)

const globCharacters = "*?[{"

// cleanRulePath returns a rule's path in its one spelling. A slash at the start
// stays only on a bare name, where it means the top of the project.
func cleanRulePath(written string) string {
	p := strings.ReplaceAll(norm.NFC.String(written), `\`, "/")
	anchored := strings.HasPrefix(p, "/") || strings.HasPrefix(p, "./")
	name := strings.Trim(strings.TrimPrefix(p, "./"), "/")
	if name == "" {
		return ""
	}
	if anchored && !strings.Contains(name, "/") {
		name = "/" + name
	}
	if strings.HasSuffix(p, "/") {
		name += "/"
	}
	return name
}

// pattern is a rule's path, ready to be tried on folded project paths. The path
// of a folder ends with a slash.
type pattern struct {
	text string
	// bare means that no slash ties it to the top of the project.
	bare        bool
	foldersOnly bool
	glob        bool
	// required is text that every match holds, which is quick to look for.
	required string
}

func newPattern(rulePath string) pattern {
	text, foldersOnly := strings.CutSuffix(slotAsGlob(format.Fold(rulePath)), "/")
	p := pattern{text: strings.TrimPrefix(text, "/"), bare: !strings.Contains(text, "/"), foldersOnly: foldersOnly}
	p.glob = strings.ContainsAny(text, globCharacters)
	p.required = p.text
	if p.glob {
		p.required = longestLiteral(p.text)
	}
	return p
}

func longestLiteral(glob string) string {
	if i := strings.IndexAny(glob, "[{"); i >= 0 {
		glob = glob[:i]
	}
	longest := ""
	for part := range strings.FieldsFuncSeq(glob, func(r rune) bool { return r == '*' || r == '?' }) {
		// The slashes beside ** may match nothing.
		part = strings.Trim(part, "/")
		if len(part) > len(longest) {
			longest = part
		}
	}
	return longest
}

// covers reports whether the pattern fits a file, its sprite name or a folder above it.
func (p pattern) covers(file string) bool {
	return p.coversFile(file) || !p.foldersOnly && p.fits(format.Stem(file), false)
}

// coversFile is covers without the sprite name, so that "hero" is not hero.psd.
func (p pattern) coversFile(file string) bool {
	if p.foldersOnly {
		return strings.Contains(file, "/") && p.fits(path.Dir(file), true)
	}
	return p.fits(strings.TrimSuffix(file, "/"), true)
}

// coversAtAnyDepth is covers, with a bare name tried in every folder.
func (p pattern) coversAtAnyDepth(file string) bool {
	for !p.covers(file) {
		_, rest, nested := strings.Cut(file, "/")
		// A bare glob has been tried at every depth already.
		if !nested || !p.bare || !strings.Contains(rest, p.text) {
			return false
		}
		file = rest
	}
	return true
}

// fits reports whether the pattern is name or, with orAbove, a folder above it.
func (p pattern) fits(name string, orAbove bool) bool {
	if p.text == wholeProject {
		return orAbove
	}
	if rest, ok := strings.CutPrefix(name, p.text); ok && (rest == "" || orAbove && rest[0] == '/') {
		return true
	}
	if !p.glob {
		return false
	}
	glob := p.text
	if p.bare {
		glob = "**/" + glob
	}
	if orAbove {
		glob += "{,/**}"
	}
	matched, _ := doublestar.Match(glob, name) // A bad glob has had its chance as a plain name.
	return matched
}
