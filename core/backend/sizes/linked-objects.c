#include "core/backend/sizes/linked-objects.h"

#include "core/base/files.h"
#include "core/formats/archive.h"
#include "core/formats/guid.h"
#include "core/formats/promotion.h"

struct LtsLinkedObjects {
  const LtsStage *stage;
  LtsLinkContents contents;
  const LtsThinLink *link; /* NULL without modules. */
  GPtrArray *all;
  GHashTable *by_path;   /* The backends', by their names without `.` and `..`. */
  GHashTable *by_name;   /* Each name that was asked for, with NULL if there is no such object. */
  GHashTable *by_digits; /* Each module's position plus one. */
  GHashTable *archives;  /* Archive, by path. */
  GStringChunk *text;
  GHashTable
      *statics; /* Those of merged modules: an LtsSymbol by key_static(), NULL for several. */
};

typedef struct {
  GBytes *bytes;
  GArray *members;     /* LtsMember. NULL if the file is no archive. */
  GHashTable *by_name; /* A GSList of those with each name, the last first. */
} Archive;

static void free_object(gpointer data) {
  LtsLinkedObject *linked = data;
  lts_object_free(linked->object);
  g_free(linked);
}

static void free_archive(gpointer data) {
  Archive *archive = data;
  g_hash_table_unref(archive->by_name);
  g_clear_pointer(&archive->members, g_array_unref);
  g_clear_pointer(&archive->bytes, g_bytes_unref);
  g_free(archive);
}

/* Returns the new head of the list `namesakes`. */
static LtsLinkedObject *add_object(LtsLinkedObjects *objects, LtsLinkedObject linked,
                                   GBytes *bytes) {
  linked.object = lts_object_cut(bytes);
  if (!linked.object)
    return linked.namesake;
  g_ptr_array_add(objects->all, g_memdup2(&linked, sizeof linked));
  return objects->all->pdata[objects->all->len - 1];
}

/* lld calls the object of `dir/x.o` `dir/OUTPUT.lto.x.o`, and keeps all of a member's name. */
static char *dup_object_path(const LtsStage *stage, const char *link_name) {
  g_autofree char *output = g_path_get_basename(stage->output_name);
  g_autofree char *folder = g_path_get_dirname(link_name);
  g_autofree char *stem = g_path_get_basename(link_name);
  if (!g_str_has_suffix(stem, ")") && strrchr(stem, '.'))
    *strrchr(stem, '.') = '\0';
  g_autofree char *path = g_strdup_printf("%s/%s.lto.%s.o", folder, output, stem);
  return g_canonicalize_filename(path, stage->directory);
}

static void add_backends(LtsLinkedObjects *objects, const GArray *hashes) {
  const LtsLinkContents *contents = &objects->contents;
  const LtsIndex *index = objects->link->index;
  for (LtsModuleId module = 0, n_backends = 0; module < index->n_modules; module++) {
    guint64 digits = lts_plan_get_digits(contents->plans->pdata[module], module);
    g_hash_table_insert(objects->by_digits, GSIZE_TO_POINTER(digits), GUINT_TO_POINTER(module + 1));
    if (!lts_index_has_backend(index, module))
      continue;
    g_autofree char *file =
        lts_cache_dup_file_path(contents->cache, g_array_index(hashes, LtsHash, n_backends++));
    g_autoptr(GBytes) bytes = lts_file_map(file, NULL);
    const LtsLinkedFile *linked = contents->snapshot->files->pdata[module];
    char *path = dup_object_path(objects->stage, linked->link_name);
    LtsLinkedObject object = {index->modules[module].module->name, module,
                              .namesake = g_hash_table_lookup(objects->by_path, path)};
    g_hash_table_insert(objects->by_path, path, add_object(objects, object, bytes));
  }
}

/* `module` is LTS_NONE for what lld merges itself. */
static gpointer key_static(const LtsThinLink *link, LtsModuleId module, const char *name) {
  gboolean is_ours = module != LTS_NONE && lts_index_has_backend(link->index, module);
  guint32 group = !is_ours ? LTS_NONE : link->partition_of ? link->partition_of[module] : module;
  return GSIZE_TO_POINTER(lts_hash_data(name, strlen(name)).low + group);
}

