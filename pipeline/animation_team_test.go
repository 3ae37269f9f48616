package pipeline_test

import (
	"fmt"
	"image"
	"testing"

	"spritekiln/pipeline/internal/aseprite/asetest"
	"spritekiln/pipeline/internal/teamtest"
	"spritekiln/pipeline/merge"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/project"
	"spritekiln/pipeline/project/projecttest"
)

func framePath(number int) string {
	return fmt.Sprintf("animations/elves/knight/walk/%04d.png", number)
}

func TestOneFrameIsChangedOrRemovedWithoutTheOthersAtHand(t *testing.T) {
	s := teamtest.InFolder(t)
	frames := poses(5)
	ann, bob := s.Artist(nil), s.Artist(nil)
	for i, frame := range frames[:4] {
		ann.Save(framePath(i+1), frame)
	}
	wantWalk := func(a teamtest.Artist, want ...*image.NRGBA) {
		t.Helper()
		a.Publish(options{})
		checkSheet(t, a.Project, s.Index("animations/elves").Units["elves/knight"].Animations["walk"].Sheets[0], want)
	}
	wantWalk(ann, frames[:4]...)
	bob.PullLock(ann).Save(framePath(5), frames[4])
	wantWalk(bob, frames...)
	ann.Save(framePath(1), frames[2])
	wantWalk(ann, frames[2], frames[1], frames[2], frames[3], frames[4])
	ann.Delete(framePath(2))
	ann.Remove(framePath(2))
	wantWalk(ann, frames[2], frames[2], frames[3], frames[4])
}

func TestAFileOfManySpritesIsCarriedAndRemovedAsOne(t *testing.T) {
	const knight = "units/elves/knight.aseprite"
	s := teamtest.InFolder(t)
	frames := poses(4)
	ann, bob := s.Artist(nil), s.Artist(nil)
	ann.Set(project.Set("sources.working_files", true))
	ann.Write(knight, aseprite(frames[:3], asetest.Tag{Name: "walk", To: 2}))
	teamtest.WantList(t, ann.Publish(options{}).Changes.Added, knight)
	bob.PullLock(ann).Save("units/elves/druid.png", frames[3])
	bob.Publish(options{})
	if index := s.Index("units/elves"); len(index.Sprites) != 4 || index.Timing["units/elves/knight/walk"].FPS != 10 {
		t.Fatalf("got %+v", index)
	}
	bob.Remove(knight)
	teamtest.WantList(t, bob.Publish(options{}).Changes.Removed, knight)
	if index := s.Index("units/elves"); len(index.Sprites) != 1 || len(index.Sequences) != 0 {
		t.Errorf("got %+v", index)
	}
}

func TestAnExportedFrameReplacesItsPublishedWorkingFile(t *testing.T) {
	const knight = "units/elves/knight.aseprite"
	s := teamtest.InFolder(t)
	frames := poses(3)
	ann := s.Artist(nil)
	ann.Set(project.Set("sources.working_files", true))
	ann.Write(knight, aseprite(frames[:2]))
	ann.Publish(options{})
	ann.Save("units/elves/knight_1.png", frames[2])
	ann.Refused(options{}, knight)
	teamtest.WantList(t, ann.Publish(teamtest.AllowRemovals()).Changes.Removed, knight)
	ann.CheckCrops(ann.Atlases("units/elves"), map[string]*image.NRGBA{"units/elves/knight_1": frames[2]})
}

func TestAFramesNormalMapIsChangedWithoutItsFrameAtHand(t *testing.T) {
	const walk = "animations/elves/knight/walk_"
	s := teamtest.InFolder(t)
	ann, bob := s.Artist(nil), s.Artist(nil)
	for i, frame := range poses(2) {
		ann.Save(fmt.Sprint(walk, i+1, ".png"), frame)
		ann.Save(fmt.Sprint(walk, i+1, "_n.png"), bumps(0))
	}
	ann.Publish(options{})
	bob.PullLock(ann).Save(walk+"2_n.png", bumps(20))
	bob.Publish(teamtest.Keep(merge.Mine))
	normals := s.Index("animations/elves").Units["elves/knight"].Animations["walk_normal"]
	checkSheet(t, bob.Project, normals.Sheets[0], []*image.NRGBA{bumps(0), bumps(20)})
}

func TestFramesThatAreNumberedAnotherWayAreNotPlayedTwice(t *testing.T) {
	s := teamtest.InFolder(t)
	frames := poses(3)
	ann := s.Artist(nil)
	var old []string
	for i, frame := range frames {
		old = append(old, fmt.Sprintf("animations/elves/knight/walk_%d.png", i+1))
		ann.Save(old[i], frame)
	}
	ann.Publish(options{})
	for i, frame := range frames {
		ann.Save(framePath(i+1), frame)
	}
	projecttest.WantProblem(t, ann.Pack().Problems, problem.Error, old[0], "both frame 1")
	ann.Delete(old...)
	ann.Refused(options{}, old[0])
	teamtest.WantList(t, ann.Publish(teamtest.AllowRemovals()).Changes.Removed, old...)
	checkSheet(t, ann.Project, s.Index("animations/elves").Units["elves/knight"].Animations["walk"].Sheets[0], frames)
}

func TestANormalMapThatCannotFollowItsSpriteIsNamed(t *testing.T) {
	const sprite, normals = "units/elves/a.png", "units/elves/a_n.png"
	s := teamtest.InFolder(t)
	frames := poses(2)
	ann, bob := s.Artist(nil), s.Artist(nil)
	for _, a := range []teamtest.Artist{ann, bob} {
		a.Set(project.Set("pack.single_sprites", false))
	}
	ann.Save(sprite, frames[0])
	ann.Save(normals, bumps(0))
	ann.Publish(options{})
	bob.PullLock(ann).Save(sprite, frames[1])
	projecttest.WantProblem(t, bob.Publish(teamtest.Keep(merge.Mine)).Problems, problem.Warning, normals, "twin sheet")
}
