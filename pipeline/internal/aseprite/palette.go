package aseprite

// pixel is red, green, blue and straight alpha.
type pixel = [4]byte

type palette [256]pixel

func (p *parser) readPalette(r *fields) {
	const named = 1
	p.hasNewPalette = true
	r.skip(4)
	first := r.u32()
	last := r.u32()
	r.skip(8)
	for i := first; i <= min(last, len(p.colours)-1); i++ {
		flags := r.u16()
		copy(p.colours[i][:], r.bytes(4))
		if flags&named != 0 {
			r.text()
		}
	}
}

func (p *parser) readOldPalette(r *fields, bits int) {
	if p.hasNewPalette {
		return
	}
	level := func() byte {
		v := r.u8() << (8 - bits)
		return byte(v | v>>bits)
	}
	at := 0
	for packets := r.u16(); packets > 0 && !r.short; packets-- {
		at += r.u8()
		count := r.u8()
		if count == 0 {
			count = len(p.colours)
		}
		for range count {
			colour := pixel{level(), level(), level(), 0xff}
			if at < len(p.colours) {
				p.colours[at] = colour
			}
			at++
		}
	}
}

// keepPalette gives the frame that has just been read the palette as it now stands.
func (p *parser) keepPalette() {
	last := len(p.frames) - 1
	if last > 0 && *p.frames[last-1].palette == p.colours {
		p.frames[last].palette = p.frames[last-1].palette
		return
	}
	p.frames[last].palette = new(p.colours)
}

// expand turns stored pixels into RGBA, for which it may use the space in buffer.
func expand(buffer, stored []byte, pixelBytes int, colours *palette) []byte {
	switch pixelBytes {
	case indexed:
		for x, index := range stored {
			*(*pixel)(buffer[4*x:]) = colours[index]
		}
	case grey:
		for x := range len(stored) / 2 {
			level := stored[2*x]
			*(*pixel)(buffer[4*x:]) = pixel{level, level, level, stored[2*x+1]}
		}
	default:
		return stored
	}
	return buffer[:4*len(stored)/pixelBytes]
}
