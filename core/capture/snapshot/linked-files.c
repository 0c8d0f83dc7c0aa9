#include "core/capture/snapshot/linked-files.h"

#include "core/base/i18n.h"
#include "core/capture/snapshot/resolution.h"
#include "core/formats/archive.h"

#include <fnmatch.h>
#include <string.h>

typedef struct {
  LtsCache *cache;
  GHashTable *inputs;   /* From path to LtsInput. */
  GHashTable *archives; /* From path to GBytes, for those whose members are listed. */
  GPtrArray *places;    /* Of those members. */
  GHashTable *by_name;  /* Both lead to a Place. */
  GHashTable *by_link_name;
  GHashTable *plain_names; /* Given to temporary objects. */
} Locator;

/* A stretch of an input. */
typedef struct {
  char *name;
  char *link_name;
  const LtsInput *input;
  guint64 offset;
  guint64 size;
} Place;

static void free_place(gpointer place) {
  g_free(((Place *)place)->name);
  g_free(((Place *)place)->link_name);
  g_free(place);
}

static void free_file(gpointer data) {
  LtsLinkedFile *file = data;
  g_free(file->name);
  g_free(file->link_name);
  g_bytes_unref(file->resolution);
  g_free(file);
}

static Locator make_locator(GPtrArray *inputs, LtsCache *cache) {
  return (Locator){.cache = cache,
                   .inputs = lts_input_array_index(inputs),
                   .archives = g_hash_table_new_full(g_str_hash, g_str_equal, NULL,
                                                     (GDestroyNotify)g_bytes_unref),
                   .places = g_ptr_array_new_with_free_func(free_place),
                   .by_name = g_hash_table_new(g_str_hash, g_str_equal),
                   .by_link_name = g_hash_table_new(g_str_hash, g_str_equal),
                   .plain_names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
}

static void clear_locator(Locator *locator) {
  g_hash_table_unref(locator->inputs);
  g_hash_table_unref(locator->archives);
  g_hash_table_unref(locator->by_name);
  g_hash_table_unref(locator->plain_names);
  g_hash_table_unref(locator->by_link_name);
  g_ptr_array_unref(locator->places);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Locator, clear_locator)

/* `twins` counts the members of each name so far. A member can itself be called `x.o#2`. */
static char *dup_member_name(const Locator *locator, const char *archive, const char *base,
                             GHashTable *twins) {
  for (;;) {
    guint number = GPOINTER_TO_UINT(g_hash_table_lookup(twins, base)) + 1;
    g_hash_table_insert(twins, (gpointer)base, GUINT_TO_POINTER(number));
    g_autofree char *name = number == 1 ? g_strdup_printf("%s(%s)", archive, base)
                                        : g_strdup_printf("%s(%s#%u)", archive, base, number);
    if (!g_hash_table_contains(locator->by_name, name))
      return g_steal_pointer(&name);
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
  place.name = dup_member_name(locator, archive->path, base, twins);
  place.link_name =
      g_strdup_printf("%s(%s at %" G_GUINT64_FORMAT ")", archive->path, base, member->header);
  Place *listed = g_memdup2(&place, sizeof place);
  g_ptr_array_add(locator->places, listed);
  g_hash_table_insert(locator->by_name, listed->name, listed);
  g_hash_table_insert(locator->by_link_name, listed->link_name, listed);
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

static char *dup_stable_name(Locator *locator, const char *name) {
  g_autofree char *plain = dup_plain_name(name);
  gboolean is_free = plain && !g_hash_table_contains(locator->inputs, plain) &&
                     g_hash_table_add(locator->plain_names, g_strdup(plain));
  return g_strdup(is_free ? plain : name);
}

/* `members` is the locator's table for the kind of name that `name` is. */
static gboolean locate_file(Locator *locator, GHashTable *members, char *name, GBytes *resolution,
                            GPtrArray *files, GError **error) {
  const LtsInput *input = g_hash_table_lookup(locator->inputs, name);
  Place whole = {.name = name, .link_name = name, .input = input, .size = input ? input->size : 0};
  const Place *place = input ? &whole : find_member(locator, members, name, error);
  LtsBitcode bitcode;
  if (!place || !find_bitcode(locator, place, &bitcode, error))
    return FALSE;
  LtsLinkedFile *file = g_new(LtsLinkedFile, 1);
  *file = (LtsLinkedFile){.name = dup_stable_name(locator, place->name),
                          .link_name = g_strdup(place->link_name),
                          .bitcode = bitcode,
                          .resolution = g_bytes_ref(resolution)};
  g_ptr_array_add(files, file);
  return TRUE;
}

GPtrArray *lts_linked_files_locate(GPtrArray *resolution, GPtrArray *inputs, LtsCache *cache,
                                   GError **error) {
  g_auto(Locator) locator = make_locator(inputs, cache);
  g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func(free_file);
  for (guint i = 0; i < resolution->len; i++) {
    const LtsResolvedFile *file = resolution->pdata[i];
    if (!locate_file(&locator, locator.by_link_name, file->name, file->symbols, files, error))
      return NULL;
  }
  return g_steal_pointer(&files);
}

GPtrArray *lts_linked_files_relocate(GPtrArray *earlier, GPtrArray *inputs, LtsCache *cache,
                                     GError **error) {
  g_auto(Locator) locator = make_locator(inputs, cache);
  g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func(free_file);
  for (guint i = 0; i < earlier->len; i++) {
    const LtsLinkedFile *file = earlier->pdata[i];
    char *name =
        g_hash_table_contains(locator.inputs, file->link_name) ? file->link_name : file->name;
    if (!locate_file(&locator, locator.by_name, name, file->resolution, files, error))
      return NULL;
  }
  return g_steal_pointer(&files);
}

/* A note is the key, the missed paths with an empty one at the end, and a run of these. Each is
 * followed by the two names, with their NULs, and the resolution. */
typedef struct {
  LtsBitcode bitcode;
  guint64 resolution_size;
} Packed;

GBytes *lts_linked_files_pack(GPtrArray *files, LtsHash key, GPtrArray *missed) {
  GString *note = g_string_new_len((const char *)&key, sizeof key);
  for (guint i = 0; i < missed->len; i++)
    if (*(const char *)missed->pdata[i])
      g_string_append_c(g_string_append(note, missed->pdata[i]), '\0');
  g_string_append_c(note, '\0');
  for (guint i = 0; i < files->len; i++) {
    const LtsLinkedFile *file = files->pdata[i];
    Packed packed = {file->bitcode, g_bytes_get_size(file->resolution)};
    g_string_append_len(note, (const char *)&packed, sizeof packed);
    g_string_append_c(g_string_append(note, file->name), '\0');
    g_string_append_c(g_string_append(note, file->link_name), '\0');
    g_string_append_len(note, g_bytes_get_data(file->resolution, NULL),
                        (gssize)packed.resolution_size);
  }
  return g_string_free_to_bytes(note);
}

GPtrArray *lts_linked_files_unpack(GBytes *note, LtsHash *key, GPtrArray *missed) {
  GPtrArray *files = g_ptr_array_new_with_free_func(free_file);
  gsize size;
  const char *data = g_bytes_get_data(note, &size);
  memcpy(key, data, sizeof *key);
  gsize at = sizeof *key;
  for (; data[at]; at += strlen(data + at) + 1)
    g_ptr_array_add(missed, (gpointer)(data + at));
  for (at++; at < size;) {
    Packed packed;
    memcpy(&packed, data + at, sizeof packed);
    at += sizeof packed;
    LtsLinkedFile *file = g_new(LtsLinkedFile, 1);
    file->bitcode = packed.bitcode;
    file->name = g_strdup(data + at);
    at += strlen(file->name) + 1;
    file->link_name = g_strdup(data + at);
    at += strlen(file->link_name) + 1;
    file->resolution = g_bytes_new_from_bytes(note, at, packed.resolution_size);
    at += packed.resolution_size;
    g_ptr_array_add(files, file);
  }
  return files;
}
