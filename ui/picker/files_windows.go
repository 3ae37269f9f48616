package picker

import (
	"fmt"
	"path/filepath"
	"strings"
	"unicode/utf16"
	"unsafe"

	"github.com/TheTitanrain/w32"
	"golang.org/x/sys/windows"
)

// nameRoom holds the names of some ten thousand files.
const nameRoom = 1 << 19

func showFiles(title string) ([]string, error) {
	chosen := make([]uint16, nameRoom)
	request := w32.OPENFILENAME{
		File: &chosen[0], MaxFile: nameRoom, Title: windows.StringToUTF16Ptr(title),
		Flags: w32.OFN_ALLOWMULTISELECT | w32.OFN_EXPLORER | w32.OFN_FILEMUSTEXIST | w32.OFN_NOCHANGEDIR,
	}
	request.StructSize = uint32(unsafe.Sizeof(request))
	if !w32.GetOpenFileName(&request) {
		if code := w32.CommDlgExtendedError(); code != 0 {
			return nil, fmt.Errorf("the file dialog failed with code %#x", code)
		}
		return nil, nil
	}
	// One file comes as its path, and several as their folder and then their names.
	list, _, _ := strings.Cut(string(utf16.Decode(chosen)), "\x00\x00")
	parts := strings.Split(list, "\x00")
	if len(parts) == 1 {
		return parts, nil
	}
	var paths []string
	for _, name := range parts[1:] {
		paths = append(paths, filepath.Join(parts[0], name))
	}
	return paths, nil
}
