package serve

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// pixiVariable names the folder of the npm package pixi.js, in place of any other.
const pixiVariable = "SPRITEKILN_PIXI"

// shippedPixi is where that package is from the program's folder: in the Windows zip, in
// an installed tree, in the macOS bundle, and in a checkout.
var shippedPixi = []string{"pixi.js", "../share/spritekiln/pixi.js", "../Resources/pixi.js", "../assets/loader/node_modules/pixi.js"}

// findPixi returns the file that holds all of PixiJS 8, or else what to do about its
// absence. Nothing is ever downloaded.
func findPixi(projectDir string) (file, advice string) {
	if named := os.Getenv(pixiVariable); named != "" {
		return pixiIn([]string{named}, pixiVariable+" does not name the folder of the npm package pixi.js, version 8. Set it to one, or unset it.")
	}
	var folders []string
	program, err := os.Executable()
	if err == nil {
		program, err = filepath.EvalSymlinks(program)
	}
	if err == nil {
		for _, place := range shippedPixi {
			folders = append(folders, filepath.Join(filepath.Dir(program), place))
		}
	}
	here, _ := os.Getwd() // Without it there is one place fewer to look.
	folders = slices.Concat(folders, nodeModules(projectDir), nodeModules(here))
	return pixiIn(folders, "This copy of Spritekiln came without PixiJS. Run npm install pixi.js@8 in the project's folder or one above it, "+
		"or set "+pixiVariable+" to that package's folder.")
}

// nodeModules returns where Node.js would look for the package from a folder.
func nodeModules(dir string) (folders []string) {
	for last := ""; dir != last; last, dir = dir, filepath.Dir(dir) {
		folders = append(folders, filepath.Join(dir, "node_modules", "pixi.js"))
	}
	return folders
}

func pixiIn(folders []string, otherwise string) (file, advice string) {
	for _, folder := range folders {
		var about struct{ Version string }
		// A folder that is not the package has no version.
		data, _ := os.ReadFile(filepath.Join(folder, "package.json"))
		_ = json.Unmarshal(data, &about)
		file = filepath.Join(folder, "dist", "pixi.min.mjs")
		_, err := os.Stat(file)
		if err == nil && strings.HasPrefix(about.Version, "8.") {
			return file, ""
		}
	}
	return "", otherwise
}
