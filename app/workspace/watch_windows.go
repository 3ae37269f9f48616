package workspace

import (
	"encoding/binary"
	"errors"
	"path/filepath"
	"sync"
	"unicode/utf16"

	"github.com/rjeczalik/notify"
	"golang.org/x/sys/windows"
)

// watchFolders sends the system's events for some trees until stop is called, which returns
// once they have been let go. The notify package keeps a folder open after its Stop, until
// more events come, and Windows cannot finish deleting a folder that is open.
func watchFolders(dirs []string, events chan<- notify.EventInfo) (stop func()) {
	stopping, err := windows.CreateEvent(nil, 1, 0, nil)
	if err != nil {
		return func() {}
	}
	var readers sync.WaitGroup
	for _, dir := range dirs {
		r, err := openChanges(dir)
		if err == nil { // The poll covers a folder that cannot be watched.
			readers.Go(func() { r.send(events, stopping) })
		}
	}
	return func() {
		_ = windows.SetEvent(stopping) // The handle is sound.
		readers.Wait()
		_ = windows.CloseHandle(stopping)
	}
}

// changeReader reads the changes to one tree.
type changeReader struct {
	dir     string
	folder  windows.Handle
	reading windows.Overlapped
	// buffer is as large as a network drive allows.
	buffer []byte
}

// openChanges returns with the first read under way, so that no later change is missed.
func openChanges(dir string) (*changeReader, error) {
	name, err := windows.UTF16PtrFromString(dir)
	if err != nil {
		return nil, err
	}
	const (
		shared = windows.FILE_SHARE_READ | windows.FILE_SHARE_WRITE | windows.FILE_SHARE_DELETE
		flags  = windows.FILE_FLAG_BACKUP_SEMANTICS | windows.FILE_FLAG_OVERLAPPED
	)
	r := &changeReader{dir: dir, buffer: make([]byte, 64<<10)}
	r.folder, err = windows.CreateFile(name, windows.FILE_LIST_DIRECTORY, shared, nil, windows.OPEN_EXISTING, flags, 0)
	if err != nil {
		return nil, err
	}
	r.reading.HEvent, err = windows.CreateEvent(nil, 1, 0, nil)
	if err == nil {
		err = r.read()
	}
	if err != nil {
		r.close()
		return nil, err
	}
	return r, nil
}

func (r *changeReader) read() error {
	const changes = windows.FILE_NOTIFY_CHANGE_FILE_NAME | windows.FILE_NOTIFY_CHANGE_DIR_NAME | windows.FILE_NOTIFY_CHANGE_ATTRIBUTES |
		windows.FILE_NOTIFY_CHANGE_SIZE | windows.FILE_NOTIFY_CHANGE_LAST_WRITE | windows.FILE_NOTIFY_CHANGE_CREATION
	return windows.ReadDirectoryChanges(r.folder, &r.buffer[0], uint32(len(r.buffer)), true, changes, nil, &r.reading, 0)
}

func (r *changeReader) close() {
	_ = windows.CloseHandle(r.folder) // Nothing was written.
	_ = windows.CloseHandle(r.reading.HEvent)
}

// send runs until stopping is set or the folder is gone. The poll finds what is dropped.
func (r *changeReader) send(events chan<- notify.EventInfo, stopping windows.Handle) {
	defer r.close()
	for {
		first, err := windows.WaitForMultipleObjects([]windows.Handle{stopping, r.reading.HEvent}, false, windows.INFINITE)
		stopped := err != nil || first == windows.WAIT_OBJECT_0
		if stopped {
			_ = windows.CancelIoEx(r.folder, &r.reading) // The read may have ended by itself.
		}
		// The system may write to the buffer until this returns.
		var length uint32
		err = windows.GetOverlappedResult(r.folder, &r.reading, &length, true)
		if stopped || err != nil && !errors.Is(err, windows.ERROR_NOTIFY_ENUM_DIR) {
			return
		}
		for _, name := range changedNames(r.buffer[:length]) {
			select {
			case events <- changedPath(filepath.Join(r.dir, name)):
			default:
			}
		}
		if r.read() != nil {
			return
		}
	}
}

// changedNames reads FILE_NOTIFY_INFORMATION records. Each has the distance to the next, an
// action and the length of its name, and then that name in UTF-16.
func changedNames(records []byte) (names []string) {
	const header = 12
	for len(records) >= header {
		next, length := binary.LittleEndian.Uint32(records), binary.LittleEndian.Uint32(records[8:])
		name := make([]uint16, length/2)
		_, err := binary.Decode(records[header:], binary.LittleEndian, name)
		if err == nil {
			names = append(names, string(utf16.Decode(name)))
		}
		if next == 0 || int(next) > len(records) {
			break
		}
		records = records[next:]
	}
	return names
}

// changedPath is an event of which only the path counts.
type changedPath string

func (p changedPath) Path() string      { return string(p) }
func (changedPath) Event() notify.Event { return notify.All }
func (changedPath) Sys() any            { return nil }
