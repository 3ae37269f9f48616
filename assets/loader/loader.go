// Package loader embeds the browser loader, which docs/loader.md describes.
package loader

import (
	"embed"
	"io/fs"
)

// Entry is the module that a game imports.
const Entry = "spritekiln.js"

//go:embed spritekiln.js spritekiln.d.ts spritekiln
var files embed.FS

// Files returns the loader as it is shipped: Entry, its type declarations, and
// one folder of the modules that it imports.
func Files() fs.FS { return files }
