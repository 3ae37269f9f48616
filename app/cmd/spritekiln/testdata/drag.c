// Stands in for a file manager: a small window at the screen's corner, from which the URIs
// on the command line can be dragged. It prints a line when it is in sight, and another when
// it has handed them over.
#include <gtk/gtk.h>
#include <stdio.h>

static void say(const char *line) {
	puts(line);
	fflush(stdout);
}

static gboolean mapped(GtkWidget *window, GdkEvent *event, gpointer unused) {
	say("ready");
	return FALSE;
}

static void began(GtkWidget *window, GdkDragContext *drag, gpointer unused) { say("dragging"); }

static void asked(GtkWidget *window, GdkDragContext *drag, GtkSelectionData *data, guint info, guint time, gpointer uris) {
	gtk_selection_data_set_uris(data, uris);
	say("dropped");
}

int main(int argc, char **argv) {
	gtk_init(&argc, &argv);
	GtkWidget *window = gtk_window_new(GTK_WINDOW_POPUP);
	gtk_window_set_default_size(GTK_WINDOW(window), 60, 60);
	gtk_window_move(GTK_WINDOW(window), 1320, 20);
	gtk_drag_source_set(window, GDK_BUTTON1_MASK, NULL, 0, GDK_ACTION_COPY);
	gtk_drag_source_add_uri_targets(window);
	g_signal_connect(window, "map-event", G_CALLBACK(mapped), NULL);
	g_signal_connect(window, "drag-begin", G_CALLBACK(began), NULL);
	g_signal_connect(window, "drag-data-get", G_CALLBACK(asked), argv + 1);
	gtk_widget_show(window);
	gtk_main();
}
