package project

import (
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"

	"spritekiln/budget/size"
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/problem"
)

// plainExtension matches an extension that can follow the hash in a published name.
var plainExtension = regexp.MustCompile(`^\.[a-z0-9]{1,16}$`)

const plainExtensionFix = "give it an extension of up to 16 letters and digits, such as .bin"

// PublishType adds the rule that publishes, unchanged, every file with the
// extension of the one at a project path.
func PublishType(path string) Change {
	return Change{List: ruleList, Entry: "*" + escapeGlob.Replace(extension(path)), Key: "publish", Value: true}
}

// leaveOut notes a file of a type that is not published. exported holds the
// identities of the files beside it.
func (s *scanner) leaveOut(e entry, exported func() map[string]bool) {
	key := e.key()
	switch ext := extension(key); {
	case s.misnamedSettings(key):
		s.report(problem.BadSetting, e, problem.Warning, "It is not read as the settings.", "Rename it to "+SettingsFile+".")
	case ownFile(key) || leftover(key):
	case Secret(key):
		s.add(e, problem.Problem{
			Severity: problem.Note, Kind: problem.Secret, Text: "It is not published, since it is named like a key or a password.",
			Fix: "Keep secrets out of the project. Publish it only if it is for players.", Action: problem.PublishFile,
		})
	case NeedsExport(key):
		if !exported()[Identity(format.Stem(key)+".png")] {
			s.report(problem.NeedsExport, e, problem.Note, fmt.Sprintf("A %s file is not published.", ext), "Export it as a PNG beside it.")
		}
	case plainExtension.MatchString(ext):
		s.leftOut[ext] = append(s.leftOut[ext], printable(key))
	default:
		s.leftOut[""] = append(s.leftOut[""], printable(key))
	}
}

// misnamedSettings knows the name that Notepad gives the settings, and capitals
// that only some file systems overlook.
func (s *scanner) misnamedSettings(key string) bool {
	if !strings.EqualFold(strings.TrimSuffix(key, ".txt"), SettingsFile) {
		return false
	}
	_, err := os.Stat(s.project.Path(SettingsFile))
	return err != nil
}

// reportLeftOut gives one note for each type.
func (s *scanner) reportLeftOut() {
	for _, ext := range slices.Sorted(maps.Keys(s.leftOut)) {
		files := s.leftOut[ext]
		note := problem.Problem{Kind: problem.UnknownType, Severity: problem.Note, Path: slices.Min(files)}
		if ext == "" {
			note.Text = "Not published: " + size.Plural(len(files), "file") + " with an odd extension or none"
			note.Fix = "If the game loads one, " + plainExtensionFix + "."
		} else {
			note.Text = "Not published: " + size.Plural(len(files), ext+" file")
			note.Fix = "If the game loads files of this type, publish them as they are."
			note.Action = problem.PublishType
		}
		if len(files) > 1 {
			note.Text += " (" + problem.FirstFew(files) + ")"
		}
		note.Text += "."
		s.Problems = append(s.Problems, note)
	}
}

// UseWorkingFiles turns working files on for the whole project.
func UseWorkingFiles() Change { return Set("sources.working_files", true) }

// reportWorkingFiles offers to publish them, in one note.
func (s *scanner) reportWorkingFiles() {
	if len(s.working) == 0 {
		return
	}
	text := "Not published: " + size.Plural(len(s.working), "working file") + " with no exported picture beside it"
	if len(s.working) > 1 {
		text = strings.TrimSuffix(text, "it") + "them (" + problem.FirstFew(s.working) + ")"
	}
	s.Problems = append(s.Problems, problem.Problem{
		Severity: problem.Note, Path: slices.Min(s.working), Text: text + ".",
		Fix: "Spritekiln can publish them as they are saved, with no export.", Action: problem.UseWorkingFiles,
	})
}
