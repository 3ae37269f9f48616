package lock

import (
	"bytes"
	"io"

	"spritekiln/budget/size"
	"spritekiln/pipeline/problem"
)

// ReadOther reads a lock that is not a project's own, and may come down a pipe. A blank one
// holds nothing, since that is what git leaves for a commit that has none.
func ReadOther(name string, from io.Reader) (Contents, error) {
	data, err := io.ReadAll(io.LimitReader(from, maxBytes+1))
	switch {
	case err != nil:
		return Contents{}, err
	case len(data) > maxBytes:
		return Contents{}, problem.TooLarge(name, size.FileBytes(len(data)), maxBytes)
	case len(bytes.TrimSpace(data)) == 0:
		return Empty(), nil
	}
	c, err := Parse(name, data)
	problems := problem.From(err)
	for i, p := range problems {
		if p.Fix == restore || p.Fix == takeOneSide {
			problems[i].Fix = "Give a whole " + File + ", as a commit has it."
		}
	}
	if err != nil {
		return Contents{}, problems
	}
	return c, nil
}
