package upload

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"spritekiln/budget/size"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/target"
)

const maxMessage = 200

// Receipt says what an upload did, or in a dry run would do.
type Receipt struct {
	// Number is the release's place in the history, and Origin the target's.
	Number int
	Origin string
	// Link is empty unless the release is live.
	Link target.Link
	// Uploaded holds the paths written, and Bytes their size.
	Uploaded []string
	Bytes    size.FileBytes
	// Unchanged counts the files that were there already.
	Unchanged int
	Problems  problem.List
}

// Then adds a later try to the receipt, and sorts the paths.
func (r Receipt) Then(later Receipt) Receipt {
	later.Uploaded = slices.Compact(slices.Sorted(slices.Values(slices.Concat(r.Uploaded, later.Uploaded))))
	later.Bytes += r.Bytes
	later.Unchanged = max(0, later.Unchanged-len(r.Uploaded))
	later.Problems = slices.Concat(r.Problems, later.Problems)
	return later
}

// CheckMessage refuses a message that the history could not show on one line.
func CheckMessage(message string) error {
	if !utf8.ValidString(message) || utf8.RuneCountInString(message) > maxMessage || strings.ContainsFunc(message, unicode.IsControl) {
		return problem.Refusal("", fmt.Sprintf("The message must be one line of at most %d characters.", maxMessage), "Shorten it.")
	}
	return nil
}
