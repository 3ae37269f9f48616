package project

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"spritekiln/pipeline/format"
)

// Change is one edit to the settings, or to a sidecar.
type Change struct {
	// File is set when the change is to that file's sidecar.
	File string `json:"file,omitempty"`
	// List is "rules", "devices" or "limits" when Entry names one of them by its path or name.
	List  string `json:"list,omitempty"`
	Entry string `json:"entry,omitempty"`
	// Key is a setting such as "animations.tight", or a key of the entry.
	// Without one, the entry is removed.
	Key string `json:"key,omitempty"`
	// Value is nil to go back to the default.
	Value any `json:"value"`

	// only is the one Rule or Device to change, and twins counts the equal ones before it.
	only  any
	twins int
}

const (
	ruleList   = "rules"
	deviceList = "devices"
	limitList  = "limits"
)

// Set changes a setting such as "effort" or "animations.tight". A nil value
// goes back to the default.
func Set(key string, value any) Change { return Change{Key: key, Value: value} }

// escapeGlob makes each glob character stand for itself. A backslash cannot do
// that, as rules read it as a Windows path.
var escapeGlob = strings.NewReplacer("[", "[[]", "*", "[*]", "?", "[?]", "{", "[{]", "}", "[}]")

// SetRule changes a key of the rule for one file or folder, adding the rule if
// need be. The path is never read as a glob. A nil value takes the key out,
// and the rule with it if that was its last.
func SetRule(path, key string, value any) Change {
	matchesAnywhere := key == "ignore" || strings.ContainsAny(path, globCharacters)
	if matchesAnywhere && !strings.Contains(path, "/") {
		path = "/" + path
	}
	path = escapeGlob.Replace(path)
	return Change{List: ruleList, Entry: path, Key: key, Value: value}
}

// SetDevice adds a device, or changes the one of that name.
func SetDevice(d Device) Change {
	if d.CeilingMB != 0 {
		return Change{List: deviceList, Entry: d.Name, Key: "ceiling_mb", Value: d.CeilingMB}
	}
	return Change{List: deviceList, Entry: d.Name, Key: "memory_gb", Value: d.MemoryGB}
}

// RemoveDevice removes the device of that name.
func RemoveDevice(name string) Change { return Change{List: deviceList, Entry: name} }

// DeleteRule removes the rule at an index of Rules, and no other of its path.
// It finds that rule even if the file has changed since it was read.
func (s Settings) DeleteRule(i int) Change {
	return Change{List: ruleList, Entry: s.Rules[i].Path, only: s.Rules[i], twins: len(indexesOf(s.Rules[:i], s.Rules[i]))}
}

// DeleteDevice is DeleteRule for Devices.
func (s Settings) DeleteDevice(i int) Change {
	return Change{List: deviceList, Entry: s.Devices[i].Name, only: s.Devices[i], twins: len(indexesOf(s.Devices[:i], s.Devices[i]))}
}

