package diff

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// Setting is one that differs. A value is empty where it is not set.
type Setting struct {
	// Key is dotted, as in "points.muzzle". Rule is the path of the rule that has it, if any.
	Rule, Key     string
	Before, After string
}

// Settings compares two sidecars, or two settings files, that have been checked. Those
// of rules come last, and the order of the rules does not count.
func Settings(before, after string) []Setting {
	was, is := valuesOf(before), valuesOf(after)
	all := maps.Clone(was)
	maps.Copy(all, is)
	var changed []Setting
	for name := range all {
		if was[name] != is[name] {
			changed = append(changed, Setting{name.rule, name.key, was[name], is[name]})
		}
	}
	slices.SortFunc(changed, func(a, b Setting) int {
		return cmp.Or(strings.Compare(a.Rule, b.Rule), strings.Compare(a.Key, b.Key))
	})
	return changed
}

type settingName struct{ rule, key string }

type values map[settingName]string

func valuesOf(text string) values {
	var tree map[string]any
	_ = toml.Unmarshal([]byte(text), &tree) // Whoever stored it has parsed it.
	v := values{}
	rules, _ := tree["rules"].([]any)
	delete(tree, "rules")
	v.add("", "", tree)
	for _, rule := range rules {
		table, _ := rule.(map[string]any)
		path, _ := table["path"].(string)
		delete(table, "path")
		v.add(path, "", table)
	}
	return v
}

func (v values) add(rule, prefix string, table map[string]any) {
	for key, value := range table {
		if inner, ok := value.(map[string]any); ok {
			v.add(rule, prefix+key+".", inner)
		} else {
			v[settingName{rule, prefix + key}] = spell(value)
		}
	}
}

func spell(value any) string {
	list, ok := value.([]any)
	if !ok {
		return fmt.Sprint(value)
	}
	words := make([]string, len(list))
	for i, item := range list {
		words[i] = spell(item)
	}
	return strings.Join(words, ", ")
}
