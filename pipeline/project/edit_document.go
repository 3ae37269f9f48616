package project

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

// set gives a key its value, in whichever way the file already writes its table.
func (d *document) set(name, value string) {
	tableName, key := split(name)
	table := d.find(tableName)
	// These are the keys that make the table by naming it before a dot.
	dotted := slices.DeleteFunc(d.below(tableName), func(s span) bool { return s.kind == unstable.Table || len(s.owner) > len(tableName) })
	outer := d.around(tableName)
	switch {
	case d.find(name).found():
		d.replace(name, value)
	case table.kind == unstable.InlineTable:
		d.addNested(table, key+" = "+value)
	case table.found() || tableName == "":
		if d.uncomment(table, key) {
			d.replace(name, value)
		} else {
			keysEnd, _ := d.section(table)
			d.addLine(keysEnd, key+" = "+value)
		}
	case len(dotted) > 0:
		d.addBeside(dotted[len(dotted)-1], name, value)
	case outer.kind == unstable.InlineTable:
		d.addNested(outer, strings.TrimPrefix(name, outer.name+".")+" = "+value)
	default:
		d.addTable(len(d.text), "["+tableName+"]", key+" = "+value)
	}
}

// around returns the nearest table that holds a name and is written out, if there is one.
func (d *document) around(name string) span {
	for name != "" {
		name, _ = split(name)
		if outer := d.find(name); outer.found() {
			return outer
		}
	}
	return span{}
}

// addBeside adds a dotted key to the table that its sibling is written in.
func (d *document) addBeside(sibling span, name, value string) {
	if sibling.owner != "" {
		name = strings.TrimPrefix(name, sibling.owner+".")
	}
	if sibling.nested {
		d.addNested(d.find(sibling.owner), name+" = "+value)
	} else {
		d.addLine(sibling.end, name+" = "+value)
	}
}

func (d *document) replace(name, value string) {
	s := d.find(name)
	items, isList := itemsOf(value)
	if !isList || s.kind != unstable.Array || !strings.Contains(d.text[s.value:s.end], "\n") {
		d.splice(s.value, s.end, value)
		return
	}
	// A list on several lines may hold comments, so the items that stay are not touched.
	kept := 0
	for range d.children(name) {
		old := d.find(join(name, strconv.Itoa(kept)))
		if kept < len(items) && strings.Trim(items[kept], `"`) == strings.TrimSuffix(old.data, ".0") {
			kept++
		} else {
			d.cut(old)
		}
	}
	for _, item := range items[kept:] {
		d.addNested(d.find(name), item)
	}
}

var commentedHeader = regexp.MustCompile(`(?m)^[ \t]*#[ \t]*\[\[?[\w.]+\]\]?[ \t\r]*$`)

// uncomment takes the # off a line such as "# tight = false" under a header.
func (d *document) uncomment(header span, key string) bool {
	_, end := d.section(header)
	section := d.text[header.end:end]
	if next := commentedHeader.FindStringIndex(section); next != nil {
		section = section[:next[0]]
	}
	commented := regexp.MustCompile(`(?m)^[ \t]*(#[ \t]*)(` + regexp.QuoteMeta(key) + `[ \t]*=[^\r\n]*)`)
	for _, m := range commented.FindAllStringSubmatchIndex(section, -1) {
		at := header.end + m[2]
		inValue := slices.ContainsFunc(d.spans, func(s span) bool { return s.start < at && at < s.end })
		if !inValue && toml.Unmarshal([]byte(section[m[4]:m[5]]), new(map[string]any)) == nil {
			d.splice(at, header.end+m[3], "")
			return true
		}
	}
	return false
}

// addLine puts a line below the one that holds after, or at the very top for 0.
func (d *document) addLine(after int, line string) {
	if after == 0 {
		d.splice(0, 0, line+d.newline)
		return
	}
	end := d.lineEnd(after)
	d.splice(end, end, d.newline+d.indent(after)+line)
}