func indexesOf[T any](entries []T, wanted any) []int {
	var indexes []int
	for i, entry := range entries {
		if reflect.DeepEqual(entry, wanted) {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

func (c Change) changeOne(d *document, value string) error {
	s, err := ParseSettings([]byte(d.text))
	if err != nil {
		return err
	}
	indexes := append(indexesOf(s.Rules, c.only), indexesOf(s.Devices, c.only)...)
	if c.twins >= len(indexes) {
		return changedElsewhere(SettingsFile)
	}
	if entry := join(c.List, strconv.Itoa(indexes[c.twins])); c.Key == "" {
		d.remove(entry)
	} else {
		d.set(join(entry, c.Key), value)
	}
	return nil
}

// String returns the change as a person would make it in the file.
func (c Change) String() string {
	table, key := split(c.Key)
	value, _ := render(c.Value) // Edit reports a value that has no TOML form.
	place := ""
	switch {
	case c.File != "":
		place, key = SidecarPath(c.File)+": ", c.Key
	case c.List == ruleList && c.Key == "path":
		return fmt.Sprintf("[[rules]] path = %q becomes %s", c.Entry, value)
	case c.List != "":
		place = fmt.Sprintf("[[%s]] %s = %q, ", c.List, c.nameKey(), c.Entry)
	case table != "":
		place = "[" + table + "] "
	}
	if value == "" {
		return place + strings.TrimSpace(key+" removed")
	}
	return place + key + " = " + value
}

func (c Change) apply(d *document) error {
	if named, ok := strings.CutPrefix(c.Key, "targets."); ok {
		name, _, _ := strings.Cut(named, ".")
		if err := CheckTargetName(name); err != nil {
			return err
		}
	}
	value, err := render(c.Value)
	switch {
	case c.only != nil:
		return c.changeOne(d, value)
	case err != nil:
		return fmt.Errorf("%s cannot be %v: %w", c.Key, c.Value, err)
	case c.List == "" && value == "":
		d.remove(c.Key)
	case c.List == "":
		d.set(c.Key, value)
	case value == "":
		c.removeKey(d)
	default:
		c.setKey(d, value)
	}
	return nil
}

// nameKey returns the key that tells the entries of the list apart.
func (c Change) nameKey() string {
	if c.List == ruleList {
		return "path"
	}
	return "name"
}

// selects reports whether an entry, such as "rules.2", is the one to change.
func (c Change) selects(d *document, entry string) bool {
	return plainName(d.find(join(entry, c.nameKey())).data) == plainName(c.Entry)
}

// plainName is a rule's path or a device's name, whichever way it was spelled.
func plainName(written string) string {
	return format.Lower(cleanRulePath(written))
}

func (c Change) setKey(d *document, value string) {
	for _, entry := range slices.Backward(d.children(c.List)) {
		if c.selects(d, entry.name) {
			d.set(join(entry.name, c.Key), value)
			if c.List == deviceList {
				d.remove(join(entry.name, map[string]string{"ceiling_mb": "memory_gb", "memory_gb": "ceiling_mb"}[c.Key]))
			}
			return
		}
		if c.List == ruleList && c.overruledBy(d, entry.name) {
			break
		}
	}
	name, _ := render(c.Entry) // Text always has a TOML form.
	d.addEntry(c.List, c.nameKey()+" = "+name, c.Key+" = "+value)
}

// overruledBy reports whether a later rule could undo the change, which then
// needs a rule of its own at the end.
func (c Change) overruledBy(d *document, entry string) bool {
	later := plainName(d.find(join(entry, "path")).data)
	// A glob or a name that is tried at any depth may share only some files with the change.
	mayOverlap := c.Key == "ignore" || strings.ContainsAny(later+c.Entry, globCharacters)
	covers := newPattern(later).covers(format.Fold(strings.Trim(c.Entry, "/"))+"/") || Rule{Path: later}.Matches(c.Entry)
	return d.find(join(entry, c.Key)).found() && (mayOverlap || covers)
}

func (c Change) removeKey(d *document) {
	for _, entry := range slices.Backward(d.children(c.List)) {
		if !c.selects(d, entry.name) {
			continue
		}
		d.remove(join(entry.name, c.Key))
		if c.Key == "" || len(d.children(entry.name)) == 1 {
			d.remove(entry.name)
		}
	}
}

// render returns a value as TOML, or "" for nil. JSON spells text, numbers and
// booleans as TOML does, and as the template does.
func render(value any) (string, error) {
	if g, ok := value.(Grid); ok {
		return fmt.Sprintf("{columns = %d, rows = %d, frames = %d}", g.Columns, g.Rows, g.Frames), nil
	}
	var buffer bytes.Buffer
	encoder := json.NewEncoder(&buffer)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil || buffer.String() == "null\n" {
		return "", err
	}
	written := strings.ReplaceAll(strings.TrimSpace(buffer.String()), "\x7f", `\u007f`)
	if items, isList := itemsOf(written); isList {
		written = "[" + strings.Join(items, ", ") + "]"
	}
	return written, nil
}

// itemsOf splits a rendered list.
func itemsOf(value string) (items []string, isList bool) {
	var raw []json.RawMessage
	isList = json.Unmarshal([]byte(value), &raw) == nil
	for _, item := range raw {
		items = append(items, string(item))
	}
	return items, isList
}

// split is the inverse of join.
func split(name string) (table, key string) {
	dot := strings.LastIndex(name, ".")
	return name[:max(dot, 0)], name[dot+1:]
}
