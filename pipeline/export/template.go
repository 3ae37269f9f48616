package export

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"text/template"
	"text/template/parse"

	"spritekiln/budget/size"
	"spritekiln/pipeline/internal/text"
	"spritekiln/pipeline/problem"
)

// These stop a template that would never end.
const (
	maxTemplate size.FileBytes = size.MB
	// maxOutput, maxTurns and maxFiles are for one bundle.
	maxOutput size.FileBytes = 32 * size.MB
	maxTurns                 = 5_000_000
	maxFiles                 = 100_000
	// maxTotal is for the whole export.
	maxTotal size.FileBytes = 256 * size.MB
)

// userTemplate is a text/template that is run once for each bundle.
type userTemplate struct {
	path, extension string
	parsed          *template.Template
	// turnLines holds the line of each loop and template, by the mark that it writes at each turn.
	turnLines map[*byte]int

	out    *output
	bundle *Bundle
	// file is the path that text is for.
	file           string
	text           bytes.Buffer
	turns, files   int
	line           int
	written, total size.FileBytes
}

// readTemplate takes the extension of the files to write from the template's name: .lua for atlas.lua.tmpl.
func readTemplate(path string) (Format, error) {
	name := strings.TrimSuffix(filepath.Base(path), ".tmpl")
	t := &userTemplate{path: path, extension: filepath.Ext(name), turnLines: map[*byte]int{}}
	if t.extension == "" {
		t.extension = ".txt"
	}
	source, err := text.ReadFile(path, path, maxTemplate)
	if errors.Is(err, fs.ErrNotExist) {
		return Format{}, problem.Refusal(path, "There is no template of that name.", "Check the path.")
	}
	if err == nil {
		source, err = text.Decode(path, source)
	}
	if err != nil {
		return Format{}, err
	}
	t.parsed, err = template.New("").Option("missingkey=error").Funcs(t.functions()).Parse(string(source))
	if err != nil {
		return Format{}, t.fault(err)
	}
	for _, defined := range t.parsed.Templates() {
		if defined.Tree != nil {
			t.countTurns(defined.Root, source)
		}
	}
	return Format{Name: "template-" + strings.ReplaceAll(safePath(name), ".", "-"), write: t.write}, nil
}

// countTurns has a list, and each loop in it, write a mark whenever it starts. A template
// cannot be stopped but by its writer, and a loop may write nothing.
func (t *userTemplate) countTurns(list *parse.ListNode, source []byte) {
	t.countLoops(list, source)
	mark := &parse.TextNode{NodeType: parse.NodeText, Pos: list.Pos, Text: []byte{0}}
	t.turnLines[&mark.Text[0]] = text.Line(source, int(list.Pos))
	list.Nodes = append([]parse.Node{mark}, list.Nodes...)
}

func (t *userTemplate) countLoops(list *parse.ListNode, source []byte) {
	if list == nil {
		return
	}
	for _, node := range list.Nodes {
		switch n := node.(type) {
		case *parse.RangeNode:
			t.countTurns(n.List, source)
			t.countLoops(n.ElseList, source)
		case *parse.IfNode:
			t.countLoops(n.List, source)
			t.countLoops(n.ElseList, source)
		case *parse.WithNode:
			t.countLoops(n.List, source)
			t.countLoops(n.ElseList, source)
		}
	}
}

func (t *userTemplate) write(o *output, bundles []*Bundle) error {
	t.out, t.total = o, 0
	for _, b := range bundles {
		t.bundle, t.file = b, safePath(b.Stem+t.extension)
		t.turns, t.files, t.written = 0, 0, 0
		err := t.parsed.Execute(t, b)
		if o.ctx.Err() != nil {
			return o.ctx.Err()
		}
		if err != nil {
			return t.fault(err)
		}
		t.endFile()
	}
	return nil
}

// Write takes the template's output.
func (t *userTemplate) Write(p []byte) (int, error) {
	if len(p) == 1 && t.turnLines[&p[0]] > 0 {
		t.line = t.turnLines[&p[0]]
		t.turns++
		if t.turns > maxTurns {
			return 0, fmt.Errorf("it has looped over %s times for %s", size.Count(maxTurns), t.bundle.Name)
		}
		return 1, t.out.ctx.Err()
	}
	t.written += size.FileBytes(len(p))
	t.total += size.FileBytes(len(p))
	if t.written > maxOutput || t.total > maxTotal {
		return 0, fmt.Errorf("it has written over %s for %s, or %s in all", maxOutput, t.bundle.Name, maxTotal)
	}
	return t.text.Write(p)
}

// endFile keeps the file that was being written, unless it is blank.
func (t *userTemplate) endFile() {
	if len(bytes.TrimSpace(t.text.Bytes())) > 0 {
		t.out.add(t.file, t.text.String())
	}
	t.text.Reset()
}

// startFile sends what follows to another file.
func (t *userTemplate) startFile(parts ...string) (string, error) {
	t.endFile()
	t.file = safePath(strings.Join(parts, ""))
	t.files++
	if t.files > maxFiles {
		return "", fmt.Errorf("it has started over %s files", size.Count(maxFiles))
	}
	return "", nil
}

var templateFault = regexp.MustCompile(`(?s)^template: :(\d+)(?::\d+)?: (?:executing ".*?" )?(.*)$`)

func (t *userTemplate) fault(err error) problem.Problem {
	line, cause := t.line, err.Error()
	if m := templateFault.FindStringSubmatch(cause); m != nil {
		line, _ = strconv.Atoi(m[1]) // They are digits.
		cause = m[2]
	}
	p := problem.Refusal(t.path, "The template fails: "+cause+".", "Mend that line. docs/export.md lists what a template can use.")
	p.Line = line
	return p
}
