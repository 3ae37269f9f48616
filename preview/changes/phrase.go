package changes

import (
	"fmt"
	"strings"
	"unicode"
)

// phrase is our words with users' names among them. The two stay apart until a format is
// written, so that no name is ever read as markup.
type phrase []span

type span struct {
	Text   string
	IsName bool
}

// name is text that a user wrote.
type name string

// say fills each %s of some words with a name, a phrase or anything else as it prints.
func say(words string, fill ...any) (p phrase) {
	for i, part := range strings.Split(words, "%s") {
		if i > 0 {
			switch value := fill[i-1].(type) {
			case name:
				p = append(p, span{oneLine(string(value)), true})
			case phrase:
				p = append(p, value...)
			default:
				p = append(p, span{Text: fmt.Sprint(value)})
			}
		}
		if part != "" {
			p = append(p, span{Text: part})
		}
	}
	return p
}

// oneLine replaces whatever could start a line, give an order to a terminal, or turn the
// text after it round.
func oneLine(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp, unicode.Bidi_Control) {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

// join counts the parts that come after the most that it may hold.
func join(parts []phrase, between string, most int) (p phrase) {
	for i, part := range parts {
		if i > 0 {
			p = append(p, span{Text: between})
		}
		if i == most {
			return append(p, say("and %s more", len(parts)-most)...)
		}
		p = append(p, part...)
	}
	return p
}

func names(all []string, between string, most int) phrase {
	parts := make([]phrase, len(all))
	for i, one := range all {
		parts[i] = say("%s", name(one))
	}
	return join(parts, between, most)
}

// write spells the names in some way, and leaves our own words as they are.
func (p phrase) write(spell func(string) string) string {
	var out strings.Builder
	for _, s := range p {
		if s.IsName {
			s.Text = spell(s.Text)
		}
		out.WriteString(s.Text)
	}
	return out.String()
}

func (p phrase) String() string { return p.write(func(text string) string { return text }) }

// Short returns the text without its middle, if it is too long to read.
func (s span) Short() string {
	const end = 120
	runes := []rune(s.Text)
	if len(runes) <= 2*end {
		return s.Text
	}
	return string(runes[:end]) + "…" + string(runes[len(runes)-end:])
}
