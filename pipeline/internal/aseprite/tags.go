package aseprite

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Tag is one animation in a file.
type Tag struct {
	// Name is not empty, and no other tag has it.
	Name string
	// Frames are indexes in the order of play.
	Frames []int
	Loop   bool
}

// The directions of a tag.
const (
	forward = iota
	reverse
	pingPong
	pingPongReverse
)

func (p *parser) readTags(r *fields) error {
	count := r.u16()
	r.skip(8)
	for i := 0; i < count && !r.short; i++ {
		// A tag can outlast the frames that were deleted from its end.
		first := r.u16()
		last := min(r.u16(), p.Frames-1)
		direction := r.u8()
		passes := r.u16()
		r.skip(10)
		name := r.text()
		if direction > pingPongReverse {
			return unsupported(fmt.Sprintf("its tag %q has a direction (number %d) that is not supported", name, direction),
				"Give that tag another direction.")
		}
		if first > last {
			continue
		}
		p.steps += (last - first + 1) * max(passes, 1)
		if p.steps > MaxSteps {
			return tooMany("frames in its tags, counting repeats", MaxSteps, "Lower the tags' repeats, or let them loop.")
		}
		p.Tags = append(p.Tags, Tag{name, playOrder(first, last, direction, passes), passes == 0})
	}
	return nil
}

// playOrder spells out a tag's passes, or one turn of its loop if passes is 0.
// Each way of a ping-pong is a pass, and the frame at which it turns shows once.
func playOrder(first, last, direction, passes int) []int {
	var pass []int
	for i := first; i <= last; i++ {
		pass = append(pass, i)
	}
	if direction == reverse || direction == pingPongReverse {
		slices.Reverse(pass)
	}
	if direction == forward || direction == reverse || first == last {
		return slices.Repeat(pass, max(passes, 1))
	}
	order := slices.Clone(pass)
	for range cmp.Or(passes, 2) - 1 {
		slices.Reverse(pass)
		order = append(order, pass[1:]...)
	}
	if passes == 0 {
		return order[:len(order)-1]
	}
	return order
}

// nameTagsApart numbers the later tags of one name, which Aseprite allows.
func nameTagsApart(tags []Tag) {
	taken := map[string]bool{}
	for i := range tags {
		tags[i].Name = cmp.Or(strings.TrimSpace(tags[i].Name), "tag")
		taken[tags[i].Name] = true
	}
	uses := map[string]int{}
	for i, tag := range tags {
		uses[tag.Name]++
		if uses[tag.Name] == 1 {
			continue
		}
		for {
			tags[i].Name = fmt.Sprintf("%s-%d", tag.Name, uses[tag.Name])
			if !taken[tags[i].Name] {
				break
			}
			uses[tag.Name]++
		}
	}
}
