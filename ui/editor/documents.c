#include "ui/editor/documents.h"

#include "ui/widgets/widgets.h"

#define REST_MILLISECONDS 300

G_DEFINE_FINAL_TYPE(LtsDocuments, lts_documents, G_TYPE_OBJECT)

static gboolean is_editable(GBytes *content) {
  gsize size;
  const char *text = g_bytes_get_data(content, &size);
  return size == 0 || (size <= LTS_EDITOR_MOST_BYTES && g_utf8_validate_len(text, size, NULL));
}

gboolean lts_documents_can_edit(const LtsDocuments *self, const char *name) {
  GBytes *content = g_hash_table_lookup(self->saved->files, name);
  return content && is_editable(content);
}

gboolean lts_documents_are_edited(const LtsDocuments *self) {
  return !lts_source_sets_are_equal(self->saved, self->original);
}

static GBytes *dup_content(GtkTextBuffer *buffer) {
  char *text;
  g_object_get(buffer, "text", &text, NULL);
  return g_bytes_new_take(text, strlen(text));
}

static LtsSourceSet *collect(const LtsDocuments *self) {
  LtsSourceSet *sources = lts_source_set_copy(self->saved);
  GHashTableIter buffers;
  g_hash_table_iter_init(&buffers, self->buffers);
  for (gpointer name, buffer; g_hash_table_iter_next(&buffers, &name, &buffer);) {
    g_autoptr(GBytes) content = gtk_text_buffer_get_modified(buffer) ? dup_content(buffer) : NULL;
    if (content)
      lts_source_set_put(sources, name, content);
  }
  lts_source_set_put_flags(sources, gtk_entry_buffer_get_text(self->compile_flags),
                           gtk_entry_buffer_get_text(self->link_flags));
  return sources;
}

static gboolean on_rest(gpointer data) {
  LtsDocuments *self = data;
  self->timer = 0;
  lts_documents_sync(self);
  return G_SOURCE_REMOVE;
}

static void on_typed(LtsDocuments *self) {
  if (self->is_filling)
    return;
  self->is_typed = TRUE;
  g_clear_handle_id(&self->timer, g_source_remove);
  self->timer = g_timeout_add(REST_MILLISECONDS, on_rest, self);
}

static gboolean is_ours(GFile *file) {
  g_autofree char *name = file ? g_file_get_basename(file) : NULL;
  return name &&
         (lts_file_kind_of(name) != LTS_FILE_OTHER || g_str_equal(name, LTS_PLAYGROUND_FILE));
}

/* An editor can take a file away before it writes the new one, so this waits too. */
static void on_folder_changed(LtsDocuments *self, GFile *file, GFile *other) {
  if (!self->timer && (is_ours(file) || is_ours(other)))
    self->timer = g_timeout_add(REST_MILLISECONDS, on_rest, self);
}

/* As one step that can be undone, with the cursor on the line that it was on. */
static void replace_text(GtkTextBuffer *buffer, GBytes *content) {
  gsize size;
  const char *bytes = g_bytes_get_data(content, &size);
  g_autofree char *text =
      g_utf8_make_valid(size ? bytes : "", (gssize)MIN(size, LTS_EDITOR_MOST_BYTES));
  GtkTextIter start, end;
  gtk_text_buffer_get_iter_at_mark(buffer, &start, gtk_text_buffer_get_insert(buffer));
  int line = gtk_text_iter_get_line(&start);
  gtk_text_buffer_begin_user_action(buffer);
  gtk_text_buffer_get_bounds(buffer, &start, &end);
  gtk_text_buffer_delete(buffer, &start, &end);
  gtk_text_buffer_insert(buffer, &start, text, -1);
  gtk_text_buffer_end_user_action(buffer);
  gtk_text_buffer_get_iter_at_line(buffer, &start, line);
  gtk_text_buffer_place_cursor(buffer, &start);
}

