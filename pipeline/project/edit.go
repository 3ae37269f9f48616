package project

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/pelletier/go-toml/v2"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/unicode/norm"

	"spritekiln/pipeline/format"
	"spritekiln/pipeline/internal/atomicfile"
	"spritekiln/pipeline/internal/text"
)

// Change is one edit to the settings.
type Change struct {
	// List is "rules" or "devices" when Entry names one of them by its path or name.
	List  string `json:"list,omitempty"`
	Entry string `json:"entry,omitempty"`
	// Key is a setting such as "animations.tight", or a key of the entry.
	// Without one, the entry is removed.
	Key string `json:"key,omitempty"`
	// Value is nil to go back to the default.
	Value any `json:"value"`
}

const (
	ruleList   = "rules"
	deviceList = "devices"
)

// Set changes a setting such as "effort" or "animations.tight". A nil value
// goes back to the default.
func Set(key string, value any) Change { return Change{Key: key, Value: value} }

// literal makes each glob character stand for itself. A backslash cannot do
// that, as rules read it as a Windows path.
var literal = strings.NewReplacer("[", "[[]", "*", "[*]", "?", "[?]", "{", "[{]", "}", "[}]")

// SetRule changes a key of the rule for one file or folder, adding the rule if
// need be. The path is never read as a glob. A nil value takes the key out,
// and the rule with it if that was its last.
func SetRule(path, key string, value any) Change {
	if strings.ContainsAny(path, "*?[{") {
		path = literal.Replace(path)
	}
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

// String returns the change as a person would make it in the file.
func (c Change) String() string {
	table, key := split(c.Key)
	value, _ := render(c.Value) // Edit reports a value that has no TOML form.
	place := ""
	switch {
	case c.List != "":
		place = fmt.Sprintf("[[%s]] %s = %q, ", c.List, c.identity(), c.Entry)
	case table != "":
		place = "[" + table + "] "
	}
	if value == "" {
		return place + strings.TrimSpace(key+" removed")
	}
	return place + key + " = " + value
}

// editing keeps two edits in one process from losing one another.
var editing sync.Mutex

// Edit changes the spritekiln.toml in dir and keeps its comments, layout, line
// endings and encoding. It starts from the template if there is no file. Unless
// the result is valid, nothing is written.
func Edit(dir string, changes ...Change) error {
	editing.Lock()
	defer editing.Unlock()
	file := filepath.Join(dir, SettingsFile)
	if linked, err := filepath.EvalSymlinks(file); err == nil {
		file = linked
	}
	before, err := text.ReadFile(SettingsFile, file, maxTextFile)
	if errors.Is(err, fs.ErrNotExist) {
		before, err = settingsTemplate, nil
	}
	if err != nil {
		return err
	}
	after, _, err := edit(before, changes)
	if err != nil || bytes.Equal(before, after) {
		return err
	}
	return atomicfile.Write(file, after)
}

// With returns the settings as Edit would leave them, and touches no file.
func (s Settings) With(changes ...Change) (Settings, error) {
	data, err := toml.Marshal(s)
	if err != nil {
		return Settings{}, err
	}
	_, changed, err := edit(data, changes)
	return changed, err
}

func edit(data []byte, changes []Change) ([]byte, Settings, error) {
	plain, err := text.Decode(SettingsFile, data)
	if err != nil {
		return nil, Settings{}, err
	}
	if err := toml.Unmarshal(plain, new(map[string]any)); err != nil {
		return nil, Settings{}, syntaxProblem(plain, err)
	}
	d := newDocument(string(plain))
	for _, c := range changes {
		if err := c.apply(d); err != nil {
			return nil, Settings{}, err
		}
	}
	if data, err = encodingOf(data).NewEncoder().Bytes([]byte(d.text)); err != nil {
		return nil, Settings{}, err
	}
	settings, err := ParseSettings(data)
	return data, settings, err
}

func encodingOf(data []byte) encoding.Encoding {
	switch {
	case bytes.HasPrefix(data, []byte("\xef\xbb\xbf")):
		return unicode.UTF8BOM
	case bytes.HasPrefix(data, []byte("\xff\xfe")):
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	case bytes.HasPrefix(data, []byte("\xfe\xff")):
		return unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	}
	return encoding.Nop
}

func (c Change) apply(d *document) error {
	value, err := render(c.Value)
	switch {
	case err != nil:
		return fmt.Errorf("%s cannot be %v: %w", c.Key, c.Value, err)
	case c.List == "" && value == "":
		d.remove(c.Key)
	case c.List == "":
		d.set(c.Key, value)
	case value == "":
		c.takeOut(d)
	default:
		c.putIn(d, value)
	}
	return nil
}

// identity returns the key that tells the entries of the list apart.
func (c Change) identity() string {
	if c.List == deviceList {
		return "name"
	}
	return "path"
}

// means reports whether an entry, such as "rules.2", is the one to change.
func (c Change) means(d *document, entry string) bool {
	return plainName(d.find(join(entry, c.identity())).data) == plainName(c.Entry)
}

// plainName is a rule's path or a device's name, whichever way it was spelt.
func plainName(written string) string {
	path := strings.ReplaceAll(norm.NFC.String(written), `\`, "/")
	return format.Lower(strings.Trim(strings.TrimPrefix(path, "./"), "/"))
}

func (c Change) putIn(d *document, value string) {
	for _, entry := range slices.Backward(d.children(c.List)) {
		if c.means(d, entry.name) {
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
	d.addEntry(c.List, c.identity()+" = "+name, c.Key+" = "+value)
}

// overruledBy reports whether a later rule could undo the change, which then
// needs a rule of its own at the end.
func (c Change) overruledBy(d *document, entry string) bool {
	later := Rule{Path: plainName(d.find(join(entry, "path")).data)}
	return d.find(join(entry, c.Key)).found() && (strings.ContainsAny(later.Path, "*?[{") || later.Matches(c.Entry))
}

func (c Change) takeOut(d *document) {
	for _, entry := range slices.Backward(d.children(c.List)) {
		if !c.means(d, entry.name) {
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
