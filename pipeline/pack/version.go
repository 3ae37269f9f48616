package pack

import (
	"encoding/json"

	"spritekiln/pipeline/digest"
	"spritekiln/pipeline/internal/cache"
	"spritekiln/pipeline/internal/codec"
	"spritekiln/pipeline/lock"
	"spritekiln/pipeline/project"
)

// Version returns the Source that a local file's entry would have.
func Version(store *cache.Store, f project.File) (digest.Content, error) {
	if f.Kind != lock.Unit {
		content, err := store.Identify(f.Disk, codec.MaxFileBytes)
		return content.Hash, err
	}
	u, problems := project.ReadUnit(f)
	if problems.Failed() {
		return "", problems
	}
	return versionOf(u), nil
}

// Seen reports whether a local file is known to have been some version.
func Seen(store *cache.Store, f project.File, version digest.Content) bool {
	return store.Held(f.Disk, version) || f.Kind == lock.Unit && store.Load(unitSeen(f, version), new(bool))
}

// versionOf hashes what a unit.json says and not its bytes, which lets git
// change its line endings.
func versionOf(u project.Unit) digest.Content {
	said, _ := json.Marshal(u) // It was read from JSON.
	return digest.Of(said)
}

// noteUnit is needed because the cache by itself remembers only bytes.
func noteUnit(store *cache.Store, f project.File, version digest.Content) error {
	if Seen(store, f, version) {
		return nil
	}
	return store.Save(unitSeen(f, version), true)
}

func unitSeen(f project.File, version digest.Content) digest.Recipe {
	return digest.RecipeOf("unit seen", f.Path, version)
}
