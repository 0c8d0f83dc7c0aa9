#include "core/analysis/sizes/sizes.h"

#include "core/analysis/sizes/twins.h"
#include "core/base/order.h"
#include "core/store/sizes.h"

#include <string.h>

typedef struct {
  const LtsScene *scene;
  const LtsFunctionTable *functions;
  LtsTwins *twins;     /* NULL without a baseline. */
  GHashTable *modules; /* Each one's position plus one, by name. */
  GHashTable *before;  /* The baseline's bytes, by make_key() and by the hash of an input's name. */
} Loader;

static void clear_size(gpointer data) {
  LtsCodeSize *size = data;
  g_free(size->name);
  g_clear_pointer(&size->parts, g_array_unref);
}

static GArray *new_sizes(void) {
  GArray *sizes = g_array_new(FALSE, FALSE, sizeof(LtsCodeSize));
  g_array_set_clear_func(sizes, clear_size);
  return sizes;
}

static guint64 hash_name(const char *input) {
  return lts_hash_data(input, strlen(input)).low;
}

/* A symbol is the same in whichever input it stands. */
static gpointer make_key(const Loader *loader, guint64 input, const LtsSizeRow *row) {
  if (!*row->symbol)
    return GSIZE_TO_POINTER(input + 1 + row->kind);
  return GSIZE_TO_POINTER(loader->twins ? lts_twins_identify(loader->twins, row->guid, row->symbol)
                                        : row->guid);
}

static guint64 get_before(const Loader *loader, gpointer key) {
  return GPOINTER_TO_SIZE(g_hash_table_lookup(loader->before, key));
}

static void add_before(Loader *loader, const LtsSizedInput *input) {
  g_autoptr(LtsSizeRows) all = lts_size_rows_unpack(input->packed);
  guint64 name = hash_name(input->name);
  for (guint i = 0; all && i < all->rows->len; i++) {
    const LtsSizeRow *row = &g_array_index(all->rows, LtsSizeRow, i);
    gpointer keys[] = {make_key(loader, name, row), GSIZE_TO_POINTER(name)};
    for (gsize k = 0; lts_size_row_is_loaded(row) && k < G_N_ELEMENTS(keys); k++)
      g_hash_table_insert(loader->before, keys[k],
                          GSIZE_TO_POINTER(get_before(loader, keys[k]) + row->bytes));
  }
}

static int by_bytes(gconstpointer a, gconstpointer b) {
  return LTS_COMPARE(((const LtsCodeSize *)b)->bytes, ((const LtsCodeSize *)a)->bytes);
}

static void add_code(const Loader *loader, const LtsSizeRow *row, LtsCodeSize *part) {
  const LtsFunction *function =
      loader->functions ? lts_function_table_find(loader->functions, row->guid) : NULL;
  part->code += row->bytes;
  if (function)
    part->inlined = MIN(lts_function_get_inlined(function), part->code);
}

static LtsCodeSize load_input(const Loader *loader, const LtsSizedInput *input) {
  const LtsScene *scene = loader->scene;
  guint64 name = hash_name(input->name);
  LtsModuleId module = GPOINTER_TO_UINT(g_hash_table_lookup(loader->modules, input->name)) - 1;
  LtsCodeSize whole = {.before = get_before(loader, GSIZE_TO_POINTER(name)),
                       .symbol = LTS_NONE,
                       module,
                       new_sizes()};
  whole.name = *input->name ? lts_module_name_shorten(input->name) : NULL;
  /* Its folder tells it from its namesakes, so its label serves only where it is shorter. */
  const char *label = module == LTS_NONE ? NULL : lts_scene_get_module_label(scene, module);
  if (label && whole.name && strlen(label) < strlen(whole.name)) {
    g_free(whole.name);
    whole.name = g_strdup(label);
  }
  g_autoptr(LtsSizeRows) all = lts_size_rows_unpack(input->packed);
  g_autoptr(GHashTable) numbers = g_hash_table_new(NULL, NULL);
  for (guint i = 0; all && i < all->rows->len; i++) {
    const LtsSizeRow *row = &g_array_index(all->rows, LtsSizeRow, i);
    if (!lts_size_row_is_loaded(row))
      continue;
    gpointer key = make_key(loader, name, row);
    guint number = GPOINTER_TO_UINT(g_hash_table_lookup(numbers, key));
    if (!number) {
      LtsCodeSize part = {*row->symbol ? lts_names_dup_short(scene->names, row->symbol) : NULL,
                          .before = get_before(loader, key),
                          .symbol = lts_index_find_symbol(scene->index, row->guid), whole.module,
                          .kind = row->kind};
      number = g_array_append_val(whole.parts, part)->len;
      g_hash_table_insert(numbers, key, GUINT_TO_POINTER(number));
    }
    LtsCodeSize *part = &g_array_index(whole.parts, LtsCodeSize, number - 1);
    part->bytes += row->bytes;
    whole.bytes += row->bytes;
    if (row->kind == LTS_BYTES_FUNCTION && module != LTS_NONE &&
        lts_index_has_backend(scene->index, module))
      add_code(loader, row, part);
    if (!loader->twins) {
      part->before = part->bytes;
      whole.before = whole.bytes;
    }
  }
  return whole;
}

