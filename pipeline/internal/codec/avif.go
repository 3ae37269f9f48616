package codec

// AVIFOptions are the settings of one AVIF encode. Files are always 8-bit
// 4:4:4 still pictures.
type AVIFOptions struct {
	// Lossless overrides both qualities. Only the native encoder is then exact.
	Lossless bool
	// Quality and AlphaQuality are from 1 to 100. At 100 alpha is exact.
	Quality, AlphaQuality int
	// Speed is from 1, the slowest, to 10.
	Speed int
	// Threads is how many cores the native encoder may use. It never changes
	// the file.
	Threads int
}
