package fingerprint

import (
	"fmt"
	"slices"

	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/project"
)

// check refuses a group that would not draw rightly.
func check(name string, g asset.Group) problem.List {
	problems := checkArt(name, g)
	for key, p := range g.Pictures {
		if !p.Encoded() {
			problems = append(problems, problem.Refusal(key, "It has not been compressed.", "Build again."))
		}
	}
	return problems
}

// CheckArt finds what would have a release refused, however it was encoded.
func CheckArt(c asset.Catalog) (problems problem.List) {
	for name, g := range c {
		problems = append(problems, checkArt(name, g)...)
	}
	return problems
}

func checkArt(name string, g asset.Group) (problems problem.List) {
	const mixed = "Build on a machine that has this group's art, or take the group's lines in the lock from one side of the merge."
	if !g.Holds(g.Sprites()) {
		problems = append(problems, problem.Refusal(name,
			"The lock mixes lines from two builds of this atlas, so its sprites would be cut from the wrong place.", mixed))
	}
	paths := make(map[string]string, len(g.Sources))
	for path := range g.Sources {
		identity := project.Identity(path)
		if other, taken := paths[identity]; taken {
			fault := fmt.Sprintf("It has the same name as %s, apart from capitals or extension.", min(path, other))
			problems = append(problems, problem.Refusal(max(path, other), fault, "Rename one of them, or take it out.").Offering(problem.Remove))
		}
		paths[identity] = path
	}
	for key, owner := range g.Owners() {
		if g.Pictures[key].Kind != owner.Kind {
			problems = append(problems, problem.Refusal(owner.Paths[0], "The lock has no line for its picture.", mixed))
		}
		if fault, found := rivalIn(g, key, owner); found {
			problems = append(problems, fault)
		}
	}
	sprites := make(map[string]string, len(g.Sources))
	for path, a := range g.Assets() {
		if other, taken := sprites[a.Name]; taken && a.Sprite != nil && project.Identity(other) != project.Identity(path) {
			problems = append(problems, sameName(path, other, a.Name))
		} else if a.Sprite != nil {
			sprites[a.Name] = path
		}
	}
	return problems
}

// rivalIn finds two files that both give the picture at key, and are not frames of one run.
func rivalIn(g asset.Group, key string, owner asset.Owner) (problem.Problem, bool) {
	alone := slices.IndexFunc(owner.Paths, func(path string) bool { return g.Sources[path].First().Frame == 0 })
	if alone < 0 || len(owner.Paths) == 1 {
		return problem.Problem{}, false
	}
	return sameName(owner.Paths[alone], owner.Paths[(alone+1)%len(owner.Paths)], format.Stem(key)), true
}

func sameName(a, b, name string) problem.Problem {
	return problem.Refusal(max(a, b), fmt.Sprintf("It and %s both give %s.", min(a, b), name), "Rename one of them, or take it out.").Offering(problem.Remove)
}
