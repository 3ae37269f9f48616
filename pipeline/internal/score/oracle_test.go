package score

import (
	"image"
	"math"
)

// This file is SSIMULACRA 2.1 as it is defined, with nothing left out and no
// care for speed. It shares no code or constant with the package.

// oracleWeights is by channel (X, Y, B), scale, and then as in weights.
var oracleWeights = [3][6][6]float64{
	{
		{0, 0.0007376606707406586, 0, 0, 0.0007793481682867309, 0},
		{0, 0.0004371155730107379, 0, 1.1041726426657346, 0.00066284834129271, 0.00015231632783718752},
		{0, 0.0016406437456599754, 0, 1.8422455520539298, 11.441172603757666, 0},
		{0.0007989109436015163, 0.000176816438078653, 0, 1.8787594979546387, 10.94906990605142, 0},
		{0.0007289346991508072, 0.9677937080626833, 0, 0.00014003424285435884, 0.9981766977854967, 0.00031949755934435053},
		{0.0004550992113792063, 0, 0, 0.0013648766163243398, 0, 0},
	},
	{
		{0, 0, 0, 7.466890328078848, 0, 17.445833984131262},
		{0.0006235601634041466, 0, 0, 6.683678146179332, 0.00037724407979611296, 1.027889937768264},
		{225.20515300849274, 0, 0, 19.213238186143016, 0.0011401524586618361, 0.001237755635509985},
		{176.39317598450694, 0, 0, 24.43300999870476, 0.28520802612117757, 0.0004485436923833408},
		{0, 0, 0, 34.77906344483772, 44.835625328877896, 0},
		{0, 0, 0, 0, 0, 0},
	},
	{
		{0, 0.0008680556573291698, 0, 0, 0, 0},
		{0, 0.0005313191874358747, 0, 0.00016533814161379112, 0, 0},
		{0, 0, 0, 0.0004179171803251336, 0.0017290828234722833, 0},
		{0.0020827005846636437, 0, 0, 8.826982764996862, 23.19243343998926, 0},
		{95.1080498811086, 0.9863978034400682, 0.9834382792465353, 0.0012286405048278493, 171.2667255897307, 0.9807858872435379},
		{0, 0, 0, 0.0005130064588990679, 0, 0.00010854057858411537},
	},
}

// oracleTaps is the impulse response of the definition's recursive Gaussian.
var oracleTaps = []float64{0.2646211054881986, 0.21292859201042227, 0.10933537277746035, 0.03601111465836439, 0.009414367809653733}

type plane struct {
	w, h int
	v    []float64
}

func newPlane(w, h int, at func(x, y int) float64) plane {
	p := plane{w, h, make([]float64, w*h)}
	for i := range p.v {
		p.v[i] = at(i%w, i/w)
	}
	return p
}

func (p plane) at(x, y int) float64 {
	if x < 0 || y < 0 || x >= p.w || y >= p.h {
		return 0
	}
	return p.v[y*p.w+x]
}

func (p plane) times(q plane) plane {
	return newPlane(p.w, p.h, func(x, y int) float64 { return p.at(x, y) * q.at(x, y) })
}

func (p plane) blurredAlong(dx, dy int) plane {
	return newPlane(p.w, p.h, func(x, y int) float64 {
		sum := oracleTaps[0] * p.at(x, y)
		for i := 1; i < len(oracleTaps); i++ {
			sum += oracleTaps[i] * (p.at(x-i*dx, y-i*dy) + p.at(x+i*dx, y+i*dy))
		}
		return sum
	})
}

func (p plane) blurred() plane {
	return p.blurredAlong(1, 0).blurredAlong(0, 1)
}

func (p plane) halved() plane {
	return newPlane((p.w+1)/2, (p.h+1)/2, func(x, y int) float64 {
		right, below := min(2*x+1, p.w-1), min(2*y+1, p.h-1)
		return (p.at(2*x, 2*y) + p.at(right, 2*y) + p.at(2*x, below) + p.at(right, below)) / 4
	})
}

