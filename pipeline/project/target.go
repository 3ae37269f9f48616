package project

import (
	"fmt"
	"maps"
	"net/url"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"spritekiln/pipeline/format"
	"spritekiln/pipeline/problem"
)

// Target is the [target] table or one of [targets]: where a publish goes. It
// never holds a key.
type Target struct {
	// To is a folder, relative to the project, or s3://bucket/prefix. In
	// [target] it may also be the name of one of [targets].
	To       string `toml:"to"`
	Endpoint string `toml:"endpoint"`
	Region   string `toml:"region"`
	// PublicURL is where players fetch the release from.
	PublicURL string `toml:"public_url"`
	// GameOrigin is the site that the game runs on, which CORS must allow.
	GameOrigin string `toml:"game_origin"`
	// SingleWriter says that only one machine publishes here.
	SingleWriter bool `toml:"single_writer"`
}

// TargetNames returns the names of the named targets, in order.
func (s Settings) TargetNames() []string { return slices.Sorted(maps.Keys(s.Targets)) }

// TargetName returns a name as the settings spell it, or "" if no target has
// it. Given "", it returns the name that [target] refers to, if any.
func (s Settings) TargetName(name string) string {
	if name == "" {
		name = strings.TrimSpace(s.Target.To)
	}
	for known := range s.Targets {
		if strings.EqualFold(known, name) {
			return known
		}
	}
	return ""
}

// TargetNamed returns a named target or, given "", the default one.
func (s Settings) TargetNamed(name string) (Target, bool) {
	if known := s.TargetName(name); known != "" {
		return s.Targets[known], true
	}
	if name == "" {
		return s.Target, true
	}
	return Target{}, false
}

// targetFolders returns the resolved path of every target that is a folder.
func (p *Project) targetFolders() []string {
	var folders []string
	for _, name := range append(p.Settings.TargetNames(), "") {
		t, _ := p.Settings.TargetNamed(name)
		switch to := strings.TrimSpace(t.To); {
		case strings.Contains(to, "://"):
		case filepath.IsAbs(to):
			folders = append(folders, Resolve(to))
		default:
			folders = append(folders, Resolve(p.Path(to)))
		}
	}
	return folders
}

// SetTarget writes every key of a named target or, given "", of [target].
func SetTarget(name string, t Target) []Change {
	table := "target."
	if name != "" {
		table = "targets." + name + "."
	}
	set := func(key string, value any) Change {
		if value == "" || value == false {
			value = nil
		}
		return Set(table+key, value)
	}
	return []Change{
		set("to", t.To), set("endpoint", t.Endpoint), set("region", t.Region),
		set("public_url", t.PublicURL), set("game_origin", t.GameOrigin), set("single_writer", t.SingleWriter),
	}
}

// RemoveTarget deletes a named target's table.
func RemoveTarget(name string) Change { return Set("targets."+name, nil) }

// checkDefaultKept refuses an edit that deletes the target which [target] names,
// since that name would then be read as a folder.
func checkDefaultKept(before, after Settings) error {
	name := before.TargetName("")
	if name == "" || after.Target.To != before.Target.To || after.TargetName("") != "" {
		return nil
	}
	return problem.Refusal(SettingsFile, "The target "+name+" is the default one.", "Make another the default before you delete it.")
}

var targetName = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9_-]{0,39}$`)

// CheckTargetName says what is wrong with a name for a target, if anything.
func CheckTargetName(name string) error {
	if targetName.MatchString(name) {
		return nil
	}
	return problem.Refusal(SettingsFile, fmt.Sprintf("A target cannot be called %.60q.", name),
		"Expected up to 40 of the letters a to z, digits, - and _, such as staging.")
}

func (c *settingsChecker) targets(s *Settings) {
	names := map[string]string{}
	for _, name := range s.TargetNames() {
		table := "targets." + name
		if other, taken := names[strings.ToLower(name)]; taken {
			c.report(table, fmt.Sprintf("The targets %s and %s differ only by capitals.", other, name), "Rename one of them.")
		}
		names[strings.ToLower(name)] = name
		s.Targets[name] = c.target(table, s.Targets[name], s)
	}
	name := s.TargetName("")
	if name == "" {
		s.Target = c.target("target", s.Target, s)
	} else if s.Target != (Target{To: s.Target.To}) {
		c.report("target", "[target] names the target "+name+", so it can have no other setting.", "Move the others under [targets."+name+"].")
	}
}

// target checks one table, and returns it without stray spaces.
func (c *settingsChecker) target(table string, t Target, s *Settings) Target {
	c.destination(table+".to", t.To, s)
	t.Endpoint = c.webAddress(table, "endpoint", t.Endpoint)
	t.PublicURL = c.webAddress(table, "public_url", t.PublicURL)
	t.GameOrigin = c.webAddress(table, "game_origin", t.GameOrigin)
	return t
}

func (c *settingsChecker) destination(key, to string, s *Settings) {
	if strings.Contains(to, "://") && strings.Contains(to, "@") && strings.Count(to, ":") > 1 {
		c.report(key, "to holds a password.", keysElsewhere)
		return
	}
	// A scan passes over the target, and a build sweeps dist.
	folder := format.Lower(path.Clean(strings.ReplaceAll(strings.TrimSpace(to), `\`, "/")))
	top, _, _ := strings.Cut(folder, "/")
	holdsArt := slices.Contains([]string{".", Animations, Blend, Artwork}, folder) || s.Packed(folder)
	ours := Reserved(top) && top != DefaultTarget
	c.expect(!holdsArt && !ours, key, to, `a folder of its own, such as "published", or s3://bucket/prefix`)
	c.expect(top != "~", key, to, "the folder's full path, since ~ means your home only to a shell")
}

// webAddress never repeats the value in its message, as it may hold a password.
func (c *settingsChecker) webAddress(table, key, value string) string {
	value = strings.TrimSpace(value)
	if value != "" && !IsWebAddress(value) {
		c.report(join(table, key), key+" is not a plain web address.", "Expected one that starts with https:// and holds no password or ?query.")
	}
	return value
}

// IsWebAddress reports whether text is an http or https address with no password and no query.
func IsWebAddress(text string) bool {
	u, err := url.Parse(text)
	return err == nil && u.Host != "" && u.User == nil && u.RawQuery == "" && (u.Scheme == "https" || u.Scheme == "http")
}
