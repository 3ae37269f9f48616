package compare

import (
	"fmt"
	"image"
	"math"
	"slices"

	"spritekiln/budget/size"
	"spritekiln/pipeline/compress/contest"
	"spritekiln/preview"
	"spritekiln/ui/internal/look"
)

// entry is all that a pane shows of one file.
type entry struct {
	name, bytes, change string
	standing
	// damage is nil while there are no figures. lowest means that its score is that of the worst sprite or frame.
	damage        *contest.Damage
	exact, lowest bool
	memory        size.DecodedBytes
	// notes go under the figures, and reason over the picture.
	notes  []string
	reason string
	// pending means that the file is being made. absent stands in the place of a picture that is nil.
	pending       bool
	picture       *image.NRGBA
	premultiplied bool
	absent        string
}

// addsNoPicture reports whether a pane would show only the original again, or nothing yet.
func (e entry) addsNoPicture() bool { return e.reason == "" && (e.exact || e.picture == nil) }

// standing is what a pane's badge says. The zero value is no badge.
type standing struct {
	word         string
	tone, border look.Tone
}

var (
	winner = standing{"Winner", look.Good, look.Good}
	out    = standing{"Out", look.Warn, look.Line}
	trying = standing{"Preview", look.Accent, look.Accent}

	// A GPU texture is in no contest, so it has neither those words nor a border.
	switchedOn  = standing{"On", look.Accent, look.Line}
	switchedOff = standing{"Off", look.Muted, look.Line}
	notUsed     = standing{"Not used", look.Warn, look.Line}
)

// measured returns a file's figures, for the sprite at path if it is one.
func measured(e preview.Encodes, c contest.Candidate, path string) entry {
	damage := e.Damage(c, path)
	lowest := len(c.Regions) > 1 && !slices.Contains(e.Sprites, path)
	return entry{bytes: c.Bytes.String(), damage: &damage, exact: c.Exact, lowest: lowest}
}

// encodeEntry returns one of the four encodes, or the trial that has taken its place.
func encodeEntry(e preview.Encodes, i int, path string, trial bool) entry {
	c := e.Candidates[i]
	switch {
	case c.Failure != "":
		return entry{name: c.Label(), standing: out, reason: c.Failure, absent: "No file was made"}
	case !c.Measured:
		return entry{pending: true}
	}
	shown := measured(e, c, path)
	shown.name = c.Label()
	shown.change = sizeChange(e.SourceBytes, c.Bytes)
	shown.memory = e.Memory
	shown.picture = e.Pictures[i]
	shown.reason = e.Out[i]
	if shown.reason != "" && e.Exactness.Kept() && !trial && !c.Exact {
		shown.reason = "Only a lossless file may win." // The original's pane says why.
	}
	switch {
	case trial:
		shown.standing = trying
	case e.Winner == i:
		shown.standing = winner
	case e.Out[i] != "":
		shown.standing = out
	}
	return shown
}

// textureEntry sets a texture against the download of the winner, which is 0 while there is none.
func textureEntry(e preview.Encodes, t preview.Texture, path string, on bool, download size.FileBytes) entry {
	c := t.Shown
	if c == nil {
		return entry{name: t.Format.Name(), standing: notUsed, absent: t.Reason}
	}
	shown := measured(e, c.Candidate, path)
	shown.name = c.Label()
	shown.change = "download"
	shown.memory = c.Memory
	shown.picture = (*image.NRGBA)(c.Pixels)
	shown.premultiplied = true
	shown.reason = t.Reason
	switch {
	case t.Reason != "":
		shown.standing = notUsed
	case on:
		shown.standing = switchedOn
	default:
		shown.standing = switchedOff
	}
	trade := fmt.Sprintf("%.0f%% of the memory", 100*float64(c.Memory)/float64(e.Memory))
	if download > 0 {
		trade += fmt.Sprintf(", %.1f× the download", float64(c.Bytes)/float64(download))
	}
	leak := "No colour leaks into clear pixels"
	if c.Hidden.Max > 0 {
		leak = fmt.Sprintf("Colour in clear pixels: max %.0f", math.Ceil(c.Hidden.Max))
	}
	larger := fmt.Sprintf("Blocks of %d × %d pixels", c.Block.W, c.Block.H)
	if t.Larger != nil {
		larger += fmt.Sprintf(" · %d × %d scores %d", t.Larger.Block.W, t.Larger.Block.H, int(t.Larger.LowestScore))
	}
	shown.notes = []string{leak, larger, trade}
	return shown
}

// sizeChange is short enough to stand beside a badge in a small window.
func sizeChange(before, after size.FileBytes) string {
	switch {
	case before == 0:
		return ""
	case after > before:
		return fmt.Sprintf("+%d%%", 100*(after-before)/before)
	}
	return fmt.Sprintf("−%d%%", 100*(before-after)/before)
}