/* That of its source file, unless the compiler was given none or the object's says the same and
 * more. An archive counts as a folder then. */
static char *dup_folder(const LtsScene *scene, const char *input, LtsModuleId module) {
  const char *source = module == LTS_NONE ? "" : scene->index->modules[module].summary.source_file;
  const char *member = g_str_has_suffix(input, ")") ? strrchr(input, '(') : NULL;
  g_autofree char *file = member ? g_strndup(input, member - input) : g_strdup(input);
  g_autofree char *place = g_path_get_dirname(file);
  g_autofree char *folder = g_path_get_dirname(source);
  if (!strchr(source, '/'))
    return g_strdup(member ? file : place);
  if (g_str_has_suffix(place, folder))
    return g_steal_pointer(&place);
  return member && *folder != '/' && *folder != '.' ? g_build_filename(place, folder, NULL)
                                                    : g_steal_pointer(&folder);
}

static GArray *open_folder(GHashTable *folders, GArray *parent, const char *name) {
  char *key = g_strdup_printf("%p/%s", (void *)parent, name);
  GArray *parts = g_hash_table_lookup(folders, key);
  if (!parts)
    g_array_append_val(
        parent, ((LtsCodeSize){g_strdup(name), .symbol = LTS_NONE, LTS_NONE, parts = new_sizes()}));
  g_hash_table_replace(folders, key, parts);
  return parts;
}

static void file_input(GHashTable *folders, GArray *parts, const char *folder, LtsCodeSize input) {
  g_auto(GStrv) names = g_strsplit(folder, "/", LTS_DEEPEST_FOLDER);
  for (char **name = names; *name; name++)
    if (**name && !g_str_equal(*name, ".") && !g_str_equal(*name, ".."))
      parts = open_folder(folders, parts, *name);
  g_array_append_val(parts, input);
}

/* A folder that holds nothing but another becomes one with it. */
static void add_up(LtsCodeSize *size) {
  while (size->name && lts_code_size_is_folder(size) && size->parts->len == 1 &&
         lts_code_size_is_folder(&g_array_index(size->parts, LtsCodeSize, 0))) {
    LtsCodeSize outer = *size, *inner = &g_array_index(size->parts, LtsCodeSize, 0);
    size->name = g_strconcat(outer.name, "/", inner->name, NULL);
    size->parts = g_array_ref(inner->parts);
    clear_size(&outer);
  }
  for (guint i = 0; i < size->parts->len; i++) {
    LtsCodeSize *part = &g_array_index(size->parts, LtsCodeSize, i);
    if (part->parts) {
      add_up(part);
      size->bytes += part->bytes;
      size->before += part->before;
    }
    size->code += part->code;
    size->inlined += part->inlined;
  }
  g_array_sort(size->parts, by_bytes);
}

LtsCodeSize *lts_sizes_load(LtsStore *store, const LtsScene *scene, const LtsScene *baseline,
                            const LtsFunctionTable *functions, GError **error) {
  gboolean from_objects = baseline && !(lts_run_info_has_sizes(baseline->run->info) &&
                                        lts_run_info_has_sizes(scene->run->info));
  g_autoptr(LtsProgramSizes) now =
      lts_store_load_program_sizes(store, scene->run, from_objects, error);
  g_autoptr(LtsProgramSizes) then =
      now && baseline ? lts_store_load_program_sizes(store, baseline->run, from_objects, error)
                      : NULL;
  if (!now || (baseline && !then))
    return NULL;
  g_autoptr(LtsTwins) twins = baseline ? lts_twins_new(baseline->index, scene->index) : NULL;
  g_autoptr(GHashTable) modules = g_hash_table_new(g_str_hash, g_str_equal);
  g_autoptr(GHashTable) before = g_hash_table_new(NULL, NULL);
  Loader loader = {scene, functions, twins, modules, before};
  for (LtsModuleId i = 0; i < scene->index->n_modules; i++)
    g_hash_table_insert(modules, (gpointer)lts_scene_get_module_name(scene, i),
                        GUINT_TO_POINTER(i + 1));
  for (guint i = 0; then && i < then->inputs->len; i++)
    add_before(&loader, &g_array_index(then->inputs, LtsSizedInput, i));
  LtsCodeSize program = {.symbol = LTS_NONE, LTS_NONE, new_sizes()};
  g_autoptr(GHashTable) folders = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  for (guint i = 0; i < now->inputs->len; i++) {
    const LtsSizedInput *rows = &g_array_index(now->inputs, LtsSizedInput, i);
    LtsCodeSize input = load_input(&loader, rows);
    if (from_objects || !lts_run_info_has_sizes(scene->run->info))
      input.kind = LTS_BYTES_OTHER;
    g_autofree char *folder = dup_folder(scene, rows->name, input.module);
    if (input.bytes > 0)
      file_input(folders, program.parts, folder, input);
    else
      clear_size(&input);
  }
  add_up(&program);
  return g_memdup2(&program, sizeof program);
}

void lts_sizes_free(LtsCodeSize *program) {
  clear_size(program);
  g_free(program);
}
