package codec

// fields reads big-endian fields in order. Past the end it gives nothing and
// sets short, so that a parser checks once.
type fields struct {
	rest  []byte
	short bool
}

func (f *fields) bytes(n int) []byte {
	if n < 0 || n > len(f.rest) {
		*f = fields{short: true}
		return nil
	}
	taken := f.rest[:n]
	f.rest = f.rest[n:]
	return taken
}

// number reads an unsigned number of width bytes.
func (f *fields) number(width int) int {
	n := 0
	for _, b := range f.bytes(width) {
		n = n<<8 | int(b)
	}
	return n
}

// section reads a length of width bytes, and then that many bytes.
func (f *fields) section(width int) []byte { return f.bytes(f.number(width)) }
