package layout

import (
	"reflect"
	"testing"

	"pgregory.net/rapid"
)

func TestPackKeepsTheRules(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		sprites, maxSide := drawGroup(t)
		sheets := Pack(sprites, maxSide)
		checkSheets(t, sheets, sprites, maxSide)
		if !reflect.DeepEqual(Update(sheets, sprites, maxSide), sheets) {
			t.Fatal("changed")
		}
		sprites[0] = drawSprite(t, sprites[0].Name, sprites, maxSide)
		sprites = append(sprites, drawSprite(t, "new", sprites, maxSide))
		checkSheets(t, Update(sheets, sprites, maxSide), sprites, maxSide)
	})
}