func oracleLight(img *image.NRGBA, grey float64) (rgb [3]plane) {
	for c := range rgb {
		rgb[c] = newPlane(img.Rect.Dx(), img.Rect.Dy(), func(x, y int) float64 {
			pixel := img.Pix[y*img.Stride+4*x:]
			alpha := float64(pixel[3]) / 255
			v := alpha*float64(pixel[c])/255 + (1-alpha)*grey
			if v <= 0.04045 {
				return v / 12.92
			}
			return math.Pow((v+0.055)/1.055, 2.4)
		})
	}
	return rgb
}

func oracleXYB(rgb [3]plane) [3]plane {
	const bias = 0.0037930732552754493
	w, h := rgb[0].w, rgb[0].h
	response := func(red, blue float64) plane {
		return newPlane(w, h, func(x, y int) float64 {
			mix := red*rgb[0].at(x, y) + (1-red-blue)*rgb[1].at(x, y) + blue*rgb[2].at(x, y)
			return math.Cbrt(mix+bias) - math.Cbrt(bias)
		})
	}
	l, m, s := response(0.30, 0.078), response(0.23, 0.078), response(0.24342268924547819, 0.5518098665095536)
	return [3]plane{
		newPlane(w, h, func(x, y int) float64 { return 14*(l.at(x, y)-m.at(x, y))/2 + 0.42 }),
		newPlane(w, h, func(x, y int) float64 { return (l.at(x, y)+m.at(x, y))/2 + 0.01 }),
		newPlane(w, h, func(x, y int) float64 { return s.at(x, y) - (l.at(x, y)+m.at(x, y))/2 + 0.55 }),
	}
}

func oracleNorms(a, b plane) (norms [6]float64) {
	meanA, meanB := a.blurred(), b.blurred()
	aa, bb, ab := a.times(a).blurred(), b.times(b).blurred(), a.times(b).blurred()
	for i := range a.v {
		ma, mb := meanA.v[i], meanB.v[i]
		ssim := (1 - (ma-mb)*(ma-mb)) * (2*(ab.v[i]-ma*mb) + 0.0009) / (aa.v[i] - ma*ma + bb.v[i] - mb*mb + 0.0009)
		edge := (1+math.Abs(b.v[i]-mb))/(1+math.Abs(a.v[i]-ma)) - 1
		for k, e := range []float64{max(1-ssim, 0), max(edge, 0), max(-edge, 0)} {
			norms[k] += e / float64(len(a.v))
			norms[k+3] += e * e * e * e / float64(len(a.v))
		}
	}
	for k := 3; k < 6; k++ {
		norms[k] = math.Pow(norms[k], 0.25)
	}
	return norms
}

func oracleOver(original, decoded *image.NRGBA, grey float64) float64 {
	a, b := oracleLight(original, grey), oracleLight(decoded, grey)
	sum := 0.0
	for scale := range 6 {
		xybA, xybB := oracleXYB(a), oracleXYB(b)
		for c := range 3 {
			for k, norm := range oracleNorms(xybA[c], xybB[c]) {
				sum += oracleWeights[c][scale][k] * norm
			}
			a[c], b[c] = a[c].halved(), b[c].halved()
		}
	}
	sum *= 0.9562382616834844
	sum = 2.326765642916932*sum - 0.020884521182843837*sum*sum + 6.248496625763138e-05*sum*sum*sum
	return 100 - 10*math.Pow(sum, 0.6276336467831387)
}

// oracle scores pictures that are large enough for all six scales.
func oracle(original, decoded *image.NRGBA) float64 {
	dark := oracleOver(original, decoded, 0.1)
	if original.Opaque() && decoded.Opaque() {
		return dark
	}
	return min(dark, oracleOver(original, decoded, 0.9))
}
