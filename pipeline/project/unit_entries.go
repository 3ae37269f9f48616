package project

import (
	"encoding/json"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"spritekiln/pipeline/internal/text"
)

// UnitEntries edits the list of animations in a unit.json, and keeps the rest of its text.
type UnitEntries struct {
	original []byte
	text     string
}

// EntriesOf starts from the bytes of a unit.json, or given nil from an empty one.
func EntriesOf(name string, data []byte) (*UnitEntries, error) {
	if data == nil {
		data = []byte("{\"animations\": {}}\n")
	}
	if _, problems := ParseUnit(name, data); problems.Failed() {
		return nil, problems
	}
	plain, err := text.Decode(name, data)
	return &UnitEntries{data, string(plain)}, err
}

// Bytes returns the file, in the encoding that it had.
func (e *UnitEntries) Bytes() ([]byte, error) {
	return encodingOf(e.original).NewEncoder().Bytes([]byte(e.text))
}

// unitEntry is where one animation is written: its key, and then its value up to end.
type unitEntry struct {
	name                 string
	key, keyEnd, at, end int
}

// list returns the entries in order, and the offset just inside the brace that opens them.
func (e *UnitEntries) list() (entries []unitEntry, open int) {
	r := &unitReader{}
	animations := r.object("", member{raw: []byte(e.text)})["animations"]
	members := r.object("", animations)
	last := animations.at + 1
	for _, name := range inOrder(members) {
		m := members[name]
		key, keyEnd := last+strings.Index(e.text[last:], `"`), strings.LastIndex(e.text[:m.at], `"`)+1
		last = m.at + len(m.raw)
		entries = append(entries, unitEntry{norm.NFC.String(name), key, keyEnd, m.at, last})
	}
	return entries, animations.at + 1
}

func entryCalled(entries []unitEntry, name string) int {
	return slices.IndexFunc(entries, func(e unitEntry) bool { return strings.EqualFold(e.name, name) })
}

// Get returns an animation's value as it is written, or "" if it is not listed.
func (e *UnitEntries) Get(name string) string {
	entries, _ := e.list()
	if i := entryCalled(entries, name); i >= 0 {
		return e.text[entries[i].at:entries[i].end]
	}
	return ""
}

// Rename gives an animation another name, where it stands.
func (e *UnitEntries) Rename(from, to string) {
	entries, _ := e.list()
	if i := entryCalled(entries, from); i >= 0 {
		e.text = e.text[:entries[i].key] + quoted(to) + e.text[entries[i].keyEnd:]
	}
}

// Add lists an animation last, spaced as the one before it.
func (e *UnitEntries) Add(name, value string) {
	entries, at := e.list()
	written := quoted(name) + ": " + value
	if len(entries) > 0 {
		last := entries[len(entries)-1]
		before := e.text[:last.key]
		at = last.end
		written = "," + before[len(strings.TrimRight(before, " \t\r\n")):] + written
	}
	e.text = e.text[:at] + written + e.text[at:]
}

// Remove takes an animation off the list.
func (e *UnitEntries) Remove(name string) {
	entries, open := e.list()
	switch i := entryCalled(entries, name); {
	case i > 0:
		e.text = e.text[:entries[i-1].end] + e.text[entries[i].end:]
	case i == 0 && len(entries) > 1:
		e.text = e.text[:entries[0].key] + e.text[entries[1].key:]
	case i == 0:
		e.text = e.text[:open] + e.text[entries[0].end:]
	}
}

func quoted(name string) string {
	written, _ := json.Marshal(name) // Text always has a JSON form.
	return string(written)
}
