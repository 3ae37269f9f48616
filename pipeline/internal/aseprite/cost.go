package aseprite

var (
	errTooMuchHeld  = tooMany("pixels in its tilesets and nested groups", MaxHeldPixels, "Remove unused tiles, or merge some groups.")
	errTooMuchDrawn = tooMany("pixels in the visible layers of all its frames", MaxDrawnPixels, "Merge some layers, or split it into several files.")
)

// checkCost holds the memory and the time that Draw needs to the limits.
func (f *File) checkCost() error {
	canvas := f.W * f.H
	held := 0
	drawn := 0
	if f.separateGroups {
		groups, depth := f.root.visibleGroups()
		held = depth * canvas
		drawn = groups * canvas * f.Frames
	}
	counted := map[*tileset]bool{}
	for _, frame := range f.frames {
		for _, l := range f.layers {
			c, ok := frame.cels[l]
			if !ok {
				continue
			}
			drawn += c.w * c.h
			if c.tiles == nil {
				continue
			}
			t, err := f.usableTileset(l)
			if err != nil {
				return err
			}
			drawn += min(c.w*t.w, f.W) * min(c.h*t.h, f.H)
			if !counted[t] {
				counted[t] = true
				held += t.w * t.h * t.count
			}
		}
	}
	switch {
	case held > MaxHeldPixels:
		return errTooMuchHeld
	case drawn > MaxDrawnPixels:
		return errTooMuchDrawn
	}
	return nil
}

// visibleGroups returns how many groups show within l, and how deep they nest.
func (l *layer) visibleGroups() (count, depth int) {
	for _, child := range l.children {
		if child.visible && child.kind == groupLayer {
			within, below := child.visibleGroups()
			count += 1 + within
			depth = max(depth, 1+below)
		}
	}
	return count, depth
}
