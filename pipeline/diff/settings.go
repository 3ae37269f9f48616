package diff

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/project"
)

// Setting is one that differs. A value is empty where it is not set.
type Setting struct {
	// Key is dotted, as in "points.muzzle". Rule is the path of the rule that has it, if any.
	Rule   string `json:"rule,omitempty"`
	Key    string `json:"key"`
	Before string `json:"before"`
	After  string `json:"after"`
}

// ProjectSettings compares what shapes two releases. It leaves out the rules that fit none
// of their art, as a release does.
func ProjectSettings(before, after project.Settings, catalogs ...asset.Catalog) []Setting {
	var paths []string
	for _, c := range catalogs {
		paths = slices.AppendSeq(paths, maps.Keys(c.Versions()))
	}
	return Settings(string(before.Shared().Covering(paths).TOML()), string(after.Shared().Covering(paths).TOML()))
}

// Settings compares two sidecars, or two settings files, that have been checked. Those
// of rules come last, and the order of the rules does not count.
func Settings(before, after string) []Setting {
	if before == after {
		return nil
	}
	return valuesOf(before).changesTo(valuesOf(after))
}

func (v values) changesTo(is values) []Setting {
	all := maps.Clone(v)
	maps.Copy(all, is)
	var changed []Setting
	for name := range all {
		if v[name] != is[name] {
			changed = append(changed, Setting{name.rule, name.key, v[name], is[name]})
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

// unitValues has no grids, which a lock of version 1 lacks and which show in the sheets.
func unitValues(u *asset.Unit) values {
	tree := map[string]any{"tiles": u.Tiles}
	if u.ShrinkTo != nil {
		tree["shrink"] = *u.ShrinkTo
	} else if u.Shrink {
		tree["shrink"] = true
	}
	for key, data := range u.Data {
		tree[key] = string(data)
	}
	for name, a := range u.Animations {
		tree["animations."+name+".fps"] = a.FPS
		for key, data := range a.Data {
			tree["animations."+name+"."+key] = string(data)
		}
	}
	v := values{}
	v.add("", "", tree)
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