static GtkTextBuffer *add_buffer(LtsDocuments *self, const char *name, GBytes *content) {
  GtkTextBuffer *buffer =
      GTK_TEXT_BUFFER(gtk_source_buffer_new_with_language(gtk_source_language_manager_get_language(
          gtk_source_language_manager_get_default(),
          lts_file_kind_of(name) == LTS_FILE_C ? "c" : "cpp")));
  gtk_text_buffer_begin_irreversible_action(buffer);
  replace_text(buffer, content);
  gtk_text_buffer_end_irreversible_action(buffer);
  g_hash_table_insert(self->buffers, g_strdup(name),
                      lts_connect(buffer, "changed", G_CALLBACK(on_typed), self));
  return buffer;
}

static gboolean is_gone(gpointer name, gpointer buffer, gpointer sources) {
  return !g_hash_table_contains(((LtsSourceSet *)sources)->files, name);
}

static void fill_flags(GtkEntryBuffer *buffer, const char *shown, const char *flags) {
  g_autofree char *valid = g_utf8_make_valid(flags, -1);
  if (!g_str_equal(shown, flags))
    gtk_entry_buffer_set_text(buffer, valid, -1);
}

/* Takes the buffers from `shown` to what is saved. */
static void fill(LtsDocuments *self, const LtsSourceSet *shown) {
  self->is_filling = TRUE;
  g_hash_table_foreach_remove(self->buffers, is_gone, self->saved);
  g_auto(GStrv) names = lts_source_set_list(self->saved);
  for (GStrv name = names; *name; name++) {
    GtkTextBuffer *buffer = g_hash_table_lookup(self->buffers, *name);
    GBytes *content = g_hash_table_lookup(self->saved->files, *name);
    if (!buffer && g_hash_table_size(self->buffers) >= LTS_EDITOR_MOST_FILES)
      continue;
    if (!buffer)
      buffer = add_buffer(self, *name, content);
    else if (!lts_source_sets_agree(shown, self->saved, *name))
      replace_text(buffer, content);
    gtk_text_buffer_set_modified(buffer, FALSE);
  }
  fill_flags(self->compile_flags, shown->compile_flags, self->saved->compile_flags);
  fill_flags(self->link_flags, shown->link_flags, self->saved->link_flags);
  self->is_filling = FALSE;
}

/* Returns whether the folder has other sources than before. */
static gboolean exchange(LtsDocuments *self) {
  g_clear_handle_id(&self->timer, g_source_remove);
  g_clear_error(&self->trouble);
  g_autoptr(LtsSourceSet) shown = collect(self);
  g_autofree char *place = NULL;
  LtsSourceSet *now = lts_playground_save(self->folder, self->saved, shown, &place, &self->trouble);
  gboolean differs = now && !lts_source_sets_are_equal(now, self->saved);
  if (now) {
    lts_source_set_free(self->saved);
    self->saved = now;
    fill(self, shown);
  }
  LtsSourceSet *original = now ? lts_playground_load_original(self->folder, &self->trouble) : NULL;
  if (original) {
    lts_source_set_free(self->original);
    self->original = original;
  }
  if (place)
    g_signal_emit_by_name(self, "clashed", place);
  g_signal_emit_by_name(self, "changed");
  return differs;
}

gboolean lts_documents_sync(LtsDocuments *self) {
  gboolean was_typed = self->is_typed || self->trouble;
  self->is_typed = FALSE;
  if ((exchange(self) || was_typed) && !self->trouble)
    g_signal_emit_by_name(self, "rested");
  return !self->trouble;
}

static gboolean save_first(LtsDocuments *self, GError **error) {
  if (!lts_documents_sync(self))
    g_propagate_error(error, g_error_copy(self->trouble));
  return !self->trouble;
}

static gboolean change_to(LtsDocuments *self, const LtsSourceSet *next, GError **error) {
  gboolean is_changed = lts_playground_change(self->folder, self->saved, next, error);
  lts_documents_sync(self);
  return is_changed;
}

gboolean lts_documents_rename(LtsDocuments *self, const char *name, const char *next,
                              GError **error) {
  if (!save_first(self, error))
    return FALSE;
  g_autoptr(LtsSourceSet) sources = lts_source_set_copy(self->saved);
  g_autoptr(GBytes) nothing = g_bytes_new_static("", 0);
  GBytes *content = name ? g_hash_table_lookup(self->saved->files, name) : NULL;
  if (name)
    lts_source_set_put(sources, name, NULL);
  if (g_hash_table_size(sources->files) >= LTS_EDITOR_MOST_FILES)
    return lts_fail(error, LTS_ERROR_INPUT, _("the editor holds at most %d files"),
                    LTS_EDITOR_MOST_FILES);
  if (!lts_source_set_check_name(sources, next, error))
    return FALSE;
  lts_source_set_put(sources, next, content ? content : nothing);
  return change_to(self, sources, error);
}

