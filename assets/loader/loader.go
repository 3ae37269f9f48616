// Package loader embeds the browser loader, which docs/loader.md describes.
package loader

import (
	"embed"
	"io/fs"
	"os"
	"path/filepath"
)

// Entry is the module that a game imports.
const Entry = "spritekiln.js"

//go:embed spritekiln*
var files embed.FS

// Files returns the loader as it is shipped: Entry, one folder of the modules that
// it imports, the optional modules beside it, and their type declarations.
func Files() fs.FS { return files }

// Write puts Files in dir, over any earlier copy, and returns their paths.
func Write(dir string) (paths []string, err error) {
	err = fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, _ error) error {
		path := filepath.Join(dir, filepath.FromSlash(name))
		if entry.IsDir() {
			return os.MkdirAll(path, 0o777)
		}
		paths = append(paths, path)
		data, _ := files.ReadFile(name) // It is embedded.
		return os.WriteFile(path, data, 0o666)
	})
	return paths, err
}