/* Where modules are merged, a static may keep its bare name, which does not say whose it is. */
static void list_statics(LtsLinkedObjects *objects) {
  const LtsThinLink *link = objects->link;
  for (LtsSymbolId id = 0; id < link->index->n_symbols; id++) {
    LtsSymbol *symbol = &link->index->symbols[id];
    LtsModuleId module = lts_symbol_get_module(link->index, id);
    if (!(symbol->flags & LTS_SYMBOL_LOCAL) || module == LTS_NONE ||
        (!link->partition_of && lts_index_has_backend(link->index, module)))
      continue;
    gpointer key = key_static(link, module, symbol->name);
    g_hash_table_insert(objects->statics, key,
                        g_hash_table_contains(objects->statics, key) ? NULL : symbol);
  }
}

LtsLinkedObjects *lts_linked_objects_new(const LtsStage *stage, const GArray *hashes,
                                         const LtsLinkContents *contents) {
  LtsLinkedObjects *objects = g_new(LtsLinkedObjects, 1);
  *objects = (LtsLinkedObjects){
      stage,
      *contents,
      contents->plans->len ? ((const LtsPlan *)contents->plans->pdata[0])->link : NULL,
      g_ptr_array_new_with_free_func(free_object),
      g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
      g_hash_table_new(g_str_hash, g_str_equal),
      g_hash_table_new(NULL, NULL),
      g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_archive),
      g_string_chunk_new(4096),
      g_hash_table_new(NULL, NULL)};
  if (objects->link) {
    add_backends(objects, hashes);
    list_statics(objects);
  }
  return objects;
}

void lts_linked_objects_free(LtsLinkedObjects *objects) {
  g_ptr_array_unref(objects->all);
  g_hash_table_unref(objects->by_path);
  g_hash_table_unref(objects->by_name);
  g_hash_table_unref(objects->by_digits);
  g_hash_table_unref(objects->archives);
  g_hash_table_unref(objects->statics);
  g_string_chunk_free(objects->text);
  g_free(objects);
}

const GPtrArray *lts_linked_objects_get_all(const LtsLinkedObjects *objects) {
  return objects->all;
}

static GBytes *map_input(const LtsLinkedObjects *objects, const char *path) {
  g_autofree char *place = lts_stage_dup_place(objects->stage, path);
  return lts_file_map(place, NULL);
}

static const Archive *open_archive(LtsLinkedObjects *objects, const char *path) {
  Archive *archive = g_hash_table_lookup(objects->archives, path);
  if (archive)
    return archive;
  archive = g_new(Archive, 1);
  archive->bytes = map_input(objects, path);
  archive->members = archive->bytes ? lts_archive_read_members(archive->bytes, path, NULL) : NULL;
  archive->by_name =
      g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_slist_free);
  for (guint i = 0; archive->members && i < archive->members->len; i++) {
    LtsMember *member = &g_array_index(archive->members, LtsMember, i);
    GSList *earlier = g_hash_table_lookup(archive->by_name, member->name);
    g_hash_table_steal(archive->by_name, member->name);
    g_hash_table_insert(archive->by_name, member->name, g_slist_prepend(earlier, member));
  }
  g_hash_table_insert(objects->archives, g_strdup(path), archive);
  return archive;
}

static GBytes *load_member(const LtsLinkedObjects *objects, const char *path,
                           const Archive *archive, const LtsMember *member) {
  const void *magic = g_bytes_get_data(archive->bytes, NULL);
  if (memcmp(magic, LTS_THIN_ARCHIVE_MAGIC, strlen(LTS_THIN_ARCHIVE_MAGIC)) != 0)
    return g_bytes_new_from_bytes(archive->bytes, member->offset, member->size);
  g_autofree char *own = lts_archive_dup_member_path(path, member);
  return map_input(objects, own);
}

/* Any parenthesis in `ARCHIVE(MEMBER)` could be the one that ends the archive's path. */
static LtsLinkedObject *add_native(LtsLinkedObjects *objects, const char *file) {
  g_autoptr(GBytes) whole = map_input(objects, file);
  LtsLinkedObject *found = add_object(objects, (LtsLinkedObject){file, LTS_NONE}, whole);
  for (const char *end = strchr(file, '('); end && !found; end = strchr(end + 1, '(')) {
    g_autofree char *path = g_strndup(file, (gsize)(end - file));
    g_autofree char *name = g_strndup(end + 1, MAX(strlen(end), 2) - 2);
    const Archive *archive = open_archive(objects, path);
    for (GSList *member = g_hash_table_lookup(archive->by_name, name); member;
         member = member->next) {
      g_autoptr(GBytes) bytes = load_member(objects, path, archive, member->data);
      found = add_object(objects, (LtsLinkedObject){file, LTS_NONE, .namesake = found}, bytes);
    }
  }
  return found;
}

