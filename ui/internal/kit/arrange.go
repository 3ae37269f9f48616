package kit

import "fyne.io/fyne/v2"

// Arrange lays a container out again after something in it changed size. Unlike
// Refresh, it draws none of the pictures in it anew.
func Arrange(c *fyne.Container) { c.Layout.Layout(c.Objects, c.Size()) }
