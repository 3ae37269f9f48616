package picker

import "context"

// Pick blocks until the user has chosen, and returns nothing if they cancelled. It
// must not be called on the main thread.
func Pick(_ context.Context, kind Kind, title string) ([]string, error) { return show(kind, title) }
