#include "core/capture/record/reproduce.h"

#include "core/base/i18n.h"
#include "core/capture/command/arguments.h"

#include <archive.h>
#include <archive_entry.h>
#include <string.h>

#define MAX_FILE_BYTES 900000000 /* A workspace holds no larger value. */
#define MAX_TOTAL_BYTES (G_GINT64_CONSTANT(8) << 30)
#define BLOCK_BYTES 65536

typedef struct archive Archive;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Archive, archive_read_free)

static gboolean fail_to_read(Archive *archive, const char *path, GError **error) {
  const char *cause = archive_error_string(archive);
  return lts_fail(
      error, LTS_ERROR_INPUT,
      _("%s is not a whole archive from lld’s --reproduce, nor a Ninja build folder (%s)"), path,
      cause ? cause : _("it is damaged"));
}

/* Grows with what is really there, whatever size the header claims. */
static GBytes *read_content(Archive *archive) {
  g_autoptr(GByteArray) content = g_byte_array_new();
  guint8 block[BLOCK_BYTES];
  la_ssize_t size;
  while ((size = archive_read_data(archive, block, sizeof block)) > 0)
    g_byte_array_append(content, block, (guint)size);
  return size == 0 ? g_byte_array_free_to_bytes(g_steal_pointer(&content)) : NULL;
}

/* Everything is in one folder, named after the archive. */
static void add_file(LtsRecipe *recipe, const char *name, GBytes *content) {
  const char *slash = strchr(name, '/');
  const char *path = slash ? slash + strspn(slash, "/") : name;
  gsize size;
  const char *text = g_bytes_get_data(content, &size);
  if (g_str_equal(path, "response.txt") && !recipe->arguments)
    recipe->arguments = lts_response_file_split(text, size);
  else if (g_str_equal(path, "version.txt") && !recipe->linker_version && size)
    recipe->linker_version = g_strchomp(g_strndup(text, size));
  else
    lts_recipe_keep(recipe, path, content);
}

static gboolean read_files(Archive *archive, const char *path, LtsRecipe *recipe, GError **error) {
  if (archive_read_open_filename(archive, path, BLOCK_BYTES) != ARCHIVE_OK)
    return fail_to_read(archive, path, error);
  gint64 total = 0;
  struct archive_entry *entry;
  for (int status; (status = archive_read_next_header(archive, &entry)) != ARCHIVE_EOF;) {
    /* A name that is not UTF-8 earns a warning, and comes through as it is. */
    if (status < ARCHIVE_WARN || status == ARCHIVE_RETRY || !archive_entry_pathname(entry))
      return fail_to_read(archive, path, error);
    if (archive_entry_filetype(entry) != AE_IFREG)
      continue;
    gint64 size = archive_entry_size(entry);
    if (size > MAX_FILE_BYTES || (total += size) > MAX_TOTAL_BYTES ||
        archive_entry_sparse_count(entry))
      return lts_fail(
          error, LTS_ERROR_UNSUPPORTED,
          _("%s: %s is sparse or too large; the limits are 900 MB a file and 8 GiB in all"), path,
          archive_entry_pathname(entry));
    g_autoptr(GBytes) content = read_content(archive);
    if (!content)
      return fail_to_read(archive, path, error);
    add_file(recipe, archive_entry_pathname(entry), content);
  }
  return recipe->arguments ||
         lts_fail(error, LTS_ERROR_INPUT,
                  _("%s has no response.txt, so it is not from lld’s --reproduce"), path);
}

/* Such archives come from strangers, so nothing in one is run. A response file could hide any
 * option, and lld writes none into an archive. */
static gboolean refuse_plugins(const LtsRecipe *recipe, const char *path, GError **error) {
  g_autoptr(GArray) arguments = lts_arguments_split((const char *const *)recipe->arguments, error);
  for (guint i = 0; arguments && i < arguments->len; i++) {
    const LtsArgument *argument = &g_array_index(arguments, LtsArgument, i);
    const char *value = argument->value ? argument->value : "";
    if (!g_str_equal(argument->name, "pass-plugin") && *value != '@' &&
        !(argument->role == LTS_ARGUMENT_LLVM &&
          g_str_has_prefix(value + strspn(value, "-"), "load")))
      continue;
    g_autofree char *text = lts_argument_dup_text(argument);
    return lts_fail(error, LTS_ERROR_UNTRUSTED,
                    _("%s: the link option “%s” could run code from the archive. If you trust it, "
                      "unpack it and record “ld.lld @response.txt” there"),
                    path, text);
  }
  return arguments != NULL;
}

LtsRecipe *lts_reproduce_read(const char *path, GError **error) {
  g_autoptr(Archive) archive = archive_read_new();
  archive_read_support_format_tar(archive);
  archive_read_support_filter_gzip(archive);
  archive_read_support_filter_bzip2(archive);
  archive_read_support_filter_xz(archive);
  archive_read_support_filter_zstd(archive);
  g_autoptr(LtsRecipe) recipe = lts_recipe_new();
  if (!read_files(archive, path, recipe, error))
    return NULL;
  recipe->directory = g_canonicalize_filename(path, NULL);
  recipe->linker = g_strdup("ld.lld");
  if (!recipe->linker_version)
    recipe->linker_version = g_strdup("");
  recipe->command_directory = g_strdup(recipe->directory);
  recipe->command = g_strdupv((char *[]){"ld.lld", "@response.txt", NULL});
  recipe->owner = lts_consent_dup_own_name();
  return refuse_plugins(recipe, path, error) ? g_steal_pointer(&recipe) : NULL;
}
