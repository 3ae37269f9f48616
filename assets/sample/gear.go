package sample

import (
	"math"
	"slices"
)

// Heads, and what is worn on them.

func face(skin colour) model {
	return append(pair(
		mark(ink, ball{4.2, -0.4, 9.6, 1.35}, ball{4.2, -2, 9.6, 1.35}),
		mark(sunbeam, ball{4, 0, 9.9, 0.55}).lifted(0.3),
	), solid(skin, ball{0, 0, 0, 11}))
}

func dwarfHead(skin, hair colour) model {
	return slices.Concat(face(skin), pair(solid(hair.lit(0.12), ball{1.5, -5, 11, 2.2}, ball{7, -7, 9, 1.3}).lifted(1)), model{
		solid(hair, ball{-6, -7, 5, 4.2}, ball{6, -7, 5, 4.2}, ball{0, -11, 8, 5.5}, ball{0, -18, 10, 1.8}),
		solid(hair, ball{-5, -3, -5, 6}, ball{5, -3, -5, 6}, ball{0, -7, -6, 5}),
		solid(skin.mix(ruby, 0.2), ball{0, -3, 11.5, 2.3}).lifted(2),
	})
}

func elfHead(skin, hair colour) model {
	return slices.Concat(face(skin), pair(
		solid(skin, ball{10.5, -1.5, 0, 2.4}, ball{18, 3.5, -2, 0.5}).lifted(-0.5),
	), model{
		solid(hair, ball{0, 1, -3, 11}, ball{-6, -11, -5, 4}, ball{6, -11, -5, 4}).lifted(1.5),
		solid(hair, dome(0.5, 11.8, 0.42)...).lifted(3.5),
		mark(skin.mix(ruby, 0.55), ball{-1, -5.6, 9, 0.55}, ball{1, -5.6, 9, 0.55}),
	})
}

func skull(eyes colour) model {
	return slices.Concat(model{
		solid(bone.lit(-0.1), ball{-3, -9, 4, 3}, ball{3, -9, 4, 3}).lifted(-4.2),
		solid(bone, ball{0, 0.5, 0, 10.5}),
		mark(ink, ball{0, -3.6, 9.5, 0.5}, ball{-0.8, -5, 9, 0.6}, ball{0.8, -5, 9, 0.6}),
		mark(ink, ball{0, -7.6, 7, 0.5}, ball{0, -9.6, 7, 0.5}),
	}, pair(
		mark(ink, ball{4.1, -0.6, 8.4, 2.9}),
		light(eyes, ball{4.1, -0.6, 8.8, 1.25}).lifted(0.5),
		mark(ink, ball{2.4, -7.4, 6.6, 0.5}, ball{2.4, -9.4, 6.6, 0.5}),
	))
}

// boulder is the small, sunken head of a giant.
func boulder(c, eyes colour) model {
	return append(pair(
		light(eyes, ball{3.4, -2, 11, 1.4}),
		mark(c.lit(-0.6), ball{1.6, 0, 11, 0.8}, ball{5.6, 1.6, 9.6, 0.8}).lifted(1.5),
	),
		solid(c, ball{0, 0, 2, 8}, ball{-3.5, -5, 5, 5}, ball{3.5, -5, 5, 5}).lifted(-2),
		mark(c.lit(-0.7), ball{-3, -6.5, 10, 0.7}, ball{3, -6.5, 10, 0.7}),
	)
}

func helmet(metal, band colour) model {
	return model{
		solid(band, append(ring(4.5, 11.8), ring(6.5, 11.6)...)...).lifted(4),
		solid(metal, dome(3, 11.6, 0.35)...).lifted(4),
	}
}

func horns(c colour) model {
	return pair(
		solid(c, ball{15, 10, 0, 2.3}, ball{15.5, 18, 1, 0.5}).lifted(2),
		solid(c, ball{10.5, 7.5, 0, 2.8}, ball{15, 10, 0, 2.3}).lifted(2),
	)
}

func pointedHat(c, band colour) model {
	return model{
		solid(c, ring(6, 15.5)...).lifted(4),
		solid(band, append(ring(7, 9.4), ring(9.5, 8.2)...)...).lifted(4),
		solid(c, append(ring(9.5, 8.2), ball{2, 25, -4, 0.9})...).lifted(4.6),
	}
}