// addTable puts a header and its keys at the end of a line, after a blank one.
func (d *document) addTable(at int, lines ...string) {
	table := strings.Join(lines, d.newline)
	switch before := d.text[:at]; {
	case before == "" || strings.HasSuffix(before, "\n"+d.newline):
		table += d.newline
	case strings.HasSuffix(before, "\n"):
		table = d.newline + table + d.newline
	default:
		table = d.newline + d.newline + table
	}
	d.splice(at, at, table)
}

// addEntry adds a table to the end of a list of tables.
func (d *document) addEntry(name string, pairs ...string) {
	if list := d.find(name); list.kind == unstable.Array {
		d.addNested(list, "{ "+strings.Join(pairs, ", ")+" }")
		return
	}
	at := len(d.text)
	if entries := d.children(name); len(entries) > 0 {
		keysEnd, _ := d.section(entries[len(entries)-1])
		at = d.lineEnd(keysEnd)
	}
	d.addTable(at, append([]string{"[[" + name + "]]"}, pairs...)...)
}

// addNested adds the last thing between braces or brackets: on a line of its
// own if the closing one has a line of its own.
func (d *document) addNested(parent span, item string) {
	siblings := d.items(parent)
	closing := parent.end - 1
	line := d.lineStart(closing)
	alone := strings.TrimSpace(d.text[line:closing]) == ""
	switch {
	case len(siblings) == 0 && alone:
		d.splice(line, line, d.text[line:closing]+"  "+item+","+d.newline)
	case len(siblings) == 0:
		d.splice(closing, closing, item)
	case alone:
		last := siblings[len(siblings)-1]
		d.splice(line, line, d.indent(last.start)+item+","+d.newline)
		if d.commaAfter(last) < 0 {
			d.splice(last.end, last.end, ",")
		}
	default:
		end := siblings[len(siblings)-1].end
		d.splice(end, end, ", "+item)
	}
}

var upToComma = regexp.MustCompile(`^(?:\s|#.*\n)*,`)

// commaAfter returns the offset of the comma that follows a nested span, or -1.
func (d *document) commaAfter(s span) int {
	if gap := upToComma.FindString(d.text[s.end:]); gap != "" {
		return s.end + len(gap) - 1
	}
	return -1
}

// remove takes out a key, or a table with its keys. Comments stay.
func (d *document) remove(name string) {
	if d.find(name).kind != unstable.Array {
		for _, inner := range d.below(name) {
			d.remove(inner.name)
		}
	}
	if s := d.find(name); s.found() {
		d.cut(s)
	}
}

// cut takes out a span with its comma, and its line if nothing else is on it.
func (d *document) cut(s span) {
	rest := d.text[s.end:]
	comments := d.commentsIn(s)
	if comma := d.commaAfter(s); s.nested && comma >= 0 {
		rest = d.text[s.end:comma] + d.text[comma+1:]
	} else if before := strings.TrimRight(d.text[:s.start], " \t"); s.nested && comments == "" && strings.HasSuffix(before, ",") {
		// It is the last on a line of several, so the comma before it goes.
		d.splice(len(before)-1, s.end, "")
		return
	}
	rest = comments + strings.TrimLeft(rest, " \t")
	start := s.start
	line := d.lineStart(s.start)
	if strings.TrimSpace(d.text[line:start]) == "" && (rest == "" || rest[0] == '\r' || rest[0] == '\n') {
		start = line
		rest = strings.TrimPrefix(strings.TrimPrefix(rest, "\r"), "\n")
		if s.kind == unstable.Table && strings.HasSuffix(d.text[:start], "\n"+d.newline) {
			start -= len(d.newline)
		}
	}
	d.splice(start, len(d.text), rest)
}

// commentsIn returns the comments between the items of a list, a line each.
func (d *document) commentsIn(s span) (comments string) {
	if s.kind != unstable.Array && s.kind != unstable.InlineTable {
		return ""
	}
	gaps := []int{s.value + 1}
	for _, item := range d.items(s) {
		gaps = append(gaps, item.end)
	}
	for _, at := range gaps {
		for line := range strings.Lines(d.text[at:d.skipFiller(at)]) {
			if _, comment, ok := strings.Cut(line, "#"); ok {
				comments += "#" + comment
			}
		}
	}
	return comments
}
