package sample

import "slices"

// A faction's first unit is also animated, as numbered sprites and as baked sheets.
type faction struct {
	name   string
	banner colour
	units  []figure
	giant  figure // Baked only, with a footprint of two tiles.
	style  architecture
}

func dwarves() faction {
	red, skin, ginger, fire, rock := rgb(0xc8452f), rgb(0xf0b088), rgb(0xd9772b), rgb(0xffb340), rgb(0x8d8f9e)
	dwarf := func(name string, cloth, hair colour, hat, weapon, guard model) figure {
		return figure{name, skin, cloth, leather, 10.5, slices.Concat(dwarfHead(skin, hair), hat), weapon, guard, false}
	}
	return faction{
		name: "dwarves", banner: red,
		units: []figure{
			dwarf("guard", red, ginger, append(helmet(steel, gold), horns(bone)...), axe(), shield(red, steel)),
			dwarf("thane", red.lit(-0.2), rgb(0xe8e8ee), crown(azure), sword(steel), shield(azure, gold)),
			dwarf("miner", rgb(0x4d6f9c), rgb(0x5a3a2a), append(helmet(gold, leather), light(sunbeam, ball{0, 9, 11, 2.4}).lifted(4)), hammer(steel), nil),
			dwarf("runesmith", rgb(0xa8622d), rgb(0xb9b4b0), pointedHat(red, gold), staff(fire), nil),
		},
		giant: figure{name: "golem", skin: rock.lit(0.15), cloth: rock, trim: rgb(0xb8672f), girth: 15, head: boulder(rock.lit(0.15), fire), weapon: hammer(rock.lit(-0.2))},
		style: architecture{wall: rgb(0xa9a5a6), roof: red, window: fire, ground: rgb(0x9c8662), sides: 4, pitch: 0.8},
	}
}

func elves() faction {
	green, skin, blond, dew, bark := rgb(0x3f9e52), rgb(0xf8d2b0), rgb(0xf3d268), rgb(0x8ff0ff), rgb(0x8a5c3a)
	elf := func(name string, cloth, hair colour, hat, weapon, guard model) figure {
		return figure{name, skin, cloth, wood, 7.5, slices.Concat(elfHead(skin, hair), hat), weapon, guard, guard == nil && name != "ranger"}
	}
	return faction{
		name: "elves", banner: green,
		units: []figure{
			elf("ranger", green, blond, append(helmet(green, green.lit(-0.3)), feather(ruby)...), bow(), nil),
			elf("queen", rgb(0xe6f0e4), rgb(0xc2562e), crown(green), staff(dew), nil),
			elf("warden", rgb(0x2a8a8a), rgb(0xe4e8f0), append(helmet(gold, steel), feather(dew)...), spear(), shield(green, gold)),
			elf("druid", rgb(0x7ba23c), rgb(0x6b4630), horns(wood.lit(0.3)), staff(rgb(0xb6f05a)), nil),
		},
		giant: figure{name: "treant", skin: bark.lit(0.15), cloth: bark, trim: rgb(0x5d8a38), girth: 13, head: append(boulder(bark.lit(0.15), dew), leaves(green)...), weapon: club(bark)},
		style: architecture{wall: rgb(0xf0e4c4), roof: rgb(0x35a06a), window: dew, ground: rgb(0x74b04a), sides: 8, pitch: 1.15},
	}
}

func undead() faction {
	violet, iron, venom, flesh := rgb(0x7448b0), rgb(0x596078), rgb(0x8cff6a), rgb(0x8fae86)
	risen := func(name string, cloth colour, hat, weapon, guard model) figure {
		return figure{name, bone, cloth, iron.lit(-0.2), 7.5, slices.Concat(skull(venom), hat), weapon, guard, guard == nil}
	}
	return faction{
		name: "undead", banner: violet,
		units: []figure{
			risen("skeleton", violet, nil, sword(steel), shield(violet, iron)),
			risen("lich", violet.lit(-0.3), crown(venom), staff(venom), nil),
			risen("knight", iron, append(helmet(iron, violet), horns(violet.lit(0.3))...), axe(), shield(ruby.lit(-0.3), steel)),
			risen("warlock", rgb(0x9a3468), pointedHat(violet.lit(-0.3), venom), staff(rgb(0xf06ae0)), nil),
		},
		giant: figure{name: "brute", skin: flesh, cloth: violet.lit(-0.15), trim: iron, girth: 15, head: append(boulder(flesh, gold), horns(bone).moved(0, -5, 0).each(narrow)...), weapon: club(iron)},
		style: architecture{wall: rgb(0x6d6a86), roof: violet, window: venom, ground: rgb(0x5c5a58), sides: 6, pitch: 1.4},
	}
}

func narrow(b ball) ball { return ball{b.x * 0.75, b.y, b.z + 2, b.r} }
