package library

import (
	"context"
	"errors"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"spritekiln/app/workspace"
	"spritekiln/budget"
	"spritekiln/budget/size"
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/move"
	"spritekiln/pipeline/project"
	"spritekiln/ui/internal/ask"
	"spritekiln/ui/internal/kit"
	"spritekiln/ui/internal/look"
)

const mustUseNewName = " Once you publish, the game's code must use the new name."

// askName asks for a subject's new name. Of several files it replaces the start that they share.
func (v *View) askName(s subject) {
	switch old := sharedStart(s.parts); {
	case s.empty():
		v.host.Say("Select what to rename.")
	case s.faction != "":
		v.askFactionName(s)
	case s.zones != nil && (len(s.parts) != 1 || s.parts[0].Path != s.zones[0].Folder):
		v.host.Say("Only a zone with a folder of its own can be renamed, one at a time.")
	case old == "":
		v.host.Say("Files are renamed together only if their names start alike, as an animation's do.")
	default:
		v.askNewStart(s, old)
	}
}

func (v *View) askNewStart(s subject, old string) {
	moves := func(name string) (moves []move.Move) {
		for _, part := range s.parts {
			folder, base := path.Split(part.Path)
			moves = append(moves, move.Move{From: part.Path, To: folder + withoutEnding(name, part) + base[len(old):]})
		}
		return moves
	}
	v.askText("Rename "+s.name, "Its settings, and the files that belong to it, follow."+mustUseNewName, "Rename", kit.NewEntry(old, ""),
		func(name string) (string, error) {
			if err := project.CheckName(name); err != nil {
				return "", err
			}
			all := moves(name)
			if name != old && v.library.Taken(all[0].To, all[0].From) {
				return "", errors.New("That name is taken.")
			}
			if len(all) > 1 {
				return path.Base(all[0].To) + " and " + size.Count(len(all)-1) + " more", nil
			}
			return all[0].To, nil
		},
		func(name string) { v.move(moves(name)) })
}

// withoutEnding forgives a name that is typed with the file's extension.
func withoutEnding(name string, part workspace.Part) string {
	if part.Folder || !strings.EqualFold(path.Ext(name), path.Ext(part.Path)) {
		return name
	}
	return move.Name(name)
}

// sharedStart returns the name of one part, or the whole words that several names start with.
func sharedStart(parts []workspace.Part) string {
	var names []string
	for _, part := range parts {
		name := path.Base(part.Path)
		if !part.Folder {
			name = move.Name(name)
		}
		names = append(names, name)
	}
	if len(names) < 2 {
		return strings.Join(names, "")
	}
	const breaks = "_-. (@0123456789"
	start := names[0]
	endsWord := func(name string) bool {
		rest, ok := strings.CutPrefix(name, start)
		return ok && (rest == "" || strings.ContainsAny(rest[:1], breaks))
	}
	for start != "" && slices.ContainsFunc(names, func(name string) bool { return !endsWord(name) }) {
		_, last := utf8.DecodeLastRuneInString(start)
		start = start[:len(start)-last]
	}
	return strings.TrimRight(start, breaks)
}

func (v *View) askFactionName(s subject) {
	var categories []string
	for _, z := range s.zones {
		category, _, _ := strings.Cut(z.Group, "/")
		categories = append(categories, category)
	}
	text := "It is renamed in " + strings.Join(slices.Compact(categories), ", ") + ", and its settings follow." + mustUseNewName
	v.askText("Rename "+s.name, text, "Rename", kit.NewEntry(s.faction, ""),
		func(name string) (string, error) {
			taken := func(z *workspace.Zone) bool {
				return budget.FactionName(z.Group) == format.Lower(name) && v.library.Faction(z) != nil && !slices.Contains(s.zones, z)
			}
			if !strings.EqualFold(name, s.faction) && slices.ContainsFunc(v.library.Zones(), taken) {
				return "", errors.New("There is already a faction of that name.")
			}
			return size.Plural(len(s.items), "file"), project.CheckName(name)
		},
		func(name string) {
			v.keepHouse(func(ctx context.Context, w *workspace.Workspace) (workspace.Moved, error) {
				return w.RenameFaction(ctx, s.faction, name)
			})
		})
}

// askPlace asks which folder a subject is to move to, which may be a new one.
func (v *View) askPlace(s subject) {
	if len(s.parts) == 0 {
		v.host.Say("Select what to move.")
		return
	}
	var folders []string
	for _, z := range v.nearestFirst(s) {
		folders = append(folders, z.Folder)
	}
	if home := s.parts[0].Zone; s.zones == nil && project.InAnimations(home.Folder) {
		for _, unit := range home.Subfolders() {
			folders = append(folders, home.Folder+"/"+unit)
		}
	}
	folders = slices.DeleteFunc(folders, func(folder string) bool { return folder == "" })
	v.askText("Move "+s.name, "Its settings, and the files that belong to it, follow."+mustUseNewName, "Move", kit.NewCombo("Choose a folder, or type a new one", folders),
		func(folder string) (string, error) {
			for name := range strings.SplitSeq(strings.Trim(folder, "/"), "/") {
				if err := project.CheckName(name); err != nil {
					return "", err
				}
			}
			moves := v.library.Into(s.parts, strings.Trim(folder, "/"))
			if len(moves) == 0 {
				return "", errors.New("It is there already.")
			}
			return moves[0].From + " becomes " + moves[0].To, nil
		},
		func(folder string) { v.moveInto(s, strings.Trim(folder, "/")) })
}

// nearestFirst returns the zones that a subject could go to, with those of its own category first.
func (v *View) nearestFirst(s subject) []*workspace.Zone {
	category, _, _ := strings.Cut(s.parts[0].Zone.Group, "/")
	var near, far []*workspace.Zone
	for _, z := range v.library.Zones() {
		switch {
		case !slices.ContainsFunc(s.parts, func(p workspace.Part) bool { return p.Zone.Group != z.Group }):
		case strings.HasPrefix(z.Group, category+"/"):
			near = append(near, z)
		default:
			far = append(far, z)
		}
	}
	return append(near, far...)
}

// askText asks for one line, under which judge says what it would do or what is wrong with it.
func (v *View) askText(title, text, verb string, field *kit.Entry, judge func(string) (string, error), done func(string)) {
	verdict := kit.Caption("").Elastic()
	ok := kit.Primary(verb, nil, func() { done(field.Typed()) })
	field.OnChanged = func(string) {
		outcome, err := judge(field.Typed())
		kit.EnableIf(err == nil, ok)
		verdict.Set(outcome, look.Muted)
		if err != nil && field.Typed() != "" {
			verdict.Set(err.Error(), look.Bad)
		}
	}
	field.OnChanged("")
	ask.Dialog(v.host.Window(), title, kit.Column(look.Gap, kit.NewParagraph(text, look.Muted), field, verdict), ask.Cancel(), ok)
}
