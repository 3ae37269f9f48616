package contest

import (
	"runtime"
	"syscall"
)

// lowerPriority lowers the priority of the calling goroutine for the rest of its life,
// and of any threads that an encoder starts from it. Its thread ends with it.
func lowerPriority() {
	const nice = 10
	runtime.LockOSThread()
	_ = syscall.Setpriority(syscall.PRIO_PROCESS, syscall.Gettid(), nice) // It may be lower already.
}
