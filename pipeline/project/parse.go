package project

import (
	"errors"
	"fmt"
	"reflect"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"spritekiln/budget/size"
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/internal/text"
	"spritekiln/pipeline/problem"
)

const (
	// maxSettings holds thousands of rules. TOML's parser takes time by the
	// square of the count of keys.
	maxSettings = size.MB / 4
	// longestKey is past any setting's full name.
	longestKey     = 100
	keysElsewhere  = "Keys never go in this file. Take them out, and set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY or enter them in the window."
	forwardSlashes = "Write a path with forward slashes, or put it in 'single quotes'."
)

// ParseSettings reads the bytes of a spritekiln.toml. Its error carries every
// mistake, each with its line and what was expected.
func ParseSettings(data []byte) (Settings, error) {
	if bytes := size.FileBytes(len(data)); bytes > maxSettings {
		return Settings{}, problem.TooLarge(SettingsFile, bytes, maxSettings)
	}
	data, err := text.Decode(SettingsFile, data)
	if err != nil {
		return Settings{}, err
	}
	var tree map[string]any
	if err := toml.Unmarshal(data, &tree); err != nil {
		return Settings{}, syntaxProblem(SettingsFile, data, err)
	}
	if version, ok := tree["version"].(int64); ok && version > settingsVersion {
		return Settings{}, format.TooNew(SettingsFile, int(version), settingsVersion)
	}
	c := &settingsChecker{file: SettingsFile, data: data}
	c.table("", tree, reflect.TypeFor[Settings]())
	settings := Defaults()
	if len(c.problems) == 0 {
		if err := toml.Unmarshal(data, &settings); err != nil {
			return Settings{}, syntaxProblem(SettingsFile, data, err)
		}
		c.values(&settings)
	}
	if len(c.problems) > 0 {
		return Settings{}, c.mistakes()
	}
	return settings, nil
}

func syntaxProblem(file string, data []byte, err error) problem.Problem {
	if p, left := text.LeftByGit(file, data, keepOneSide); left {
		return p
	}
	p := problem.Problem{
		Severity: problem.Error, Path: file,
		Text: "It is not valid TOML: " + strings.TrimPrefix(err.Error(), "toml: ") + ".",
		Fix:  `Write each setting once, as name = value. A value looks like "text" in straight quotes, 0.5, true or [1, 2].`,
	}
	if at, ok := errors.AsType[*toml.DecodeError](err); ok {
		p.Line, _ = at.Position()
		lines := strings.Split(string(data), "\n")
		switch line := lines[min(max(p.Line, 1), len(lines))-1]; {
		case strings.ContainsAny(line, "“”„‘’"):
			p.Text = "It is not valid TOML: the line has curly quotes."
			p.Fix = `Type straight "quotes" in their place.`
		case strings.ContainsAny(line, "\u00a0\u202f\u200b\u3000\ufeff"):
			p.Text = "It is not valid TOML: the line has a special space, as from a web page."
			p.Fix = "Type the line again."
		case strings.Contains(line, `\`):
			p.Fix = forwardSlashes
		}
	}
	return p
}

// keyLines maps each key, such as "pack.sheet_size" or "rules.0.path", to its line.
func keyLines(data []byte) map[string]int {
	lines := map[string]int{}
	counts := map[string]int{}
	table := ""
	line := 1
	counted := 0
	var parser unstable.Parser
	for parser.Reset(data); parser.NextExpression(); {
		node := parser.Expression()
		name := ""
		if node.Kind == unstable.KeyValue {
			name = table
		}
		for parts := node.Key(); parts.Next() && len(name) < longestKey; {
			at := int(parts.Node().Raw.Offset)
			line += text.Line(data[counted:], at-counted) - 1
			counted = at
			name = join(name, string(parts.Node().Data))
			if lines[name] == 0 {
				lines[name] = line
			}
		}
		if node.Kind == unstable.ArrayTable {
			counts[name]++
			name = join(name, fmt.Sprint(counts[name]-1))
			lines[name] = line
		}
		if node.Kind != unstable.KeyValue {
			table = name
		}
	}
	return lines
}

func join(table, key string) string {
	if table == "" {
		return key
	}
	return table + "." + key
}
