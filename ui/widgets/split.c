#include "ui/widgets/split.h"

typedef struct {
  double share;
  int room; /* As last seen; 0 before the first allocation. */
  GSettings *preferences;
  const char *key;
} Split;

static int measure_room(GtkPaned *paned) {
  return gtk_widget_get_size(GTK_WIDGET(paned),
                             gtk_orientable_get_orientation(GTK_ORIENTABLE(paned)));
}

/* A paned announces new limits whenever its room changes. */
static void on_limits(GtkPaned *paned, GParamSpec *property, Split *split) {
  int room = measure_room(paned);
  if (room == split->room || room == 0)
    return;
  split->room = 0;
  gtk_paned_set_position(paned, (int)(split->share * room));
  split->room = room;
}

static void on_position(GtkPaned *paned, GParamSpec *property, Split *split) {
  int position = gtk_paned_get_position(paned), least, most;
  g_object_get(paned, "min-position", &least, "max-position", &most, NULL);
  /* At a limit, it may be the children's needs that have moved it. */
  if (split->room == 0 || measure_room(paned) != split->room || position <= least ||
      position >= most || position == (int)(split->share * split->room))
    return;
  split->share = (double)position / split->room;
  if (split->preferences)
    g_settings_set_double(split->preferences, split->key, split->share);
}

static void free_split(gpointer data, GClosure *closure) {
  g_clear_object(&((Split *)data)->preferences);
  g_free(data);
}

static GtkWidget *keep_share(GtkWidget *paned, Split state) {
  Split *split = g_memdup2(&state, sizeof state);
  g_object_set(paned, "shrink-start-child", FALSE, "shrink-end-child", FALSE, NULL);
  g_signal_connect(paned, "notify::max-position", G_CALLBACK(on_limits), split);
  g_signal_connect_data(paned, "notify::position", G_CALLBACK(on_position), split, free_split, 0);
  return paned;
}

GtkWidget *lts_split_fill(GtkWidget *paned, gpointer first, gpointer second, double share) {
  g_object_set(paned, "start-child", first, "end-child", second, NULL);
  return keep_share(paned, (Split){share});
}

void lts_split_remember(GtkWidget *paned, GSettings *preferences, const char *key) {
  keep_share(paned,
             (Split){g_settings_get_double(preferences, key), 0, g_object_ref(preferences), key});
}
