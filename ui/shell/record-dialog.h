/* Records a link into a workspace that is named after its output, and emits "recorded" with the
 * workspace's path. */
#pragma once

#include <adwaita.h>

#define LTS_TYPE_RECORD_DIALOG (lts_record_dialog_get_type())
G_DECLARE_FINAL_TYPE(LtsRecordDialog, lts_record_dialog, LTS, RECORD_DIALOG, AdwWindow)

typedef enum {
  LTS_RECORD_COMMAND,
  LTS_RECORD_FOLDER,
  LTS_RECORD_FILES,
} LtsRecordSource;

/* `paths` are the folder or the files to begin with. The list can be empty. */
GtkWindow *lts_record_dialog_new(GtkWindow *parent, LtsRecordSource source,
                                 const char *const *paths);
