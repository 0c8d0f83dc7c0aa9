#include "ui/shell/run-picker.h"

#include "core/base/format.h"
#include "ui/widgets/table/row.h"
#include "ui/widgets/widgets.h"
#include "ui/widgets/words.h"

typedef struct {
  LtsSession *session;
  LtsPick pick;
  GListStore *rows; /* LtsRow: a title and a description, and the run's number as `id`. */
  gboolean is_updating;
} Picker;

#define PICKER_KEY "lts-picker"

/* A drop-down makes widgets for each new row at once, so the oldest runs keep theirs. */
static void replace_rows(Picker *self, const GPtrArray *rows) {
  guint n_old = g_list_model_get_n_items(G_LIST_MODEL(self->rows)), n_new = rows->len;
  for (; n_old > 0 && n_new > 0; n_old--, n_new--) {
    g_autoptr(LtsRow) old = g_list_model_get_item(G_LIST_MODEL(self->rows), n_old - 1);
    const LtsRow *new = rows->pdata[n_new - 1];
    if (old->id != new->id || !g_str_equal(g_array_index(old->cells, LtsCell, 1).text,
                                           g_array_index(new->cells, LtsCell, 1).text))
      break;
  }
  g_list_store_splice(self->rows, 0, n_old, rows->pdata, n_new);
}

static void list_runs(Picker *self) {
  const GPtrArray *history = self->session->workspace->history;
  g_autoptr(GPtrArray) rows = lts_row_array_new();
  for (guint i = history->len; i-- > 0;) {
    const LtsRunInfo *info = history->pdata[i];
    gboolean has_failed = self->pick == LTS_PICK_RUN && lts_run_info_has_failed_link(info);
    if ((info->status != LTS_RUN_DONE && !has_failed) || info->n_parts > 0)
      continue;
    LtsRow *row = lts_row_new(lts_selection_of_symbol(LTS_NONE));
    g_autofree char *title = g_strdup_printf(has_failed                   ? _("Run %s, failed")
                                             : self->pick == LTS_PICK_RUN ? _("Run %s")
                                                                          : _("against %s"),
                                             lts_format_count(info->id).text);
    g_autofree char *description = lts_run_info_describe(info);
    row->id = info->id;
    lts_row_add_text(row, title);
    lts_row_add_text(row, description);
    g_ptr_array_add(rows, row);
  }
  replace_rows(self, rows);
}

static void update(GtkDropDown *choice, LtsChange changes) {
  Picker *self = g_object_get_data(G_OBJECT(choice), PICKER_KEY);
  if (!(changes & (LTS_CHANGED_HISTORY | LTS_CHANGED_BASELINE)))
    return;
  self->is_updating = TRUE;
  if (changes & LTS_CHANGED_HISTORY)
    list_runs(self);
  const LtsScene *scene =
      self->pick == LTS_PICK_RUN ? lts_session_get_scene(self->session) : self->session->baseline;
  guint n_rows = g_list_model_get_n_items(G_LIST_MODEL(self->rows));
  guint position = n_rows ? 0 : GTK_INVALID_LIST_POSITION;
  for (guint i = 0; scene && i < n_rows; i++) {
    g_autoptr(LtsRow) row = g_list_model_get_item(G_LIST_MODEL(self->rows), i);
    if (row->id == scene->run->info->id)
      position = i;
  }
  gtk_drop_down_set_selected(choice, position);
  gtk_widget_set_visible(GTK_WIDGET(choice), scene && (self->pick == LTS_PICK_RUN || n_rows > 1));
  self->is_updating = FALSE;
}

static void on_selected(GtkDropDown *choice, GParamSpec *property, const Picker *self) {
  const LtsRow *row = gtk_drop_down_get_selected_item(choice);
  if (self->is_updating || !row)
    return;
  if (self->pick == LTS_PICK_RUN)
    lts_session_show_run(self->session, row->id, TRUE);
  else
    lts_session_choose_baseline(self->session, row->id, TRUE);
}

static void on_setup(GtkListItemFactory *factory, GtkListItem *item, gpointer is_in_list) {
  GtkWidget *box = lts_vbox_new(0, NULL);
  gtk_widget_set_valign(box, GTK_ALIGN_CENTER);
  lts_add(box, g_object_new(GTK_TYPE_LABEL, "xalign", 0.0, NULL));
  g_object_set(lts_add(box, lts_label_new(NULL, "caption dim-label")), "width-chars", 44,
               "max-width-chars", 44, "visible", is_in_list != NULL, NULL);
  gtk_list_item_set_child(item, box);
}

