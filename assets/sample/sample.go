// Package sample draws the art of a small strategy game, as a project to try
// Spritekiln on. Characters are posed in three dimensions, so one description
// gives a sprite, a portrait and every direction of a baked animation.
package sample

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/png"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"

	"golang.org/x/sync/errgroup"
)

// The sample's own device. It is small enough for the hardest match not to fit, and
// large enough for advice that costs nothing to cure that.
const (
	Device    = "Smart watch"
	CeilingMB = 7
)

// Write puts the sample's art in dir, which it makes if need be. A file that is
// already there is left as it is. Every call draws the same pictures.
func Write(dir string) error {
	all := files{}
	all.faction(dwarves(), directions)
	all.faction(elves(), angles)
	all.faction(undead(), directions)
	all.picture("animations/elves/ranger/still", func() canvas { return elves().units[0].frame(128, pose{}, 0.3, 0.3) })
	all.timed("animations/undead/knight/", undead().units[2])
	all.picture("icons/ui/panel.9", panel)
	all.terrain()
	all.icons()
	all.picture("artwork/valley", painting)
	all["blend/hills.png"] = func() ([]byte, error) { return encode(heightMap()) }

	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for name, content := range all {
		group.Go(func() error { return create(filepath.Join(dir, filepath.FromSlash(name)), content) })
	}
	if err := group.Wait(); err != nil {
		return fmt.Errorf("writing the sample: %w", err)
	}
	return nil
}

// files holds, by path, what makes each file's bytes.
type files map[string]func() ([]byte, error)

func (all files) picture(name string, draw func() canvas) {
	all[name+".png"] = func() ([]byte, error) { return encode(draw().RGBA) }
}

func (all files) faction(f faction, cameras []camera) {
	const steps = 8
	for _, unit := range f.units {
		all.picture("units/"+f.name+"/"+unit.name, func() canvas { return unit.frame(128, pose{}, 0.5, 0.35) })
	}
	for i := range steps {
		all.picture(fmt.Sprintf("units/%s/walk_%d", f.name, i+1), func() canvas {
			return f.units[0].frame(96, walk(float64(i)/steps), 1, 0.35)
		})
	}
	for _, hero := range f.units[:2] {
		all.picture("portraits/heroes/"+hero.name, func() canvas { return hero.portrait(f.banner) })
	}
	all.picture("buildings/"+f.name+"/house", func() canvas { return f.style.sprite(144, 43, f.style.house) })
	all.picture("buildings/"+f.name+"/tower", func() canvas { return f.style.sprite(176, 30, f.style.tower) })
	all.picture("buildings/"+f.name+"/hall", func() canvas { return f.style.sprite(208, 56, f.style.hall) })
	all.baked(f.name, f.units[0], 1, cameras)
	all.baked(f.name, f.giant, 2, []camera{southEast})
}

func (all files) baked(faction string, unit figure, tiles int, cameras []camera) {
	folder := "animations/" + faction + "/" + unit.name + "/"
	all[folder+"unit.json"] = func() ([]byte, error) { return unitFile(tiles), nil }
	for _, a := range animations {
		for _, from := range cameras {
			all.picture(folder+a.name+"_"+from.suffix, func() canvas { return a.sheet(unit, 32+48*tiles, from) })
		}
	}
}

func (all files) terrain() {
	for _, b := range biomes {
		tile := func(name string, top func(biome, float64, float64) colour, props model) {
			all.picture("terrain/"+b.name+"/"+name, func() canvas { return b.tile(top, props) })
		}
		tile("ground", biome.plain, nil)
		tile("road", biome.road, nil)
		tile("pond", biome.pond, nil)
		tile("rocks", biome.plain, rocks())
		tile("flowers", biome.plain, flowers())
		tile("pine", biome.plain, pine(b.leaves))
		tile("oak", biome.plain, oak(b.leaves.mix(b.ground, 0.5)))
	}
}

func (all files) icons() {
	item := func(name string, m model, scale float64, backdrop colour) {
		all.picture("icons/items/"+name, func() canvas { return icon(m, scale, backdrop) })
	}
	rust, sea, plum := rgb(0xb0603c), rgb(0x3c80a8), rgb(0x8458a8)
	item("sword", displayed(sword(steel), 10.5), 1.55, rust)
	item("axe", displayed(axe(), 11), 1.3, rust)
	item("hammer", displayed(hammer(steel), 10), 1.45, rust)
	item("bow", displayed(bow(), 0).moved(2, -2, 0), 1.4, rust)
	item("shield", shield(azure, gold).raised(-0.55), 2.2, rust)
	item("health", potion(ruby), 1.2, sea)
	item("mana", potion(azure), 1.2, sea)
	item("poison", potion(rgb(0x6cd04a)), 1.2, sea)
	item("gold", coins(), 1.15, plum)
	item("ruby", gem(ruby), 1.15, plum)
	item("sapphire", gem(azure), 1.15, plum)
	item("crown", crown(ruby).moved(0, -11, 0), 1.9, plum)
}

func encode(img image.Image) ([]byte, error) {
	var out bytes.Buffer
	err := png.Encode(&out, img)
	return out.Bytes(), err
}

// create writes a file unless something has its name already.
func create(path string, content func() ([]byte, error)) error {
	if _, err := os.Lstat(path); err == nil {
		return nil
	}
	data, err := content()
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if errors.Is(err, fs.ErrExist) {
		return nil
	} else if err != nil {
		return err
	}
	_, err = file.Write(data)
	if err = errors.Join(err, file.Close()); err != nil {
		// Half a picture would pass for the user's own file on the next call.
		return errors.Join(err, os.Remove(path))
	}
	return nil
}
