/* GKeyFile keeps the values, for their translations and escapes. The lines are read here, since it
 * names none in its errors, merges two groups of one name, and keeps the last of two keys. */
#include "core/lessons/ini.h"

#include "core/base/error.h"
#include "core/base/i18n.h"
#include "core/base/nearest.h"

#include <glib/gstdio.h>
#include <string.h>

#define GROUP "group"
#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define MAX_FILE_BYTES (1 << 20)
#define MAX_GROUPS 101

static void free_group(gpointer data) {
  LtsIniGroup *group = data;
  g_free(group->name);
  g_hash_table_unref(group->lines);
  g_key_file_unref(group->values);
  g_free(group);
}

static gboolean add_group(GPtrArray *groups, char *line, guint number, GError **error) {
  if (!g_str_has_suffix(line, "]"))
    return lts_fail(error, LTS_ERROR_INPUT, _("the line of a group has to end with “]”"));
  line[strlen(line) - 1] = '\0';
  const char *name = g_strstrip(line + 1);
  if (groups->len == MAX_GROUPS)
    return lts_fail(error, LTS_ERROR_INPUT, _("a lesson has at most %u steps"), MAX_GROUPS - 1);
  for (guint i = 0; i < groups->len; i++)
    if (g_str_equal(((LtsIniGroup *)groups->pdata[i])->name, name))
      return lts_fail(error, LTS_ERROR_INPUT,
                      _("there is a group [%s] already; give each step its own name"), name);
  LtsIniGroup group = {g_strdup(name), g_hash_table_new(g_str_hash, g_str_equal), g_key_file_new()};
  g_hash_table_insert(group.lines, "", GUINT_TO_POINTER(number));
  g_ptr_array_add(groups, g_memdup2(&group, sizeof group));
  return TRUE;
}

static gboolean add_key(GPtrArray *groups, LtsIniKeysFunc get_keys, const char *line, guint number,
                        GError **error) {
  g_auto(GStrv) parts =
      g_regex_split_simple("^([\\w-]+)\\s*((?:\\[[A-Za-z0-9_.@-]+\\])?)\\s*=\\s*", line, 0, 0);
  if (g_strv_length(parts) != 4)
    return lts_fail(error, LTS_ERROR_INPUT,
                    _("this is neither Key=value nor a [group]; a text has to stay on one line"));
  if (groups->len == 0)
    return lts_fail(error, LTS_ERROR_INPUT, _("the file has to begin with the group [Lesson]"));
  LtsIniGroup *group = groups->pdata[groups->len - 1];
  const char *key = lts_nearest_word(parts[1], get_keys(groups->len - 1));
  if (g_ascii_strcasecmp(key, parts[1]) != 0)
    return lts_fail(error, LTS_ERROR_INPUT, _("[%s]: there is no key “%s”; did you mean “%s”?"),
                    group->name, parts[1], key);
  g_autofree char *whole = g_strconcat(key, parts[2], NULL);
  if (g_key_file_has_key(group->values, GROUP, whole, NULL))
    return lts_fail(error, LTS_ERROR_INPUT, _("this group has a key “%s” already"), whole);
  g_key_file_set_value(group->values, GROUP, whole, parts[3]);
  if (!*parts[2])
    g_hash_table_insert(group->lines, (gpointer)key, GUINT_TO_POINTER(number));
  return TRUE;
}

static gboolean read_line(GPtrArray *groups, LtsIniKeysFunc get_keys, char *line, guint number,
                          GError **error) {
  if (!*line || strchr("#;", *line))
    return TRUE;
  if (!g_utf8_validate(line, -1, NULL))
    return lts_fail(error, LTS_ERROR_INPUT, _("this is not UTF-8; save the file as UTF-8 text"));
  return *line == '[' ? add_group(groups, line, number, error)
                      : add_key(groups, get_keys, line, number, error);
}

static char *load_text(const char *path, GError **error) {
  GStatBuf status;
  g_autofree char *text = NULL;
  gsize size = 0;
  if (g_stat(path, &status) == 0 && (status.st_size > MAX_FILE_BYTES || !S_ISREG(status.st_mode)))
    lts_fail(error, LTS_ERROR_INPUT, _("it is not a file of at most 1 MiB"));
  else if (g_file_get_contents(path, &text, &size, error) && strlen(text) == size)
    return g_steal_pointer(&text);
  else if (text)
    lts_fail(error, LTS_ERROR_INPUT, _("it has NUL bytes; save it as UTF-8 text"));
  return NULL;
}

GPtrArray *lts_ini_load(const char *path, LtsIniKeysFunc get_keys, GError **error) {
  g_autofree char *text = load_text(path, error);
  if (!text)
    return NULL;
  gsize skipped = g_str_has_prefix(text, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0;
  g_auto(GStrv) lines = g_regex_split_simple("\r\n?|\n", text + skipped, G_REGEX_RAW, 0);
  g_autoptr(GPtrArray) groups = g_ptr_array_new_with_free_func(free_group);
  for (guint i = 0; lines[i]; i++)
    if (!read_line(groups, get_keys, g_strstrip(lines[i]), i + 1, error)) {
      g_prefix_error(error, _("line %u: "), i + 1);
      return NULL;
    }
  return g_steal_pointer(&groups);
}

static char *unless_empty(char *text) {
  if (text && !*g_strstrip(text))
    g_clear_pointer(&text, g_free);
  return text;
}

char *lts_ini_dup_word(const LtsIniGroup *group, const char *key) {
  return unless_empty(g_key_file_get_value(group->values, GROUP, key, NULL));
}

char *lts_ini_dup_prose(const LtsIniGroup *group, const char *key) {
  return unless_empty(g_key_file_get_locale_string(group->values, GROUP, key, NULL, NULL));
}

gboolean lts_ini_blame(const LtsIniGroup *group, const char *key, GError **error) {
  gpointer line = g_hash_table_lookup(group->lines, key);
  g_prefix_error(error, "[%s]: ", group->name);
  g_prefix_error(error, _("line %u: "),
                 GPOINTER_TO_UINT(line ? line : g_hash_table_lookup(group->lines, "")));
  return FALSE;
}
