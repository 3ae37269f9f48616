package workdir

import (
	"cmp"
	"context"
	"maps"
	"regexp"
	"slices"
	"strings"

	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/digest"
	"spritekiln/pipeline/internal/git"
	"spritekiln/pipeline/lock"
	"spritekiln/pipeline/merge"
	"spritekiln/pipeline/project"
	"spritekiln/pipeline/source"
)

// lfsPointer gives the start of a file's SHA-256, which is its version.
var lfsPointer = regexp.MustCompile(`\Aversion https://git-lfs\.\S+\noid sha256:([0-9a-f]{32})`)

// mergedAway stands between two commits that bring one content. A merge that dropped it
// in between is not in git's log, and the second commit is a new arrival.
const mergedAway = "ffffffffffffffffffffffffffffffffffffffff"

// blobOf is one content of one path.
type blobOf struct{ path, blob string }

// pathLog is one path's blobs: in the history up to the current commit, and elsewhere.
type pathLog struct {
	history, elsewhere []string
	lastCommit         int
}

// tracked is what a repository knows of one path.
type tracked struct {
	merge.Git
	history []asset.Revision
}

// gitEvidence returns what a repository knows of some paths, given the version that
// each has in the working copy. A path with no commit has none.
func (f *Folder) gitEvidence(ctx context.Context, repo *git.Repo, working map[string]digest.Content, isLive func(string) bool) (map[string]tracked, error) {
	logs, lockCommit, err := readLogs(ctx, repo, working)
	if err != nil {
		return nil, err
	}
	// Reading a new file's only commit would cost a first publish dearly, and tell nothing.
	maps.DeleteFunc(logs, func(path string, log *pathLog) bool {
		return !isLive(path) && len(slices.Compact(slices.Clone(log.history))) < 2
	})
	versions, err := f.versionsOf(ctx, repo, logs)
	evidence := make(map[string]tracked, len(logs))
	for path, log := range logs {
		var history []digest.Content
		for _, blob := range log.history {
			history = append(history, versions[blobOf{path, blob}])
		}
		found := merge.Git{Committed: history[len(history)-1] == working[path], AfterLock: log.lastCommit >= lockCommit, Shallow: repo.Shallow}
		if len(log.elsewhere) > 0 {
			found.Elsewhere = digest.Of([]byte(strings.Join(log.elsewhere, "\n") + "\n"))
		}
		evidence[path] = tracked{found, revisionsOf(append(history, working[path]))}
	}
	return evidence, err
}

// readLogs also returns the last commit that changed the lock. Each history ends
// with what the current commit has.
func readLogs(ctx context.Context, repo *git.Repo, wanted map[string]digest.Content) (logs map[string]*pathLog, lockCommit int, err error) {
	history, err := repo.History(ctx)
	if err != nil {
		return nil, 0, err
	}
	elsewhere, err := repo.Elsewhere(ctx)
	if err != nil {
		return nil, 0, err
	}
	logs = map[string]*pathLog{}
	logOf := func(path string) *pathLog {
		log := cmp.Or(logs[path], &pathLog{})
		if _, ok := wanted[path]; ok {
			logs[path] = log
		}
		return log
	}
	for _, c := range history {
		log := logOf(c.Path)
		if n := len(log.history); n > 0 && c.Blob != "" && log.history[n-1] == c.Blob {
			log.history = append(log.history, mergedAway)
		}
		log.history = append(log.history, c.Blob)
		log.lastCommit = c.Commit
		if c.Path == lock.File {
			lockCommit = c.Commit
		}
	}
	for _, c := range elsewhere {
		log := logOf(c.Path)
		log.elsewhere = append(log.elsewhere, c.Blob)
	}
	head, err := repo.Head(ctx)
	for path, log := range logs {
		log.history = append(log.history, head[path])
		if absentVersion(path) != "" {
			log.history = slices.Insert(log.history, 0, "")
		}
	}
	return logs, lockCommit, err
}

// absentVersion returns the version of a path where there is no file. Without settings
// there are the defaults, and so those have a version before their first commit.
func absentVersion(path string) digest.Content {
	if path == project.SettingsFile {
		return project.Defaults().Shared().Version()
	}
	if _, ok := asset.SidecarOf(path); ok {
		return asset.NoSidecar
	}
	return ""
}

// versionsOf reads every blob in some histories.
func (f *Folder) versionsOf(ctx context.Context, repo *git.Repo, logs map[string]*pathLog) (map[blobOf]digest.Content, error) {
	versions := map[blobOf]digest.Content{}
	var wanted []blobOf
	var blobs []string
	for path, log := range logs {
		versions[blobOf{path, ""}] = absentVersion(path)
		for _, blob := range log.history {
			if key := (blobOf{path, blob}); blob != "" && versions[key] == "" {
				// One that git cannot give keeps its name, which matches no version.
				versions[key] = digest.Content(blob)
				wanted = append(wanted, key)
				blobs = append(blobs, blob)
			}
		}
	}
	return versions, repo.Read(ctx, blobs, func(i int, data []byte) { versions[wanted[i]] = f.versionOf(wanted[i].path, data) })
}

func (f *Folder) versionOf(path string, data []byte) digest.Content {
	if path == project.SettingsFile {
		settings, _ := project.ParseSettings(data) // Faulty ones match no version that was published.
		return settings.Shared().Version()
	}
	if file, ok := asset.SidecarOf(path); ok {
		return sidecarVersion(file, data)
	}
	if m := lfsPointer.FindSubmatch(data); m != nil {
		return digest.Content(m[1])
	}
	return source.VersionOf(f.Project.Settings.Classify(path, "").Kind, data)
}

// revisionsOf numbers each arrival of a version.
func revisionsOf(versions []digest.Content) (revisions []asset.Revision) {
	arrivals := map[digest.Content]int{}
	for _, version := range slices.Compact(slices.Clone(versions)) {
		revisions = append(revisions, asset.RevisionOf(version, arrivals[version]))
		arrivals[version]++
	}
	return revisions
}
