#include "core/capture/snapshot/linked-files.h"

#include "core/base/files.h"
#include "core/base/i18n.h"
#include "core/capture/command/link-line.h"
#include "core/capture/snapshot/stage.h"

#include <string.h>

#define OUTPUT LTS_STAGE_PRIVATE "/resolved"

/* No module has a line break in its name, so none is compiled. The rest spares lld its own choice
 * of imports, and the compiling of full-LTO modules. */
static const char *const options[] = {
    "--save-temps=resolution",
    "--thinlto-single-module=\n",
    "--mllvm=-import-instr-limit=0",
    "--lto-O0",
    "--lto-emit-llvm",
    "--no-fatal-warnings",
    ("--output=" OUTPUT),
    NULL,
};

static void clear_file(gpointer data) {
  LtsLinkedFile *file = data;
  g_free((char *)file->link_name);
  g_bytes_unref(file->resolution);
}

static gboolean ends_with_flags(const char *start, const char *end) {
  while (end > start && (end[-1] == 'p' || end[-1] == 'l' || end[-1] == 'x' || end[-1] == 'r'))
    end--;
  return end > start && end[-1] == ',';
}

/* Returns the place after the flags. A symbol's name can hold commas and line breaks. */
static const char *skip_symbol(const char *symbol, const char *end) {
  const char *line_end = memchr(symbol, '\n', (gsize)(end - symbol));
  while (line_end && !ends_with_flags(symbol, line_end))
    line_end = memchr(line_end + 1, '\n', (gsize)(end - line_end - 1));
  return line_end ? line_end + 1 : NULL;
}

/* Returns the place after the file's last symbol, or NULL if the text is cut short. */
static const char *read_file(const char *text, const char *end, GArray *files) {
  const char *line_end = memchr(text, '\n', (gsize)(end - text));
  if (!line_end)
    return NULL;
  g_autofree char *name = g_strndup(text, (gsize)(line_end - text));
  g_autofree char *prefix = g_strconcat("-r=", name, ",", NULL);
  gsize length = strlen(prefix);
  g_autoptr(GByteArray) symbols = g_byte_array_new();
  for (text = line_end + 1; (gsize)(end - text) >= length && memcmp(text, prefix, length) == 0;) {
    const char *symbol = text + length;
    text = skip_symbol(symbol, end);
    if (!text)
      return NULL;
    g_byte_array_append(symbols, (const guint8 *)symbol, (guint)(text - symbol));
  }
  LtsLinkedFile file = {.link_name = g_steal_pointer(&name),
                        .resolution = g_byte_array_free_to_bytes(g_steal_pointer(&symbols))};
  g_array_append_val(files, file);
  return text;
}

GArray *lts_resolution_parse(GBytes *text, GError **error) {
  g_autoptr(GArray) files = g_array_new(FALSE, FALSE, sizeof(LtsLinkedFile));
  g_array_set_clear_func(files, clear_file);
  gsize size;
  const char *start = g_bytes_get_data(text, &size);
  for (gsize at = 0; at < size;) {
    const char *next = read_file(start + at, start + size, files);
    if (!next) {
      lts_fail(error, LTS_ERROR_TOOL,
               _("lld’s list of symbols is cut short; is the cache’s disk full?"));
      return NULL;
    }
    at = (gsize)(next - start);
  }
  return g_steal_pointer(&files);
}

GArray *lts_resolve(const LtsRecipe *recipe, LtsStage *stage, GCancellable *cancellable,
                    GError **error) {
  g_auto(GStrv) words =
      lts_link_line_rewrite((const char *const *)recipe->arguments, NULL, LTS_KEEP_ESSENTIALS);
  if (!lts_stage_start_lld(stage, lts_consent_get(recipe->owner), LTS_STAGE_LIVE, words, options,
                           error) ||
      !lts_stage_wait(stage, "lld", cancellable, error))
    return NULL;
  g_autofree char *path = lts_stage_dup_place(stage, OUTPUT ".resolution.txt");
  g_autoptr(GBytes) text = lts_file_map(path, NULL);
  /* Without bitcode, lld writes none. */
  if (!text)
    text = g_bytes_new(NULL, 0);
  return lts_resolution_parse(text, error);
}
