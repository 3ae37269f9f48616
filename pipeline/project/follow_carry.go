package project

import (
	"fmt"
	"maps"
	"path"
	"reflect"
	"slices"
	"strings"

	"spritekiln/pipeline/format"
)

// placingKeys choose a file's group. Those of a folder that a file leaves stay behind.
var placingKeys = []string{"pack", "category", "faction"}

// carried is one key's value, and the new paths of the files and folders that would lose it.
type carried struct {
	key            string
	value          any
	files, folders []string
}

// givingRules returns the rules, after one that says what the blend folder does. A mask that
// leaves that folder would otherwise be trimmed, and lose the colours under its clear pixels.
func (s Settings) givingRules() []parsedRule {
	blend := Rule{Path: "/" + Blend + "/", Data: new(true)}
	return append([]parsedRule{{&blend, newPattern(blend.Path)}}, s.ruleSet().rules...)
}

// carry writes what moved files would lose between two states of the same rules.
func (f *follower) carry(before, after []parsedRule) (changes []Change, keys []string) {
	lost := map[string]*carried{}
	for from, to := range f.Files {
		if to == "" {
			continue
		}
		had, has := givers(before, from), givers(after, to)
		for key, was := range had {
			is := has[key]
			stillCovers := after[was.rule].Path == before[was.rule].Path && after[was.rule].gives(key, format.Fold(to))
			if stillCovers || is.rule == was.rule && is.value != nil || reflect.DeepEqual(is.value, was.value) || !concerns(key, to) {
				continue
			}
			folder, follows := f.owner(before[was.rule], key, from)
			if !follows {
				continue
			}
			id := fmt.Sprint(key, "=", was.value)
			if lost[id] == nil {
				lost[id] = &carried{key: key, value: was.value}
			}
			if folder == "" {
				lost[id].files = append(lost[id].files, to)
			} else {
				lost[id].folders = append(lost[id].folders, folder)
			}
		}
	}
	for _, id := range slices.Sorted(maps.Keys(lost)) {
		changes = append(changes, f.rulesFor(lost[id])...)
		keys = append(keys, lost[id].key)
	}
	return changes, slices.Compact(keys)
}

// Loses returns a test of whether a file would lose a key of the rules at another path.
func (s Settings) Loses() func(from, to string) bool {
	rules := s.givingRules()
	return func(from, to string) bool {
		has := givers(rules, to)
		for key := range givers(rules, from) {
			if has[key].value == nil && !slices.Contains(placingKeys, key) {
				return true
			}
		}
		return false
	}
}

// given is the value that a file has for a key, and the index of the rule that gives it.
type given struct {
	rule  int
	value any
}

// givers returns, by key, all that some rules say of a file.
func givers(rules []parsedRule, file string) map[string]given {
	file = format.Fold(file)
	all := map[string]given{}
	for i, r := range rules {
		if !strings.Contains(file, r.required) {
			continue
		}
		for key, value := range r.Keys() {
			if r.gives(key, file) {
				all[key] = given{i, value}
			}
		}
	}
	return all
}

// Keys returns what a rule sets, with each point and box under a key of its own.
func (r Rule) Keys() map[string]any {
	keys := map[string]any{}
	for field, value := range reflect.ValueOf(r).Fields() {
		switch key, _, _ := strings.Cut(field.Tag.Get("toml"), ","); {
		case value.Kind() == reflect.Map:
			for name, mark := range value.Seq2() {
				keys[join(key, name.String())] = mark.Interface()
			}
		case value.Kind() == reflect.Pointer && !value.IsNil():
			keys[key] = value.Elem().Interface()
		}
	}
	return keys
}

func (r parsedRule) gives(key, file string) bool {
	if key == "publish" {
		return r.publishes(file)
	}
	return r.covers(file) || key == "ignore" && r.ignores(file)
}

// concerns reports whether a key makes any difference to a file of some name.
func concerns(key, file string) bool {
	return Publishable(file) || slices.Contains([]string{"ignore", "publish", "follow_links"}, key)
}

// owner says whether a key that a rule gave a file moves with it. For a key that chose the
// file's group by a folder, it returns that folder's new path.
func (f *follower) owner(r parsedRule, key, file string) (folder string, follows bool) {
	depth, isFolder := r.depthIn(format.Fold(file))
	if !slices.Contains(placingKeys, key) || !isFolder {
		return "", true
	}
	folder = path.Join(strings.Split(file, "/")[:depth]...)
	for start := folder; start != "" && start != "."; start = path.Dir(start) {
		if to := f.Named[start]; to != "" {
			return to + strings.TrimPrefix(folder, start), true
		}
	}
	return "", false
}

// rulesFor gives a value to its files, with one rule for a moved folder that has no others.
func (f *follower) rulesFor(c *carried) (changes []Change) {
	inside := func(folder string) func(string) bool {
		return func(file string) bool { return strings.HasPrefix(file, folder+"/") && concerns(c.key, file) }
	}
	for _, from := range slices.Sorted(maps.Keys(f.Named)) {
		folder := f.Named[from]
		if _, isFile := f.Files[from]; isFile || folder == "" || slices.ContainsFunc(f.Staying, inside(folder)) {
			continue
		}
		arriving := 0
		for _, to := range f.Files {
			if inside(folder)(to) {
				arriving++
			}
		}
		if rest := slices.DeleteFunc(slices.Clone(c.files), inside(folder)); arriving > 0 && len(c.files)-len(rest) == arriving && !slices.Contains(placingKeys, c.key) {
			c.files = rest
			c.folders = append(c.folders, folder)
		}
	}
	for _, folder := range slices.Compact(slices.Sorted(slices.Values(c.folders))) {
		changes = append(changes, Change{List: ruleList, Entry: cleanRulePath("/" + escapeGlob.Replace(folder) + "/"), Key: c.key, Value: c.value})
	}
	return append(changes, SetRuleForEach(c.files, c.key, c.value)...)
}
