package kit

import (
	"strings"

	"spritekiln/pipeline/problem"
)

// controls names the window's control for each command and flag that a fix may
// speak of. Longer phrases come first.
var controls = strings.NewReplacer(
	"allow removals when you publish (--allow-removals)", "publish, and say yes when it asks",
	"allow removals (--allow-removals)", "publish again, and say yes when it asks",
	"publish with --keep mine or --keep theirs", "publish again, and choose whose to keep",
	"publish with --keep both,mine or --keep both,theirs", "publish again, and choose whose to keep",
	"publish with --keep mine", "publish again and choose Keep mine",
	"Publish with --keep both", "Publish again and choose Keep both",
	"publish with --overwrite", "choose More, then Publish over newer files, on the Publish page",
	"replace it with --overwrite", "replace it with More, then Publish over newer files",
	"build with --reencode", "choose More, then Compress everything again, on the Publish page",
	"remove it from the release (kiln remove)", "select it in the Library and press Remove",
	"`kiln remove`", "Remove in the Library",
	"or `kiln rollback` to", "or roll back to",
	"`kiln rollback`", "Roll back, on the Publish page",
	"`kiln history`", "Releases, on the Publish page",
	"Run `kiln verify --repair`", "Press Repair headers",
	"Run `kiln verify`", "Press “Is my art live?” on the Publish page",
	"in the window or with `kiln keys set`", "with Change, on the Publish page",
)

// Fix returns a problem's fix for someone who has a window and no terminal.
func Fix(p problem.Problem) string { return controls.Replace(p.Fix) }
