/* Dialogs, over the window of any widget. */
#pragma once

#include <adwaita.h>

/* `details`, such as a linker's messages, are optional, and scroll. The caller adds responses. */
AdwMessageDialog *lts_dialog_new(gpointer widget, const char *title, const char *text,
                                 const char *details);
/* The first line of `message` is the text, and the rest the details. */
void lts_dialog_tell(gpointer widget, const char *title, const char *message);
void lts_dialog_show_error(gpointer widget, const GError *error);

typedef enum {
  LTS_CHOOSE_FILE,
  LTS_CHOOSE_FILES,
  LTS_CHOOSE_FOLDER,
  LTS_CHOOSE_NEW_FILE,
} LtsChoosing;

/* `paths` has at least one. */
typedef void (*LtsChosenFunc)(gpointer widget, const char *const *paths);

/* `suggestion` is a name for a new file, or a pattern of the files to open, or NULL. */
void lts_choose_files(gpointer widget, LtsChoosing what, const char *title, const char *suggestion,
                      LtsChosenFunc func);
/* The paths of those in a list of GFile that have one. */
GStrv lts_files_dup_paths(const GSList *files);