func feather(c colour) model {
	return model{solid(c, ball{7, 10, 0, 0.8}, ball{10, 16, -3, 2.3}, ball{11, 21, -7, 0.6}).lifted(7)}
}

func crown(gem colour) model {
	m := model{solid(gold, append(ring(7, 9.6), ring(9.5, 9.8)...)...).lifted(4), solid(gem, ball{0, 8.5, 10, 1.7}).lifted(6)}
	for i := range 7 {
		spike := model{solid(gold, ball{0, 10, 8.2, 1.9}, ball{0, 16.5, 9.6, 0.5})}
		m = append(m, spike.turned(float64(i) * 2 * math.Pi / 7)[0].lifted(13))
	}
	return m
}

func leaves(c colour) model {
	return append(pair(solid(c.lit(-0.15), ball{10, 8, -1, 7}), solid(c, ball{5.5, 14, 0, 7}).lifted(3)),
		solid(c.lit(0.15), ball{0, 10, 4, 6}).lifted(5), solid(ruby, ball{-8, 12, 6, 1.5}).lifted(6))
}

// What is held.

func shaft(from, to float64) part {
	return solid(wood, ball{0, from, 0, 1.2}, ball{0, to, 0, 1.2}).lifted(-0.5)
}

func sword(blade colour) model {
	return model{
		shaft(-5, 4),
		solid(gold, ball{0, -6, 0, 1.8}),
		solid(blade, ball{0, 5, 0, 2.3}, ball{0, 22, 0, 2.5}, ball{0, 28, 0, 0.5}),
		mark(blade.lit(0.7), ball{0, 8, 0, 0.5}, ball{0, 22, 0, 0.5}),
		solid(gold, ball{0, 4.5, -5, 1.4}, ball{0, 4.5, 5, 1.4}),
	}
}

func axe() model {
	return model{
		shaft(-7, 24),
		solid(steel, ball{0, 19, -1, 2.4}, ball{0, 26, 9, 0.6}, ball{0, 19, 9.5, 2}, ball{0, 12, 9, 0.6}),
		solid(gold, ball{0, 17, 0, 1.8}, ball{0, 21, 0, 1.8}).lifted(8),
	}
}

func hammer(head colour) model {
	return model{
		shaft(-6, 18),
		solid(head, ball{0, 16, -6, 1.5}, ball{0, 22, -6, 1.5}, ball{0, 16, 6, 1.5}, ball{0, 22, 6, 1.5}, ball{-2, 19, 0, 3}, ball{2, 19, 0, 3}),
		solid(gold, ball{0, 15.5, 0, 1.5}, ball{0, 22.5, 0, 1.5}),
	}
}

func spear() model {
	return model{shaft(-14, 24), solid(ruby, ball{0, 22, 0, 2}), solid(steel, ball{0, 23, 0, 0.8}, ball{0, 27, 0, 2.7}, ball{0, 35, 0, 0.5})}
}

func staff(gem colour) model {
	return model{
		shaft(-16, 22), solid(gold, ball{0, 19, 0, 1.4}, ball{0, 22, 0, 2.6}),
		light(gem, ball{0, 27, 0, 3.6}), solid(gem, ball{0, 27, 0, 3.6}), mark(sunbeam, ball{-0.8, 28.2, 0, 1.1}).lifted(2),
	}
}

func club(c colour) model {
	return model{solid(c, ball{0, -4, 0, 1.8}, ball{0, 19, 0, 5}), solid(bone, ball{0, 18, 4, 1.5}, ball{0, 19, 9, 0.5}), solid(bone, ball{0, 20, -4, 1.5}, ball{0, 22, -9, 0.5})}
}

func bow() model {
	m := model{mark(bone, ball{0, -17, -6, 0.5}, ball{0, 17, -6, 0.5})}
	for _, up := range []float64{-1, 1} {
		m = append(m,
			solid(wood.lit(0.2), ball{0, up * 10, -0.5, 1.4}, ball{0, up * 18, -6, 0.8}),
			solid(wood.lit(0.2), ball{0, 0, 1, 1.6}, ball{0, up * 10, -0.5, 1.4}))
	}
	return m
}

func shield(c, rim colour) model {
	return model{
		solid(rim, append(ring(0, 9), ring(-1, 9)...)...).lifted(2),
		solid(c, ring(0.3, 6.8)...).lifted(2),
		solid(rim, ball{0, 1, 0, 2.2}).lifted(2),
	}.raised(-0.72).moved(0, 0, 3.5)
}
