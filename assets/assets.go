// Package assets holds the name-plate of both programs: their icon and version.
package assets

import _ "embed" // For the icon.

// ID and Version are those in FyneApp.toml, which names the packages. A test keeps them equal.
const (
	ID      = "app.spritekiln.Spritekiln"
	Version = "0.1.0"
)

// Icon is icon.svg as a PNG, 512 pixels square.
//
//go:embed icon.png
var Icon []byte
