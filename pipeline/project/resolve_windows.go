package project

import (
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/sys/windows"
)

// finalPath asks Windows itself, because filepath.EvalSymlinks does not follow
// a junction. A handle with no access does not make OneDrive download the file.
func finalPath(path string) (string, error) {
	const longest = 32_768
	name, err := windows.UTF16PtrFromString(extended(path))
	if err != nil {
		return "", err
	}
	const share = windows.FILE_SHARE_READ | windows.FILE_SHARE_WRITE | windows.FILE_SHARE_DELETE
	handle, err := windows.CreateFile(name, 0, share, nil, windows.OPEN_EXISTING, windows.FILE_FLAG_BACKUP_SEMANTICS, 0)
	if err != nil {
		return "", os.NewSyscallError("CreateFile", err)
	}
	defer windows.CloseHandle(handle) //nolint:errcheck // Nothing was written.
	buffer := make([]uint16, longest)
	if _, err := windows.GetFinalPathNameByHandle(handle, &buffer[0], longest, 0); err != nil {
		return "", os.NewSyscallError("GetFinalPathNameByHandle", err)
	}
	final := windows.UTF16ToString(buffer)
	if onServer, ok := strings.CutPrefix(final, `\\?\UNC\`); ok {
		return `\\` + onServer, nil
	}
	return strings.TrimPrefix(final, `\\?\`), nil
}

// extended returns an absolute path in the form that has no limit of 260 characters.
func extended(path string) string {
	path = filepath.Clean(path)
	switch {
	case !filepath.IsAbs(path) || strings.HasPrefix(path, `\\?\`):
		return path
	case strings.HasPrefix(path, `\\`):
		return `\\?\UNC\` + path[2:]
	}
	return `\\?\` + path
}
