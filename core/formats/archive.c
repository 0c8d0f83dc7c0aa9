#include "core/formats/archive.h"

#include "core/base/i18n.h"

#include <ar.h>
#include <string.h>

typedef struct {
  const char *data;
  gsize size;
  gboolean thin;
  const char *long_names;
  gsize long_names_size;
} Reader;

static gboolean read_decimal(const char *field, gsize width, guint64 *number) {
  gsize i = 0;
  for (*number = 0; i < width && g_ascii_isdigit(field[i]); i++)
    *number = *number * 10 + (guint64)(field[i] - '0');
  return i > 0 && (i == width || field[i] == ' ');
}

/* GNU: `/OFFSET` points into a table of names, each ended by "/\n". */
static char *dup_long_name(const Reader *reader, guint64 offset) {
  if (offset >= reader->long_names_size)
    return NULL;
  const char *name = reader->long_names + offset;
  const char *end = memmem(name, MIN(reader->long_names_size - offset, PATH_MAX), "/\n", 2);
  return end ? g_strndup(name, (gsize)(end - name)) : NULL;
}

static char *dup_name(const Reader *reader, const char *field, gsize width, LtsMember *member) {
  guint64 number;
  if (field[0] == '/')
    return read_decimal(field + 1, width - 1, &number) ? dup_long_name(reader, number) : NULL;
  /* BSD: `#1/LENGTH` says that the data begins with the name. */
  if (!reader->thin && memcmp(field, "#1/", 3) == 0 &&
      read_decimal(field + 3, width - 3, &number)) {
    if (number > member->size)
      return NULL;
    member->offset += number;
    member->size -= number;
    return g_strndup(reader->data + member->offset - number, number);
  }
  const char *slash = memchr(field, '/', width);
  return slash ? g_strndup(field, (gsize)(slash - field)) : g_strchomp(g_strndup(field, width));
}

/* Moves `position` to the next header. */
static gboolean read_member(Reader *reader, guint64 *position, GArray *members) {
  if (reader->size - *position < sizeof(struct ar_hdr))
    return FALSE;
  const struct ar_hdr *header = (const struct ar_hdr *)(reader->data + *position);
  LtsMember member = {.header = *position, .offset = *position + sizeof *header};
  if (memcmp(header->ar_fmag, ARFMAG, sizeof header->ar_fmag) != 0 ||
      !read_decimal(header->ar_size, sizeof header->ar_size, &member.size))
    return FALSE;
  gboolean is_table = header->ar_name[0] == '/' && !g_ascii_isdigit(header->ar_name[1]);
  guint64 stored = reader->thin && !is_table ? 0 : member.size;
  if (stored > reader->size - member.offset)
    return FALSE;
  *position = member.offset + stored + stored % 2;

  if (is_table && header->ar_name[1] == '/') {
    reader->long_names = reader->data + member.offset;
    reader->long_names_size = member.size;
  }
  if (is_table)
    return TRUE;
  member.name = dup_name(reader, header->ar_name, sizeof header->ar_name, &member);
  if (member.name)
    g_array_append_val(members, member);
  return member.name != NULL;
}

static void clear_member(gpointer member) {
  g_free(((LtsMember *)member)->name);
}

GArray *lts_archive_read_members(GBytes *archive, const char *path, GError **error) {
  Reader reader = {0};
  reader.data = g_bytes_get_data(archive, &reader.size);
  reader.thin = reader.size >= SARMAG && memcmp(reader.data, LTS_THIN_ARCHIVE_MAGIC, SARMAG) == 0;
  g_autoptr(GArray) members = g_array_new(FALSE, FALSE, sizeof(LtsMember));
  g_array_set_clear_func(members, clear_member);
  for (guint64 position = SARMAG; position < reader.size;) {
    if (!read_member(&reader, &position, members)) {
      lts_fail(error, LTS_ERROR_INPUT, _("%s: the archive is truncated or damaged; build it again"),
               path);
      return NULL;
    }
  }
  return g_steal_pointer(&members);
}

char *lts_archive_dup_member_path(const char *path, const LtsMember *member) {
  const char *slash = strrchr(path, '/');
  if (!slash || g_path_is_absolute(member->name))
    return g_strdup(member->name);
  return g_strdup_printf("%.*s/%s", (int)(slash - path), path, member->name);
}
