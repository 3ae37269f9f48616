package picker

// #cgo pkg-config: gtk+-3.0
// #include <stdlib.h>
// #include <gtk/gtk.h>
//
// static GSList *choose_files(const char *title) {
// 	GtkFileChooserNative *dialog = gtk_file_chooser_native_new(title, NULL, GTK_FILE_CHOOSER_ACTION_OPEN, "_Add", NULL);
// 	gtk_file_chooser_set_select_multiple(GTK_FILE_CHOOSER(dialog), TRUE);
// 	if (gtk_native_dialog_run(GTK_NATIVE_DIALOG(dialog)) != GTK_RESPONSE_ACCEPT) return NULL;
// 	return gtk_file_chooser_get_filenames(GTK_FILE_CHOOSER(dialog));
// }
import "C"

import "errors"

// showFiles frees nothing, as its process ends with the dialog.
func showFiles(title string) (paths []string, err error) {
	if C.gtk_init_check(nil, nil) == 0 {
		return nil, errors.New("GTK has no display")
	}
	for file := C.choose_files(C.CString(title)); file != nil; file = file.next {
		paths = append(paths, C.GoString((*C.char)(file.data)))
	}
	return paths, nil
}
