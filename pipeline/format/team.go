package format

import (
	"path"
	"slices"
)

// The folders that a target keeps beside its releases.
const (
	HistoryDir   = "releases/"
	RecordsDir   = "records/"
	ShardsDir    = "shards/"
	PrunesDir    = "prunes/"
	UploadsDir   = "uploads/"
	RollbacksDir = "rollbacks/"
)

// InTeamFolder reports whether a path is that of a JSON file directly in one of those
// folders, on any disk.
func InTeamFolder(p string) bool {
	dir, name := path.Split(Fold(p))
	return path.Ext(name) == ".json" && slices.Contains([]string{HistoryDir, RecordsDir, ShardsDir, PrunesDir, UploadsDir, RollbacksDir}, dir)
}

// MediaStem returns where a file that is published unchanged goes, before its hash. One
// that could be taken for a target's own record goes under media/.
func MediaStem(p string) string {
	if InTeamFolder(p) {
		return "media/" + Stem(p)
	}
	return Stem(p)
}
