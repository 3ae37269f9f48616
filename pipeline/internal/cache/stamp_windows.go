package cache

import (
	"unsafe"

	"golang.org/x/sys/windows"

	"spritekiln/pipeline/internal/atomicfile"
)

// basicInfo is FILE_BASIC_INFO, the only place that gives the change time.
type basicInfo struct {
	Created, Accessed, Written, Changed windows.Filetime
	Attributes, _                       uint32
}

// stampOf leaves Changed at zero on a file system that does not keep it, and
// such a file is hashed on every run.
func stampOf(disk string) (stamp, error) {
	file, err := atomicfile.Open(disk)
	if err != nil {
		return stamp{}, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return stamp{}, err
	}
	at := stamp{Size: info.Size(), Modified: info.ModTime().UnixNano()}
	var basic basicInfo
	err = windows.GetFileInformationByHandleEx(windows.Handle(file.Fd()), windows.FileBasicInfo,
		(*byte)(unsafe.Pointer(&basic)), uint32(unsafe.Sizeof(basic)))
	if err == nil && basic.Changed != (windows.Filetime{}) {
		at.Changed = basic.Changed.Nanoseconds()
	}
	return at, nil
}
