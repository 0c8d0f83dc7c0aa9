/* The members of a static library, ordinary or thin, in the GNU or the BSD format. */
#pragma once

#include "core/base/error.h"

typedef struct {
  char *name;     /* In a thin archive, a path from the archive's folder. */
  guint64 header; /* Where its header is. lld names the member after this. */
  guint64 offset; /* Where its data is, unless the archive is thin. */
  guint64 size;
} LtsMember;

#define LTS_ARCHIVE_MAGIC "!<arch>\n"
#define LTS_THIN_ARCHIVE_MAGIC "!<thin>\n"

/* Returns an array of LtsMember, in the file's order. `path` is for messages. */
GArray *lts_archive_read_members(GBytes *archive, const char *path, GError **error);

/* The path by which lld opens a member of the thin archive at `path`. */
char *lts_archive_dup_member_path(const char *path, const LtsMember *member);
