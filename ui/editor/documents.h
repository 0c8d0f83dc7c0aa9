/* A playground's files and flags as text buffers, kept in step with its folder: what is typed is
 * saved when typing rests, and what another program writes is read.
 *
 * It emits "rested" when typing has been saved, or another program has changed the sources;
 * "changed" when the files, the original or the trouble may be others; and
 * "clashed", with the folder in which another program's change has been set aside. */
#pragma once

#include "core/playground/playground.h"

#include <gtksourceview/gtksource.h>

#define LTS_EDITOR_MOST_FILES 100
#define LTS_EDITOR_MOST_BYTES (1 << 20)

#define LTS_TYPE_DOCUMENTS (lts_documents_get_type())
G_DECLARE_FINAL_TYPE(LtsDocuments, lts_documents, LTS, DOCUMENTS, GObject)

/* Others only read it. */
struct _LtsDocuments {
  GObject parent;
  char *folder;
  GHashTable *buffers; /* From a file's name to its GtkSourceBuffer. */
  GtkEntryBuffer *compile_flags;
  GtkEntryBuffer *link_flags;
  LtsSourceSet *saved; /* What the folder had when it was last read or written. */
  LtsSourceSet *original;
  GError *trouble; /* Why that failed the last time, or NULL. */
  GFileMonitor *monitor;
  guint timer;
  gboolean is_locked;
  gboolean is_typed;   /* Since it last rested. */
  gboolean is_filling; /* What happens to the buffers is not typing. */
};

LtsDocuments *lts_documents_new(const char *folder);
/* Saves, and stops watching. */
void lts_documents_close(LtsDocuments *self);

/* Locked documents are only looked at. In a folder from elsewhere, a file can be a link to any of
 * the user's own. */
void lts_documents_lock(LtsDocuments *self, gboolean is_locked);

/* Saves and reads now. FALSE if there is trouble. */
gboolean lts_documents_sync(LtsDocuments *self);
gboolean lts_documents_are_edited(const LtsDocuments *self);
/* A file that is too long, or is not UTF-8 text, is shown and never written. */
gboolean lts_documents_can_edit(const LtsDocuments *self, const char *name);

/* Each of these saves first. With NULL for `name`, this one adds an empty file. */
gboolean lts_documents_rename(LtsDocuments *self, const char *name, const char *next,
                              GError **error);
/* These three return where the sources have been set aside. The last brings such sources back. */
char *lts_documents_remove(LtsDocuments *self, const char *name, GError **error);
char *lts_documents_reset(LtsDocuments *self, GError **error);
char *lts_documents_restore(LtsDocuments *self, const char *place, GError **error);
/* As lts_playground_move_to(). It is no edit, so it does not emit "rested". */
gboolean lts_documents_move_to(LtsDocuments *self, const LtsSourceSet *original, GError **error);
