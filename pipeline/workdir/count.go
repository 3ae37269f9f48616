package workdir

import "spritekiln/pipeline/project"

const publishesFile = project.BaseDir + "/publishes.json"

// Publishes counts the times that the folder has published a change, to any target.
func Publishes(dir string) (count int) {
	_ = readState(&project.Project{Dir: dir}, publishesFile, &count) // A damaged count starts again.
	return count
}

func countPublish(p *project.Project) error {
	return writeState(p, publishesFile, Publishes(p.Dir)+1)
}
