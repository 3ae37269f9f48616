package picker

import (
	"context"
	"runtime"

	"golang.org/x/sys/windows"
)

// Pick blocks until the user has chosen, and returns nothing if they cancelled. The
// dialog changes the working directory while it is open.
func Pick(_ context.Context, kind Kind, title string) ([]string, error) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	if err := windows.CoInitializeEx(0, windows.COINIT_APARTMENTTHREADED); err != nil {
		return nil, err
	}
	defer windows.CoUninitialize()
	return show(kind, title)
}
