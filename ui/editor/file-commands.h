/* The editor's actions on files, named "files.…": add, rename, remove, reset, restore and folder.
 */
#pragma once

#include "ui/editor/documents.h"

/* `pages` are the editor's, and the one in front has the file that is meant. Returns the group. */
GActionMap *lts_file_commands_install(GtkWidget *editor, GtkNotebook *pages,
                                      LtsDocuments *documents);
