/* Response files: `@FILE` on a linker's command line stands for the words in FILE. */
#pragma once

#include "core/base/error.h"

/* Replaces each `@FILE`, relative to `directory`, as lld does, and each `-mllvm=@FILE` with an
 * `-mllvm=` for each option in it. `is_whole` says whether all of those files were there. */
GStrv lts_response_files_expand(const char *const *words, const char *directory, gboolean *is_whole,
                                GError **error);

/* Splits text at white space, with quotes and backslashes as GNU tools read them. */
GStrv lts_response_file_split(const char *text, gsize size);

/* If the command is too long for the kernel, moves its arguments into a response file in
 * `folder`. Takes `command`. */
GStrv lts_response_file_shorten(GStrv command, const char *folder, GError **error);
