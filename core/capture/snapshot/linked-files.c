#include "core/capture/snapshot/linked-files.h"

#include "core/base/files.h"
#include "core/base/i18n.h"
#include "core/capture/command/link-line.h"
#include "core/capture/snapshot/stage.h"
#include "core/formats/archive.h"

#include <fnmatch.h>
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

static void clear_file(gpointer file) {
  g_free((char *)((LtsLinkedFile *)file)->link_name);
  g_bytes_unref(((LtsLinkedFile *)file)->resolution);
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

typedef struct {
  LtsCache *cache;
  GStringChunk *names;
  GHashTable *inputs;       /* From path to LtsInput. */
  GHashTable *archives;     /* From path to GBytes, for those whose members are listed. */
  GHashTable *by_name;      /* Owns the Place of each such member. */
  GHashTable *by_link_name; /* Leads to the same. */
  GHashTable *plain_names;  /* Given to temporary objects. */
} Locator;

/* A stretch of an input. */
typedef struct {
  const char *name;
  const char *link_name;
  const LtsInput *input;
  guint64 offset;
  guint64 size;
} Place;

static char *keep_name(const Locator *locator, char *taken) {
  g_autofree char *name = taken;
  return g_string_chunk_insert(locator->names, name);
}

/* `twins` counts the members of each name so far. A member can itself be called `x.o#2`. */
static char *name_member(const Locator *locator, const char *archive, const char *base,
                         GHashTable *twins) {
  for (;;) {
    guint number = GPOINTER_TO_UINT(g_hash_table_lookup(twins, base)) + 1;
    g_hash_table_insert(twins, (gpointer)base, GUINT_TO_POINTER(number));
    char *name =
        keep_name(locator, number == 1 ? g_strdup_printf("%s(%s)", archive, base)
                                       : g_strdup_printf("%s(%s#%u)", archive, base, number));
    if (!g_hash_table_contains(locator->by_name, name))
      return name;
  }
}

static void list_member(Locator *locator, const LtsInput *archive, const LtsMember *member,
                        GHashTable *twins) {
  const char *slash = strrchr(member->name, '/');
  const char *base = slash ? slash + 1 : member->name;
  Place place = {.input = archive, .offset = member->offset, .size = member->size};
  if (archive->kind == LTS_INPUT_THIN_ARCHIVE) {
    g_autofree char *path = lts_archive_dup_member_path(archive->path, member);
    const LtsInput *input = g_hash_table_lookup(locator->inputs, path);
    if (!input)
      return;
    place = (Place){.input = input, .size = input->size};
  }
  place.name = name_member(locator, archive->path, base, twins);
  place.link_name = keep_name(locator, g_strdup_printf("%s(%s at %" G_GUINT64_FORMAT ")",
                                                       archive->path, base, member->header));
  Place *listed = g_memdup2(&place, sizeof place);
  g_hash_table_insert(locator->by_name, (char *)listed->name, listed);
  g_hash_table_insert(locator->by_link_name, (char *)listed->link_name, listed);
}

static gboolean list_members(Locator *locator, const LtsInput *archive, GError **error) {
  GBytes *bytes = lts_input_load(archive, locator->cache, error);
  if (!bytes)
    return FALSE;
  g_hash_table_insert(locator->archives, archive->path, bytes);
  g_autoptr(GArray) members = lts_archive_read_members(bytes, archive->path, error);
  g_autoptr(GHashTable) twins = g_hash_table_new(g_str_hash, g_str_equal);
  for (guint i = 0; members && i < members->len; i++)
    list_member(locator, archive, &g_array_index(members, LtsMember, i), twins);
  return members != NULL;
}

/* Any parenthesis in `ARCHIVE(MEMBER at OFFSET)` could be the one that ends the archive's path. */
static const Place *find_member(Locator *locator, GHashTable *members, const char *name,
                                GError **error) {
  for (const char *end = strchr(name, '('); end; end = strchr(end + 1, '(')) {
    g_autofree char *path = g_strndup(name, (gsize)(end - name));
    const LtsInput *input = g_hash_table_lookup(locator->inputs, path);
    if (input && (input->kind == LTS_INPUT_ARCHIVE || input->kind == LTS_INPUT_THIN_ARCHIVE) &&
        !g_hash_table_contains(locator->archives, path) && !list_members(locator, input, error))
      return NULL;
  }
  const Place *place = g_hash_table_lookup(members, name);
  if (!place)
    lts_fail(error, LTS_ERROR_INPUT, _("%s: lld links this module, but no input holds it"), name);
  return place;
}

static gboolean find_bitcode(Locator *locator, const Place *place, LtsBitcode *bitcode,
                             GError **error) {
  const LtsInput *input = place->input;
  *bitcode = (LtsBitcode){input->content, place->offset, place->size, input->content};
  if (input->kind == LTS_INPUT_BITCODE)
    return TRUE;
  GBytes *archive = g_hash_table_lookup(locator->archives, input->path);
  g_autoptr(GBytes) bytes =
      archive ? g_bytes_ref(archive) : lts_input_load(input, locator->cache, error);
  if (!bytes)
    return FALSE;
  const guint8 *data = g_bytes_get_data(bytes, NULL);
  lts_input_narrow_to_bitcode(data, &bitcode->offset, &bitcode->size);
  bitcode->content = lts_hash_data(data + bitcode->offset, bitcode->size);
  return TRUE;
}

/* NULL unless the path is that of a compiler's temporary object. `clang a.c b.c` hands the linker
 * /tmp/a-1f3e5c.o, with other digits each time, and rustc deps/OUTPUT-HASH.UNIT.rcgu.o. */
static char *dup_plain_name(const char *path) {
  const char *slash = strrchr(path, '/');
  if (fnmatch("/*-[0-9a-f][0-9a-f][0-9a-f][0-9a-f][0-9a-f][0-9a-f].o", path, 0) == 0)
    return g_strdup_printf("%.*s.o", (int)(strrchr(slash, '-') - slash - 1), slash + 1);
  if (slash && fnmatch("/*.*.rcgu.o", slash, 0) == 0)
    return g_strdup(strchr(slash, '.') + 1);
  return NULL;
}

static const char *make_stable_name(Locator *locator, const char *name) {
  char *plain = dup_plain_name(name);
  plain = plain ? keep_name(locator, plain) : NULL;
  gboolean is_free = plain && !g_hash_table_contains(locator->inputs, plain) &&
                     g_hash_table_add(locator->plain_names, plain);
  return is_free ? plain : name;
}

/* A member moves within its archive, so one that was found before goes by its stable name. */
static gboolean locate_file(Locator *locator, LtsLinkedFile *file, GError **error) {
  const LtsInput *input = g_hash_table_lookup(locator->inputs, file->link_name);
  Place whole = {file->link_name, file->link_name, input, .size = input ? input->size : 0};
  const Place *place = input ? &whole
                       : file->name
                           ? find_member(locator, locator->by_name, file->name, error)
                           : find_member(locator, locator->by_link_name, file->link_name, error);
  if (!place)
    return FALSE;
  file->name = make_stable_name(locator, place->name);
  file->link_name = place->link_name;
  return find_bitcode(locator, place, &file->bitcode, error);
}

GArray *lts_linked_files_locate(const GArray *files, GPtrArray *inputs, LtsCache *cache,
                                GStringChunk *names, GError **error) {
  g_autoptr(GHashTable) by_path = lts_input_array_index(inputs);
  g_autoptr(GHashTable) archives =
      g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_bytes_unref);
  g_autoptr(GHashTable) by_name = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
  g_autoptr(GHashTable) by_link_name = g_hash_table_new(g_str_hash, g_str_equal);
  g_autoptr(GHashTable) plain_names = g_hash_table_new(g_str_hash, g_str_equal);
  Locator locator = {cache, names, by_path, archives, by_name, by_link_name, plain_names};
  g_autoptr(GArray) located = g_array_new(FALSE, FALSE, sizeof(LtsLinkedFile));
  g_array_append_vals(located, files->data, files->len);
  for (guint i = 0; i < located->len; i++)
    if (!locate_file(&locator, &g_array_index(located, LtsLinkedFile, i), error))
      return NULL;
  return g_steal_pointer(&located);
}
