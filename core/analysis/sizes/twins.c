#include "core/analysis/sizes/twins.h"

#include "core/base/hash.h"
#include "core/base/order.h"
#include "core/formats/name-forms.h"

#define LEGACY_HASH "17h0123456789abcdefE"

struct LtsTwins {
  const LtsIndex *indexes[2];
  GHashTable *leaders;    /* From the hash of a name without hashes to a GUID of the run after. */
  GHashTable *identities; /* From a GUID to the one that stands for it. */
  GHashTable *earlier; /* From a GUID of the run after to a symbol of the run before, plus one. */
  gboolean have_moved;
};

/* A symbol that only one run has. */
typedef struct {
  guint64 name;
  guint32 instructions;
  LtsSymbolId symbol;
} Single;

/* Quick, for it is asked of every name. */
static gboolean may_be_rust(const char *name) {
  if (name[0] != '_' || name[1] != 'Z' || name[2] != 'N')
    return name[0] == '_' && name[1] == 'R';
  const char *hash = g_strrstr(name, "17h");
  return hash && strlen(hash) >= strlen(LEGACY_HASH) && hash[strlen(LEGACY_HASH) - 1] == 'E';
}

/* 0 unless the name is Rust's. */
static guint64 hash_plain_name(const char *name) {
  g_autofree char *plain = may_be_rust(name) ? lts_name_demangle_rust(name) : NULL;
  return plain ? lts_hash_data(plain, strlen(plain)).low : 0;
}

static int compare_singles(gconstpointer first, gconstpointer second) {
  const Single *a = first, *b = second;
  return a->name != b->name ? LTS_COMPARE(a->name, b->name)
                            : LTS_COMPARE(a->instructions, b->instructions);
}

static const char *get_module_name(const LtsIndex *index, LtsSymbolId symbol) {
  LtsModuleId module = lts_symbol_get_module(index, symbol);
  return module == LTS_NONE ? "" : index->modules[module].module->name;
}

static GArray *list_singles(LtsTwins *twins, int side) {
  const LtsIndex *index = twins->indexes[side], *other = twins->indexes[!side];
  GArray *singles = g_array_new(FALSE, FALSE, sizeof(Single));
  for (LtsSymbolId symbol = 0; symbol < index->n_symbols; symbol++) {
    if (!may_be_rust(index->symbols[symbol].name))
      continue;
    LtsSymbolId same = lts_index_find_symbol(other, index->symbols[symbol].guid);
    LtsDefId home = lts_symbol_get_home(index, symbol);
    Single single = {same == LTS_NONE ? hash_plain_name(index->symbols[symbol].name) : 0,
                     home == LTS_NONE ? 0 : index->defs[home].instructions, symbol};
    if (single.name)
      g_array_append_val(singles, single);
    else if (same != LTS_NONE)
      twins->have_moved |=
          !g_str_equal(get_module_name(index, symbol), get_module_name(other, same));
  }
  g_array_sort(singles, compare_singles);
  return singles;
}

LtsTwins *lts_twins_new(const LtsIndex *before, const LtsIndex *after) {
  LtsTwins *twins = g_new(LtsTwins, 1);
  *twins = (LtsTwins){{before, after},
                      g_hash_table_new(NULL, NULL),
                      g_hash_table_new(NULL, NULL),
                      g_hash_table_new(NULL, NULL)};
  g_autoptr(GArray) old = list_singles(twins, 0);
  g_autoptr(GArray) new = list_singles(twins, 1);
  const Single *olds = (const Single *)old->data;
  /* A name stands for the symbols that the run after lacks altogether. */
  for (guint i = 0; i < old->len; i++)
    g_hash_table_insert(twins->earlier, GSIZE_TO_POINTER(olds[i].name),
                        GUINT_TO_POINTER(olds[i].symbol + 1));
  for (guint i = 0, next = 0; i < new->len; i++) {
    const Single *single = &g_array_index(new, Single, i);
    gpointer guid = GSIZE_TO_POINTER(after->symbols[single->symbol].guid);
    if (i == 0 || single[-1].name != single->name)
      g_hash_table_insert(twins->leaders, GSIZE_TO_POINTER(single->name), guid);
    while (next < old->len && olds[next].name < single->name)
      next++;
    if (next == old->len || olds[next].name != single->name)
      continue;
    twins->have_moved = TRUE;
    g_hash_table_insert(twins->earlier, guid, GUINT_TO_POINTER(olds[next].symbol + 1));
    next += next + 1 < old->len && olds[next + 1].name == single->name;
  }
  return twins;
}

void lts_twins_free(LtsTwins *twins) {
  g_hash_table_unref(twins->leaders);
  g_hash_table_unref(twins->identities);
  g_hash_table_unref(twins->earlier);
  g_free(twins);
}

gboolean lts_twins_have_moved(const LtsTwins *twins) {
  return twins->have_moved;
}

guint64 lts_twins_identify(LtsTwins *twins, guint64 guid, const char *name) {
  if (!twins->have_moved || !may_be_rust(name))
    return guid;
  guint64 identity =
      GPOINTER_TO_SIZE(g_hash_table_lookup(twins->identities, GSIZE_TO_POINTER(guid)));
  if (identity)
    return identity;
  gboolean is_in_both = lts_index_find_symbol(twins->indexes[0], guid) != LTS_NONE &&
                        lts_index_find_symbol(twins->indexes[1], guid) != LTS_NONE;
  guint64 plain = is_in_both ? 0 : hash_plain_name(name);
  guint64 leader = GPOINTER_TO_SIZE(g_hash_table_lookup(twins->leaders, GSIZE_TO_POINTER(plain)));
  identity = !plain ? guid : leader ? leader : plain;
  g_hash_table_insert(twins->identities, GSIZE_TO_POINTER(guid), GSIZE_TO_POINTER(identity));
  return identity;
}

LtsSymbolId lts_twins_find_before(const LtsTwins *twins, guint64 guid) {
  guint twin = GPOINTER_TO_UINT(g_hash_table_lookup(twins->earlier, GSIZE_TO_POINTER(guid)));
  return twin ? twin - 1 : lts_index_find_symbol(twins->indexes[0], guid);
}
