package project

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"
)

// document is valid TOML text, and where each thing in it is written.
type document struct {
	text    string
	newline string
	spans   []span // in the order of the text
}

// span is a table's header, a key with its value, or an item of a list.
type span struct {
	// name is like "pack", "pack.sheet_size", "rules.0" or "rules.0.path".
	name string
	// owner is the table or list that it is written in. A dotted key skips some of its parents.
	owner string
	// kind is that of the value, or Table for a header of either sort.
	kind unstable.Kind
	// start and end bound the whole. The value begins at value.
	start, value, end int
	// nested means inside braces or brackets, where commas divide things.
	nested bool
	// data is a string's or a number's content.
	data string
}

func (s span) found() bool { return s.name != "" }

func newDocument(text string) *document {
	d := &document{newline: "\n"}
	if strings.Contains(text, "\r\n") {
		d.newline = "\r\n"
	}
	d.splice(0, 0, text)
	return d
}

// splice replaces part of the text, and finds the spans again.
func (d *document) splice(start, end int, with string) {
	d.text = d.text[:start] + with + d.text[end:]
	d.spans = nil
	table := ""
	counts := map[string]int{}
	var parser unstable.Parser
	for parser.Reset([]byte(d.text)); parser.NextExpression(); {
		node := parser.Expression()
		if node.Kind == unstable.KeyValue {
			d.readPair(table, node, false)
			continue
		}
		name, from, to := keyOf(node)
		table = name
		if node.Kind == unstable.ArrayTable {
			table = join(name, strconv.Itoa(counts[name]))
			counts[name]++
		}
		from = len(strings.TrimRight(strings.TrimRight(d.text[:from], " \t"), "["))
		to = len(d.text) - len(strings.TrimLeft(strings.TrimLeft(d.text[to:], " \t"), "]"))
		d.spans = append(d.spans, span{name: table, kind: unstable.Table, start: from, value: to, end: to})
	}
}

func keyOf(node *unstable.Node) (name string, start, end int) {
	for parts := node.Key(); parts.Next(); {
		part := parts.Node()
		if end == 0 {
			start = int(part.Raw.Offset)
		}
		name = join(name, string(part.Data))
		end = int(part.Raw.Offset + part.Raw.Length)
	}
	return name, start, end
}

// filler is what may stand between one value and the next, or a closing bracket.
var filler = regexp.MustCompile(`^(?:[\s,]|#.*)*`)

func (d *document) skipFiller(at int) int { return at + len(filler.FindString(d.text[at:])) }

func (d *document) readPair(table string, pair *unstable.Node, nested bool) (end int) {
	key, start, keyEnd := keyOf(pair)
	value := len(d.text) - len(strings.TrimLeft(d.text[keyEnd:], " \t="))
	return d.readValue(span{name: join(table, key), owner: table, start: start, value: value, nested: nested}, pair.Value())
}

func (d *document) readValue(s span, node *unstable.Node) (end int) {
	s.kind = node.Kind
	s.data = string(node.Data)
	at := len(d.spans)
	d.spans = append(d.spans, s)
	end = int(node.Raw.Offset + node.Raw.Length)
	if node.Kind == unstable.Array || node.Kind == unstable.InlineTable {
		end = d.skipFiller(s.value + 1)
		for i, items := 0, node.Children(); items.Next(); i++ {
			if node.Kind == unstable.InlineTable {
				end = d.readPair(s.name, items.Node(), true)
			} else {
				end = d.readValue(span{name: join(s.name, strconv.Itoa(i)), owner: s.name, start: end, value: end, nested: true}, items.Node())
			}
			end = d.skipFiller(end)
		}
		end++
	}
	d.spans[at].end = end
	return end
}

// find returns the span of that name, or one that is not found.
func (d *document) find(name string) span {
	if i := slices.IndexFunc(d.spans, func(s span) bool { return s.name == name }); i >= 0 {
		return d.spans[i]
	}
	return span{}
}

// children returns the keys of a table or the items of a list.
func (d *document) children(name string) []span {
	var children []span
	for _, s := range d.spans {
		if parent, _ := split(s.name); parent == name {
			children = append(children, s)
		}
	}
	return children
}

// below returns all that a table holds, at any depth.
func (d *document) below(name string) []span {
	return slices.DeleteFunc(slices.Clone(d.spans), func(s span) bool { return !strings.HasPrefix(s.name, name+".") })
}

// items returns what is written directly between a span's braces or brackets.
func (d *document) items(parent span) []span {
	return slices.DeleteFunc(d.below(parent.name), func(s span) bool { return s.owner != parent.name })
}

// section returns where the keys under a header end, and where the next header
// starts. The zero header stands for the top of the file.
func (d *document) section(header span) (keysEnd, end int) {
	keysEnd = header.end
	for _, s := range d.spans {
		switch {
		case s.start < header.end:
		case s.kind == unstable.Table:
			return keysEnd, s.start
		default:
			keysEnd = max(keysEnd, s.end)
		}
	}
	return keysEnd, len(d.text)
}

func (d *document) lineStart(at int) int { return strings.LastIndex(d.text[:at], "\n") + 1 }

// lineEnd returns the offset of the line's ending, or of the end of the text.
func (d *document) lineEnd(at int) int {
	if i := strings.IndexAny(d.text[at:], "\r\n"); i >= 0 {
		return at + i
	}
	return len(d.text)
}

// indent returns the blanks that start the line.
func (d *document) indent(at int) string {
	line := d.text[d.lineStart(at):]
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}
