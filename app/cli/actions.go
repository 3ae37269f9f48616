package cli

import (
	"fmt"
	"path"
	"regexp"
	"strings"

	"spritekiln/pipeline/format"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/project"
)

// commands says how to take each action from a terminal. NAME becomes the problem's
// file, unless a shell would read more into that than a name.
var commands = map[problem.Action]string{
	problem.ChooseSide:      "Publish with --keep mine or --keep theirs, and --only NAME for this file alone.",
	problem.Overwrite:       "To publish what is here anyway, add --overwrite --only NAME.",
	problem.AllowRemovals:   "--allow-removals lets it go.",
	problem.Fetch:           "kiln fetch NAME brings the live version here.",
	problem.Remove:          "kiln remove takes art out.",
	problem.Move:            "kiln move OLD NEW does that.",
	problem.Reencode:        "Build with --reencode.",
	problem.RollBack:        "Run kiln rollback.",
	problem.ShowHistory:     "kiln history lists the releases.",
	problem.Verify:          "Run kiln verify.",
	problem.Repair:          "kiln verify --repair does that.",
	problem.SetKeys:         "kiln keys set keeps keys in the system keyring.",
	problem.FollowLink:      "In " + project.SettingsFile + ", that is a rule with its path and follow_links = true.",
	problem.PublishType:     "In " + project.SettingsFile + `, that is a rule such as path = "*.ttf" with publish = true. One with ignore = true ends this note.`,
	problem.UseWorkingFiles: "For all of them, that is working_files = true under [sources] in " + project.SettingsFile + ". kiln import turns it on for the files that it adds.",
	problem.SetGrid:         "In its sidecar, such as walk.png.toml, that is grid = {columns = 4, rows = 2}. kiln import --grid 4x2 writes one.",
	problem.SingleWriter:    "That is single_writer = true in the target's table of " + project.SettingsFile + ".",
	problem.EditTarget:      "That is game_origin in the target's table of " + project.SettingsFile + ".",
	problem.PublishFile:     "In " + project.SettingsFile + ", that is a rule with its exact path and publish = true.",
	problem.Ignore:          "In " + project.SettingsFile + ", that is a rule with its path and ignore = true.",
	problem.LeaveLoose:      "In " + project.SettingsFile + ", a rule with its path and pack = false leaves it loose.",
	problem.AllowLossy:      "In " + project.SettingsFile + ", that is a rule with its path and lossless = false.",
	problem.ShrinkUnits:     "That is shrink = true under [animations] in " + project.SettingsFile + ".",
	problem.LargerSheets:    "That is sheet_size under [pack] in " + project.SettingsFile + ".",
	problem.ReplaceFiles:    "--force replaces it, and keeps a copy in the project's trash.",
	problem.MergeProject:    "--merge brings its art in.",
}

var plainWord = regexp.MustCompile(`^[\w./][\w./@+-]*$`)

// withCommand adds to a problem's fix how to take its action.
func withCommand(p problem.Problem) problem.Problem {
	command := commands[p.Action]
	switch {
	case p.Kind.IsSlip():
		command = slipCommand(p)
	case plainWord.MatchString(p.Path) && plainWord.MatchString(p.To):
		command = strings.Replace(command, "OLD NEW", p.Path+" "+p.To, 1)
	case plainWord.MatchString(p.Path) && p.Path != format.ManifestPath:
		command = strings.Replace(command, "NAME", p.Path, 1)
	case p.Path == "" || p.Path == format.ManifestPath:
		command = strings.NewReplacer(" --only NAME", "", " NAME", "").Replace(command)
	}
	p.Fix = strings.TrimSpace(p.Fix + " " + command)
	return p
}

// slipCommand says what to write in the file's sidecar, to mend a slip or to dismiss it.
func slipCommand(p problem.Problem) string {
	sidecar := path.Base(project.SidecarPath(p.Path))
	dismiss := fmt.Sprintf("dismiss = [%q]", p.Kind)
	if p.Action != problem.UseGrid {
		return fmt.Sprintf("If it is meant, write %s in %s beside it, or in a rule.", dismiss, sidecar)
	}
	return fmt.Sprintf("In %s beside it, that is grid = {columns = %d, rows = %d, frames = %d}. If it is right as it is, write %s there.",
		sidecar, p.Grid.Columns, p.Grid.Rows, p.Grid.Frames, dismiss)
}

func worded(problems problem.List) (all problem.List) {
	for _, p := range problems {
		all = append(all, withCommand(p))
	}
	return all
}