static void on_bind(GtkListItemFactory *factory, GtkListItem *item) {
  const LtsRow *row = gtk_list_item_get_item(item);
  GtkWidget *box = gtk_list_item_get_child(item);
  lts_label_set(gtk_widget_get_first_child(box), g_array_index(row->cells, LtsCell, 0).text);
  lts_label_set(gtk_widget_get_last_child(box), g_array_index(row->cells, LtsCell, 1).text);
}

static GtkListItemFactory *new_factory(gboolean is_in_list) {
  GtkListItemFactory *factory = gtk_signal_list_item_factory_new();
  g_signal_connect(factory, "setup", G_CALLBACK(on_setup), GINT_TO_POINTER(is_in_list));
  g_signal_connect(factory, "bind", G_CALLBACK(on_bind), NULL);
  return factory;
}

void lts_run_picker_follow(GtkDropDown *choice, LtsSession *session, LtsPick pick) {
  g_autoptr(GtkListItemFactory) in_button = new_factory(FALSE);
  g_autoptr(GtkListItemFactory) in_list = new_factory(TRUE);
  g_autoptr(GListStore) rows = g_list_store_new(LTS_TYPE_ROW);
  Picker *self = g_memdup2(&(Picker){session, pick, rows}, sizeof(Picker));
  g_object_set_data_full(G_OBJECT(choice), PICKER_KEY, self, g_free);
  g_object_set(choice, "factory", in_button, "list-factory", in_list, "model", rows, NULL);
  g_signal_connect(choice, "notify::selected", G_CALLBACK(on_selected), self);
  lts_connect(session, "changed", G_CALLBACK(update), choice);
  update(choice, LTS_CHANGED_ALL);
}

/* The end of a path tells most. */
static void on_target_setup(GtkListItemFactory *factory, GtkListItem *item, gpointer most_chars) {
  GtkWidget *label = lts_label_new(NULL, NULL);
  g_object_set(label, "ellipsize", PANGO_ELLIPSIZE_START, "max-width-chars",
               GPOINTER_TO_INT(most_chars), NULL);
  gtk_list_item_set_child(item, label);
}

static void on_target_bind(GtkListItemFactory *factory, GtkListItem *item) {
  GtkLabel *label = GTK_LABEL(gtk_list_item_get_child(item));
  const char *name = gtk_string_object_get_string(gtk_list_item_get_item(item));
  lts_label_set(GTK_WIDGET(label), name);
  gtk_label_set_width_chars(
      label, MIN((int)g_utf8_strlen(name, -1), gtk_label_get_max_width_chars(label)));
}

static void set_target_factory(GtkDropDown *choice, const char *property, int most_chars) {
  g_autoptr(GtkListItemFactory) factory = gtk_signal_list_item_factory_new();
  g_signal_connect(factory, "setup", G_CALLBACK(on_target_setup), GINT_TO_POINTER(most_chars));
  g_signal_connect(factory, "bind", G_CALLBACK(on_target_bind), NULL);
  g_object_set(choice, property, factory, NULL);
}

static void on_target_selected(GtkDropDown *choice, GParamSpec *property,
                               const LtsSession *session) {
  const LtsWorkspace *workspace = session->workspace;
  guint position = gtk_drop_down_get_selected(choice);
  if (position < g_strv_length(workspace->targets))
    gtk_widget_activate_action(GTK_WIDGET(choice), "win.open-target", "(^ay^ayx)", workspace->path,
                               workspace->targets[position],
                               workspace->scene ? workspace->scene->run->info->id
                                                : (gint64)LTS_LATEST_RUN);
}

void lts_target_picker_follow(GtkDropDown *choice, LtsSession *session) {
  const LtsWorkspace *workspace = session->workspace;
  g_autoptr(GtkStringList) names = gtk_string_list_new(NULL);
  guint chosen = 0;
  for (guint i = 0; workspace->targets[i]; i++) {
    g_autofree char *name = g_filename_display_name(workspace->targets[i]);
    gtk_string_list_append(names, name);
    chosen = g_str_equal(workspace->targets[i], workspace->target) ? i : chosen;
  }
  set_target_factory(choice, "factory", 18);
  set_target_factory(choice, "list-factory", 70);
  g_object_set(choice, "model", names, "selected", chosen, "visible", workspace->target != NULL,
               NULL);
  g_signal_connect(choice, "notify::selected", G_CALLBACK(on_target_selected), session);
}