LtsLinkedObject *lts_linked_objects_find(LtsLinkedObjects *objects, const char *file) {
  gpointer found;
  if (g_hash_table_lookup_extended(objects->by_name, file, NULL, &found))
    return found;
  char *name = g_string_chunk_insert(objects->text, file);
  g_autofree char *path = g_canonicalize_filename(file, objects->stage->directory);
  found = g_hash_table_lookup(objects->by_path, path);
  found = found ? found : add_native(objects, name);
  g_hash_table_insert(objects->by_name, name, found);
  return found;
}

/* As the backend's recorder names it. Sets `module` to the one that defines it, if that is known.
 */
static guint64 identify(const LtsLinkedObjects *objects, GString *name, gboolean is_local,
                        LtsModuleId *module) {
  const LtsIndex *index = objects->link->index;
  gboolean is_merged = objects->link->partition_of || *module == LTS_NONE;
  LtsPromotion promotion;
  guint owner = lts_name_find_promotion(name->str, &promotion)
                    ? GPOINTER_TO_UINT(g_hash_table_lookup(objects->by_digits,
                                                           GSIZE_TO_POINTER(promotion.digits)))
                    : 0;
  if (owner) {
    g_string_erase(name, promotion.stem_length, promotion.rest - name->str - promotion.stem_length);
    /* Modules without a hash all have the digits 0. */
    LtsModuleId home = is_merged || promotion.digits != 0 ? owner - 1 : *module;
    *module = is_merged ? home : *module;
    return lts_guid_compute(name->str, index->modules[home].summary.source_file);
  }
  if (is_local && *module != LTS_NONE) {
    guint64 guid = lts_guid_compute(name->str, index->modules[*module].summary.source_file);
    if (lts_index_find_symbol(index, guid) != LTS_NONE)
      return guid;
  }
  guint64 guid = lts_guid_compute(name->str, NULL);
  if (is_merged && lts_index_find_symbol(index, guid) == LTS_NONE) {
    const LtsSymbol *only =
        g_hash_table_lookup(objects->statics, key_static(objects->link, *module, name->str));
    guid = only ? only->guid : guid;
  }
  LtsModuleId home = lts_symbol_get_module(index, lts_index_find_symbol(index, guid));
  *module = is_merged && home != LTS_NONE ? home : *module;
  return guid;
}

LtsAccount *lts_linked_objects_open(const LtsLinkedObjects *objects, LtsLedger *ledger,
                                    const LtsLinkedObject *object, const char *file,
                                    const char *name, gboolean is_local) {
  file = object ? object->input : file;
  LtsModuleId module = object ? object->module : LTS_NONE;
  g_autoptr(GString) plain = g_string_new(name);
  LtsPromotion promotion;
  if (!objects->link || (object && module == LTS_NONE)) {
    if (lts_name_find_promotion(name, &promotion) && !*promotion.rest)
      g_string_truncate(plain, (gsize)promotion.stem_length);
    return lts_ledger_open(ledger, file, plain->str,
                           lts_guid_compute(plain->str, is_local ? file : NULL));
  }
  guint64 guid = identify(objects, plain, is_local, &module);
  const char *input =
      module == LTS_NONE ? file : objects->link->index->modules[module].module->name;
  return lts_ledger_open(ledger, input, plain->str, guid);
}

gboolean lts_linked_objects_must_keep(const LtsLinkedObjects *objects, guint64 guid) {
  const LtsIndex *index = objects->link->index;
  LtsSymbolId symbol = lts_index_find_symbol(index, guid);
  /* What lld compiles itself may refer to anything. */
  return symbol == LTS_NONE || (index->flags & LTS_SUMMARY_FULL_LTO) ||
         (index->symbols[symbol].flags & (LTS_SYMBOL_OUTSIDE | LTS_SYMBOL_REDEFINED));
}