/* Sets the sources aside first. */
static char *overwrite(LtsDocuments *self, const LtsSourceSet *next, GError **error) {
  g_autofree char *place = lts_playground_set_aside(self->folder, self->saved, error);
  return place && change_to(self, next, error) ? g_steal_pointer(&place) : NULL;
}

char *lts_documents_remove(LtsDocuments *self, const char *name, GError **error) {
  if (!save_first(self, error))
    return NULL;
  g_autoptr(LtsSourceSet) sources = lts_source_set_copy(self->saved);
  lts_source_set_put(sources, name, NULL);
  return overwrite(self, sources, error);
}

char *lts_documents_reset(LtsDocuments *self, GError **error) {
  char *place = NULL;
  if (save_first(self, error) && lts_playground_reset(self->folder, &place, error))
    lts_documents_sync(self);
  return place;
}

char *lts_documents_restore(LtsDocuments *self, const char *place, GError **error) {
  g_autofree char *path = g_build_filename(self->folder, place, NULL);
  g_autoptr(LtsPlayground) earlier =
      save_first(self, error) ? lts_playground_load(path, error) : NULL;
  return earlier ? overwrite(self, earlier->sources, error) : NULL;
}

gboolean lts_documents_move_to(LtsDocuments *self, const LtsSourceSet *original, GError **error) {
  self->is_typed = FALSE;
  exchange(self);
  gboolean is_moved = lts_playground_move_to(self->folder, original, error);
  exchange(self);
  return is_moved;
}

void lts_documents_lock(LtsDocuments *self, gboolean is_locked) {
  self->is_locked = is_locked;
  g_signal_emit_by_name(self, "changed");
}

void lts_documents_close(LtsDocuments *self) {
  if (self->monitor)
    g_file_monitor_cancel(self->monitor);
  g_clear_object(&self->monitor);
  exchange(self);
  self->is_filling = TRUE;
}

static void finalize(GObject *object) {
  LtsDocuments *self = LTS_DOCUMENTS(object);
  g_free(self->folder);
  g_hash_table_unref(self->buffers);
  g_object_unref(self->compile_flags);
  g_object_unref(self->link_flags);
  lts_source_set_free(self->saved);
  lts_source_set_free(self->original);
  g_clear_error(&self->trouble);
  G_OBJECT_CLASS(lts_documents_parent_class)->finalize(object);
}

static void lts_documents_class_init(LtsDocumentsClass *class) {
  G_OBJECT_CLASS(class)->finalize = finalize;
  lts_signal_new(class, "rested", G_TYPE_NONE);
  lts_signal_new(class, "changed", G_TYPE_NONE);
  lts_signal_new(class, "clashed", G_TYPE_STRING);
}

static void lts_documents_init(LtsDocuments *self) {
  self->buffers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_object_unref);
  self->compile_flags =
      lts_connect(gtk_entry_buffer_new("", 0), "notify::text", G_CALLBACK(on_typed), self);
  self->link_flags =
      lts_connect(gtk_entry_buffer_new("", 0), "notify::text", G_CALLBACK(on_typed), self);
  self->saved = lts_source_set_new();
  self->original = lts_source_set_new();
}

LtsDocuments *lts_documents_new(const char *folder) {
  LtsDocuments *self = g_object_new(LTS_TYPE_DOCUMENTS, NULL);
  g_autoptr(GFile) file = g_file_new_for_path(folder);
  self->folder = g_strdup(folder);
  self->monitor = g_file_monitor_directory(file, G_FILE_MONITOR_WATCH_MOVES, NULL, NULL);
  if (self->monitor)
    lts_connect(self->monitor, "changed", G_CALLBACK(on_folder_changed), self);
  exchange(self);
  return self;
}
