package lock

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/internal/parallel"
	"spritekiln/pipeline/internal/text"
	"spritekiln/pipeline/problem"
)

const (
	restore     = "Restore it from git, or delete it and publish again."
	takeOneSide = "Take one side whole (git checkout --theirs " + File + "), then build again: your art and your removals are laid over it."
)

// document is a file that has been split into its members.
type document struct {
	name    string
	data    []byte
	version int
	members []member
}

// member is a key and the span of its value.
type member struct {
	key        string
	start, end int
}

// Parse reads a lock or a record of any version, in any layout, from the file
// called name. It refuses a newer format, and any line that is malformed or whose
// path leaves the project.
func Parse(name string, data []byte) (Contents, error) {
	data, err := text.Decode(name, data)
	if err != nil {
		return Contents{}, err
	}
	d := &document{name: name, data: data}
	err = d.split()
	if err != nil {
		return Contents{}, d.damaged(err)
	}
	switch {
	case d.version > version:
		return Contents{}, format.TooNew(name, d.version, version)
	case d.version < 1:
		return Contents{}, d.fault(0, "It is not a Spritekiln lock: it has no format version.", restore)
	case d.version == 1:
		return d.migrate()
	}
	lines, err := decode(d, func(key string) checked {
		if strings.HasPrefix(key, picturePrefix) {
			return new(pictureLine)
		}
		return new(pathLine)
	})
	c := Empty()
	for key, line := range lines {
		c.add(key, line)
	}
	return c, err
}

func (d *document) split() error {
	decoder := jsontext.NewDecoder(bytes.NewBuffer(d.data), jsontext.AllowDuplicateNames(true))
	open, err := decoder.ReadToken()
	if err != nil || open.Kind() != '{' {
		return err
	}
	for decoder.PeekKind() == '"' {
		token, err := decoder.ReadToken()
		if err != nil {
			return err
		}
		key := token.String()
		value, err := decoder.ReadValue()
		if err != nil {
			return err
		}
		if key == "version" {
			d.version, _ = strconv.Atoi(string(value)) // Anything but a number is no version.
			continue
		}
		end := int(decoder.InputOffset())
		d.members = append(d.members, member{key, end - len(value), end})
	}
	_, err = decoder.ReadToken()
	if err == nil && len(bytes.TrimSpace(d.data[decoder.InputOffset():])) > 0 {
		return &jsontext.SyntacticError{ByteOffset: decoder.InputOffset(), Err: errors.New("there is more after its last bracket")}
	}
	return err
}

func (d *document) fault(at int, fault, fix string) problem.Problem {
	p := problem.Refusal(d.name, fault, fix)
	p.Line = text.Line(d.data, at)
	return p
}

func (d *document) damaged(err error) problem.Problem {
	if p, left := text.LeftByGit(d.name, d.data, takeOneSide); left {
		return p
	}
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return d.fault(int(syntax.ByteOffset), fmt.Sprintf("It is damaged: %v.", syntax.Err), restore)
	}
	return d.fault(0, "It is damaged: it is empty.", restore)
}

// checked is a line that can say what is wrong with it.
type checked interface{ check(key string) error }

// decode reads the members on every core, since that is a large part of a build
// in which nothing changed.
func decode[Line checked](d *document, blank func(key string) Line) (map[string]Line, error) {
	decoded := make([]Line, len(d.members))
	err := parallel.Each(context.Background(), len(d.members), func(i int) error {
		m := d.members[i]
		decoded[i] = blank(m.key)
		if err := json.Unmarshal(d.data[m.start:m.end], decoded[i]); err != nil {
			return d.fault(m.start, fmt.Sprintf("The entry for %q is damaged: %v.", m.key, err), restore)
		}
		if err := decoded[i].check(m.key); err != nil {
			return d.fault(m.start, fmt.Sprintf("The entry for %q %v.", m.key, err), restore)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	lines := make(map[string]Line, len(decoded))
	for i, m := range d.members {
		if other, repeated := lines[m.key]; repeated && !reflect.DeepEqual(other, decoded[i]) {
			return nil, d.fault(m.start, fmt.Sprintf("It has two different entries for %q.", m.key), takeOneSide)
		}
		lines[m.key] = decoded[i]
	}
	return lines, nil
}

func (c Contents) add(key string, line checked) {
	switch line := line.(type) {
	case *pictureLine:
		c.Catalog.Edit(line.Group).Pictures[strings.TrimPrefix(key, picturePrefix)] = asset.Picture(*line)
	case *pathLine:
		if line.Version != "" {
			c.Catalog.Edit(cmp.Or(line.Group, format.GroupOf(key))).Sources[key] = line.Source
		}
		if line.Removal.ID != "" {
			c.Removals[key] = line.Removal
		}
		if len(line.Shared) > 0 {
			c.Shared[key] = line.Shared
		}
		if !line.Past.IsZero() {
			c.Past[key] = line.Past
		}
	}
}
