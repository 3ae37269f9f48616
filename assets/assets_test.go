package assets_test

import (
	"bytes"
	"image/png"
	"os"
	"path/filepath"
	"testing"

	"github.com/pelletier/go-toml/v2"

	"spritekiln/assets"
)

func TestAgreesWithFyneApp(t *testing.T) {
	data, err := os.ReadFile("../FyneApp.toml")
	if err != nil {
		t.Fatal(err)
	}
	var app struct {
		Details struct{ ID, Version, Icon string }
	}
	if err := toml.Unmarshal(data, &app); err != nil {
		t.Fatal(err)
	}
	if app.Details.ID != assets.ID || app.Details.Version != assets.Version {
		t.Errorf("FyneApp.toml has %s %s, and assets.go has %s %s", app.Details.ID, app.Details.Version, assets.ID, assets.Version)
	}
	icon, err := os.ReadFile(filepath.Join("..", app.Details.Icon))
	if err != nil || !bytes.Equal(icon, assets.Icon) {
		t.Errorf("FyneApp.toml names another icon than the embedded one (%v)", err)
	}
}

func TestIconSize(t *testing.T) {
	config, err := png.DecodeConfig(bytes.NewReader(assets.Icon))
	if err != nil || config.Width != 512 || config.Height != 512 {
		t.Errorf("the icon is %d × %d (%v), want 512 × 512", config.Width, config.Height, err)
	}
}
