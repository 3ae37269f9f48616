package problem

// Action is something that Spritekiln can do about a problem. The engine only
// names it: kiln words it as a command or a flag, and the window as a button.
type Action string

// The actions. Those that concern a file apply to the problem's Path.
const (
	ChooseSide      Action = "choose-side"       // keep mine or keep theirs
	Overwrite       Action = "overwrite"         // publish what is here over what is live
	AllowRemovals   Action = "allow-removals"    // let live art go
	Fetch           Action = "fetch"             // bring the live version into the project
	Remove          Action = "remove"            // take art out of the release
	Move            Action = "move"              // complete a rename of Path to To that was made on disk
	Reencode        Action = "reencode"          // encode even what is published
	RollBack        Action = "roll-back"         // make an earlier release live
	ShowHistory     Action = "show-history"      // list the releases
	Verify          Action = "verify"            // compare the art, the target and the public URL
	Repair          Action = "repair"            // store files again with the right headers
	SetKeys         Action = "set-keys"          // give a bucket's keys
	FollowLink      Action = "follow-link"       // add a rule that lets a link be followed
	PublishType     Action = "publish-type"      // add a rule that publishes a type of file unchanged
	UseWorkingFiles Action = "use-working-files" // publish paint programs' own files
	SetGrid         Action = "set-grid"          // say how a sheet divides into frames
	UseGrid         Action = "use-grid"          // give a sheet the problem's Grid
	SingleWriter    Action = "single-writer"     // say that only one machine publishes to the target
	EditTarget      Action = "edit-target"       // change the target's details
	MergeProject    Action = "merge-project"     // bring in the art of another project
	PublishFile     Action = "publish-file"      // add a rule that publishes one file unchanged
	Ignore          Action = "ignore"            // add a rule that passes a file over
	LeaveLoose      Action = "leave-loose"       // add a rule that keeps a picture off the sheets
	AllowLossy      Action = "allow-lossy"       // add a rule that treats pixel art as other art
	ShrinkUnits     Action = "shrink-units"      // scale baked frames down to their footprints
	LargerSheets    Action = "larger-sheets"     // raise the size of a sheet
	DeleteRule      Action = "delete-rule"       // take out the rule whose path is Entry
	DeleteKey       Action = "delete-key"        // take Entry out of the file's sidecar
	ReplaceFiles    Action = "replace-files"     // export over files that are not the export's own
	Discard         Action = "discard"           // move a file that is not art to the trash
)
