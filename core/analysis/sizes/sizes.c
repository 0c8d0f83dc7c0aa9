#include "core/analysis/sizes/sizes.h"

#include "core/analysis/sizes/twins.h"
#include "core/base/order.h"
#include "core/store/sizes.h"

typedef struct {
  const LtsScene *scene;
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

static LtsCodeSize load_input(const Loader *loader, const LtsSizedInput *input) {
  const LtsScene *scene = loader->scene;
  guint64 name = hash_name(input->name);
  LtsCodeSize whole = {*input->name ? lts_module_name_shorten(input->name) : NULL,
                       .before = get_before(loader, GSIZE_TO_POINTER(name)), LTS_NONE,
                       GPOINTER_TO_UINT(g_hash_table_lookup(loader->modules, input->name)) - 1,
                       new_sizes()};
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
                          lts_index_find_symbol(scene->index, row->guid), whole.module,
                          .kind = row->kind};
      number = g_array_append_val(whole.parts, part)->len;
      g_hash_table_insert(numbers, key, GUINT_TO_POINTER(number));
    }
    LtsCodeSize *part = &g_array_index(whole.parts, LtsCodeSize, number - 1);
    part->bytes += row->bytes;
    whole.bytes += row->bytes;
    if (!loader->twins) {
      part->before = part->bytes;
      whole.before = whole.bytes;
    }
  }
  g_array_sort(whole.parts, by_bytes);
  return whole;
}

GArray *lts_sizes_load(LtsStore *store, const LtsScene *scene, const LtsScene *baseline,
                       GError **error) {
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
  Loader loader = {scene, twins, modules, before};
  for (LtsModuleId i = 0; i < scene->index->n_modules; i++)
    g_hash_table_insert(modules, (gpointer)lts_scene_get_module_name(scene, i),
                        GUINT_TO_POINTER(i + 1));
  for (guint i = 0; then && i < then->inputs->len; i++)
    add_before(&loader, &g_array_index(then->inputs, LtsSizedInput, i));
  GArray *inputs = new_sizes();
  for (guint i = 0; i < now->inputs->len; i++) {
    LtsCodeSize input = load_input(&loader, &g_array_index(now->inputs, LtsSizedInput, i));
    if (input.bytes > 0)
      g_array_append_val(inputs, input);
    else
      clear_size(&input);
  }
  g_array_sort(inputs, by_bytes);
  return inputs;
}
