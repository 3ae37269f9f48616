package project

import (
	"cmp"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"spritekiln/pipeline/format"
)

// Relocation says where some files go, for the rules to follow. Its maps give new paths
// by old ones, and an empty new path means that something is deleted.
type Relocation struct {
	// Named holds the files and folders that move, and Files every file that so moves.
	Named, Files map[string]string
	// Staying holds the other files, and Folders every folder that there will be.
	Staying, Folders []string
	// Factions gives the new name of a faction.
	Factions map[string]string
}

// Follow returns the changes that leave the rules saying of each moved file what they said
// before. A rule's path is rewritten where it then covers the very same files. Otherwise
// what the rule gave is written for the file's new place, and kept lists those keys.
func (s Settings) Follow(r Relocation) (changes []Change, kept []string) {
	f := newFollower(s, r)
	next := s
	next.Rules = slices.Clone(s.Rules)
	// A rule is found by counting its equals before it, so the last is changed first.
	for i, rule := range slices.Backward(s.Rules) {
		to, wanted := f.pathFor(rule)
		if !wanted {
			changes = append(changes, next.DeleteRule(i))
			continue
		}
		if to != rule.Path {
			changes = append(changes, next.changeRule(i, "path", to))
			next.Rules[i].Path = to
		}
		if faction := r.Factions[*cmp.Or(rule.Faction, new(""))]; faction != "" {
			changes = append(changes, next.changeRule(i, "faction", faction))
			next.Rules[i].Faction = &faction
		}
	}
	carried, kept := f.carry(s.givingRules(), next.givingRules())
	return append(changes, carried...), kept
}

// changeRule sets a key of the rule at an index of Rules, and of no other.
func (s Settings) changeRule(i int, key string, value any) Change {
	c := s.DeleteRule(i)
	c.Key = key
	c.Value = value
	return c
}

// follower holds a relocation as rules are tried on it.
type follower struct {
	Relocation
	// moved gives folded new paths by folded old ones, and staying is folded too.
	moved   map[string]string
	staying []string
	// spellings gives the new path for each way in which a rule may name an old one.
	spellings map[string]string
	// words gives the new word for each that has changed in a name.
	words map[string]string
}

func newFollower(s Settings, r Relocation) *follower {
	f := &follower{Relocation: r, moved: map[string]string{}, spellings: map[string]string{}, words: map[string]string{}}
	if len(s.Rules) == 0 {
		return f
	}
	for from, to := range r.Files {
		f.moved[format.Fold(from)] = format.Fold(to)
	}
	for _, file := range r.Staying {
		f.staying = append(f.staying, format.Fold(file))
	}
	for _, from := range slices.Backward(slices.Sorted(maps.Keys(r.Named))) {
		to := r.Named[from]
		f.spell(from, to)
		if _, isFile := r.Files[from]; isFile {
			f.spell(format.Stem(from), format.Stem(to))
		}
		if old, word := changedWord(path.Base(from), path.Base(to)); to != "" && old != "" {
			f.words[old] = word
		}
	}
	return f
}

func (f *follower) spell(from, to string) {
	f.spellings[format.Fold(from)] = escapeGlob.Replace(to)
	f.spellings[format.Fold(escapeGlob.Replace(from))] = escapeGlob.Replace(to)
}

// changedWord leaves off the ending that two names share: walk_1.png and run_1.png give walk and run.
func changedWord(from, to string) (old, word string) {
	for i, r := range from {
		if start, shared := strings.CutSuffix(to, from[i:]); shared && !unicode.IsLetter(r) {
			return from[:i], start
		}
	}
	if from == to {
		return "", ""
	}
	return from, to
}

// pathFor returns a rule's path once the files have moved. A rule that only named what
// has gone is not wanted any more.
func (f *follower) pathFor(rule Rule) (to string, wanted bool) {
	to, named := f.respelled(rule.Path)
	if to != "" && f.coversSame(rule, to) {
		return to, true
	}
	was := matcher(rule, rule.Path)
	lost := false
	for from, to := range f.moved {
		lost = lost || was(from) && (to == "" || !was(to))
	}
	if !lost && !named {
		return rule.Path, true
	}
	for _, old := range slices.Sorted(maps.Keys(f.words)) {
		if to := replaceWord(rule.Path, old, escapeGlob.Replace(f.words[old])); to != rule.Path && f.coversSame(rule, to) {
			return to, true
		}
	}
	// What is ignored stays so, and a pattern is for art to come too.
	lasting := rule.Ignore != nil || !named && strings.ContainsAny(rule.Path, "*?<")
	inUse := slices.ContainsFunc(f.staying, was) || slices.ContainsFunc(slices.Collect(maps.Values(f.moved)), was) ||
		slices.ContainsFunc(f.Folders, func(folder string) bool { return was(format.Fold(folder) + "/" + AnyPicture) })
	return rule.Path, lasting || inUse
}

// respelled returns a rule's path with its start moved, if it starts with something that moves.
func (f *follower) respelled(rulePath string) (to string, named bool) {
	body := strings.TrimPrefix(rulePath, "/")
	for start := strings.TrimSuffix(body, "/"); start != "."; start = path.Dir(start) {
		to, named := f.spellings[format.Fold(start)]
		if !named {
			continue
		}
		if to == "" {
			return "", true
		}
		// A name that was tied to the top of the project stays so.
		if strings.Contains(strings.TrimSuffix(rulePath, "/"), "/") {
			to = "/" + to
		}
		return cleanRulePath(to + strings.TrimPrefix(body, start)), true
	}
	return "", false
}

// coversSame reports whether another path would give a rule the files that it has, and no more.
func (f *follower) coversSame(rule Rule, other string) bool {
	was, is := matcher(rule, rule.Path), matcher(rule, other)
	for from, to := range f.moved {
		if to != "" && was(from) != is(to) {
			return false
		}
	}
	return !slices.ContainsFunc(f.staying, func(file string) bool { return was(file) != is(file) })
}

// matcher is Rule.Matches for many folded files, as if the rule had some path.
func matcher(rule Rule, rulePath string) func(file string) bool {
	r := parsedRule{&rule, newPattern(rulePath)}
	return func(file string) bool {
		return file != "" && strings.Contains(file, r.required) && (r.covers(file) || r.ignores(file))
	}
}

// replaceWord replaces old, in any capitals, wherever it is not part of a longer word.
func replaceWord(text, old, word string) string {
	for _, at := range slices.Backward(regexp.MustCompile("(?i)"+regexp.QuoteMeta(old)).FindAllStringIndex(text, -1)) {
		before, _ := utf8.DecodeLastRuneInString(text[:at[0]])
		after, _ := utf8.DecodeRuneInString(text[at[1]:])
		if !unicode.IsLetter(before) && !unicode.IsLetter(after) {
			text = text[:at[0]] + word + text[at[1]:]
		}
	}
	return text
}
