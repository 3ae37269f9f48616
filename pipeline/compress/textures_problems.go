package compress

import (
	"errors"
	"fmt"
	"slices"

	"spritekiln/budget/size"
	"spritekiln/pipeline/compress/gpu"
	"spritekiln/pipeline/problem"
)

// withoutEncoder is an error but in a draft. Going out without its texture, a picture would
// take several times the memory that was budgeted for it.
func withoutEncoder(keys []string, missing error, draft bool) problem.Problem {
	p := problem.From(missing)[0]
	p.Text += fmt.Sprintf(" So no texture can be made for %s: %s.", size.Plural(len(keys), "picture"), problem.FirstFew(keys))
	if draft {
		p.Severity = problem.Warning
		p.Text += " Such art can be looked at here, but not published."
	}
	return p
}

// Withheld warns of files that a publish has left out, for want of the encoder of ASTC.
func Withheld(paths []string) (problems problem.List) {
	for _, path := range paths {
		problems = append(problems, problem.Problem{
			Kind: problem.NoEncoder, Severity: problem.Warning, Path: path,
			Text: "Skipped: it, or its atlas or unit, needs a new ASTC texture, and Arm's astcenc is not on this machine.",
			Fix:  gpu.InstallAstcenc + " Then publish again.",
		})
	}
	return problems
}

// withoutOriginals warns of pictures that are carried from the lock, with no art to encode.
func withoutOriginals(keys []string) problem.List {
	if len(keys) == 0 {
		return nil
	}
	keys = slices.Compact(slices.Sorted(slices.Values(keys)))
	return problem.List{{
		Severity: problem.Warning,
		Text:     fmt.Sprintf("No GPU texture could be made for %s whose art is not on this machine: %s.", size.Plural(len(keys), "picture"), problem.FirstFew(keys)),
		Fix:      "Build or publish on a machine that has the art. Until then each takes its full size in memory.",
	}}
}

func failedTexture(f size.GPUFormat, failure error) problem.List {
	if _, worded := errors.AsType[problem.Problem](failure); worded || failure == nil {
		return problem.From(failure)
	}
	return problem.List{problem.Refusal("", fmt.Sprintf("It could not be encoded as %s (%v).", f.Name(), failure),
		"Check that the encoder runs and that the temporary folder has room, or keep this picture lossless.")}
}
