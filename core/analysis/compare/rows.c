/* Compares the rows of two programs, symbol by symbol. Bytes other than code have their cause in
 * their kind, or in what the linker removed. Code that changed is left to blame.c. */
#include "core/analysis/compare/compare-private.h"

#include "core/base/order.h"

/* All rows of one symbol, or all without one. */
typedef struct {
  const LtsInputRow *rows[2];
  guint n_rows[2];
  gint64 bytes[2][LTS_N_BYTE_KINDS];
  gint64 page_padding;
  LtsLinkFate fates[2];
  const char *twin;
  const LtsInputRow *last; /* In the run after, if that has the symbol. */
} Symbol;

void lts_compare_add_rows(LtsCompareScope *scope, int side, const LtsSizedInput *input) {
  LtsSizeRows *all = input ? lts_size_rows_unpack(input->packed) : NULL;
  if (!all)
    return;
  LtsComparison *comparison = scope->comparison;
  g_ptr_array_add(comparison->rows, all);
  const char *name = g_string_chunk_insert_const(comparison->text, input->name);
  for (guint i = 0; i < all->rows->len; i++) {
    const LtsSizeRow *row = &g_array_index(all->rows, LtsSizeRow, i);
    LtsInputRow placed = {lts_twins_identify(comparison->twins, row->guid, row->symbol), name, row};
    g_array_append_val(scope->rows[side], placed);
  }
}

static int compare_rows(gconstpointer a, gconstpointer b) {
  return LTS_COMPARE(((const LtsInputRow *)a)->guid, ((const LtsInputRow *)b)->guid);
}

/* Moves `next` past them. */
static void take_rows(Symbol *symbol, int side, const GArray *rows, guint *next, guint64 guid) {
  const LtsInputRow *all = (const LtsInputRow *)rows->data;
  for (; *next < rows->len && all[*next].guid == guid; ++*next) {
    const LtsSizeRow *row = all[*next].row;
    if (symbol->n_rows[side]++ == 0)
      symbol->rows[side] = &all[*next];
    if (symbol->n_rows[side] == 1 || row->kind <= LTS_BYTES_VARIABLE)
      symbol->last = &all[*next];
    if (!lts_size_row_is_loaded(row)) {
      symbol->fates[side] = row->fate;
      symbol->twin = *row->twin ? row->twin : symbol->twin;
    } else if (row->kind == LTS_BYTES_PADDING && g_str_equal(row->section, LTS_PAGE_PADDING)) {
      symbol->page_padding += side ? (gint64)row->bytes : -(gint64)row->bytes;
    } else {
      symbol->bytes[side][row->kind] += (gint64)row->bytes;
    }
  }
}

static gboolean has_same_rows(const Symbol *symbol) {
  for (guint i = 0; symbol->n_rows[0] == symbol->n_rows[1] && i < symbol->n_rows[0]; i++) {
    const LtsSizeRow *a = symbol->rows[0][i].row, *b = symbol->rows[1][i].row;
    if (a->bytes != b->bytes || a->kind != b->kind || !g_str_equal(a->section, b->section) ||
        lts_size_row_is_loaded(a) != lts_size_row_is_loaded(b))
      return FALSE;
  }
  return symbol->n_rows[0] == symbol->n_rows[1];
}

static void add_changes(LtsComparison *comparison, const Symbol *symbol) {
  const LtsInputRow *last = symbol->last;
  for (int side = 0; side < 2; side++) {
    for (guint i = 0; i < symbol->n_rows[side]; i++) {
      const LtsInputRow *own = &symbol->rows[side][i];
      LtsByteChange change = {last->guid ? last->input : own->input, own->row->section,
                              last->row->symbol, last->guid,
                              side ? (gint64)own->row->bytes : -(gint64)own->row->bytes};
      if (lts_size_row_is_loaded(own->row))
        g_array_append_val(comparison->changes, change);
    }
  }
}

static gboolean has_body(const Symbol *symbol, int side) {
  return symbol->bytes[side][LTS_BYTES_FUNCTION] + symbol->bytes[side][LTS_BYTES_VARIABLE] > 0;
}

/* LTS_KEPT unless one run's linker removed what the other's kept. */
static LtsLinkFate find_removal(const Symbol *symbol) {
  if (has_body(symbol, 0) == has_body(symbol, 1))
    return LTS_KEPT;
  return symbol->fates[has_body(symbol, 0)];
}

static LtsCauseKind blame_kind(const LtsCompareScope *scope, const Symbol *symbol,
                               LtsByteKind kind) {
  static const LtsCauseKind causes[LTS_N_BYTE_KINDS] = {
      [LTS_BYTES_FUNCTION] = LTS_CAUSE_REMAINDER, [LTS_BYTES_VARIABLE] = LTS_CAUSE_DATA,
      [LTS_BYTES_TABLE] = LTS_CAUSE_CONSTANTS,    [LTS_BYTES_STRING] = LTS_CAUSE_CONSTANTS,
      [LTS_BYTES_UNWIND] = LTS_CAUSE_UNWIND,      [LTS_BYTES_EXCEPTIONS] = LTS_CAUSE_UNWIND,
      [LTS_BYTES_RELOCATION] = LTS_CAUSE_DYNAMIC, [LTS_BYTES_DYNAMIC_SYMBOL] = LTS_CAUSE_DYNAMIC,
      [LTS_BYTES_LINKAGE] = LTS_CAUSE_DYNAMIC,    [LTS_BYTES_PADDING] = LTS_CAUSE_PADDING,
      [LTS_BYTES_OTHER] = LTS_CAUSE_LINKER};
  if (kind == LTS_BYTES_OTHER && !scope->comparison->has_rows)
    return LTS_CAUSE_REMAINDER;
  if (kind == LTS_BYTES_VARIABLE && lts_compare_is_dead_in_one(scope, symbol->last->guid))
    return LTS_CAUSE_DEAD_CODE;
  return causes[kind];
}

static LtsSizeChange *add_change(GPtrArray *changes, LtsSizeChange change) {
  change.flips = g_ptr_array_new();
  change.influences = g_ptr_array_new();
  g_ptr_array_add(changes, g_memdup2(&change, sizeof change));
  return changes->pdata[changes->len - 1];
}

/* Where both runs have gc-sections, what it drops in only one has lost its last use for another
 * cause, such as inlining. */
static void compare_symbol(const LtsCompareScope *scope, const Symbol *symbol) {
  LtsComparison *comparison = scope->comparison;
  const LtsInputRow *last = symbol->last;
  LtsLinkFate removal = find_removal(symbol);
  gint64 before = symbol->bytes[0][LTS_BYTES_FUNCTION],
         after = symbol->bytes[1][LTS_BYTES_FUNCTION];
  gboolean is_function = last->guid && before != after;
  gboolean is_settled =
      removal == LTS_FOLDED || (removal == LTS_DROPPED && !(is_function && scope->both_collect));
  add_changes(comparison, symbol);
  if (is_function)
    add_change(comparison->functions, (LtsSizeChange){last->input,
                                                      last->row->symbol,
                                                      last->guid,
                                                      {(guint64)before, (guint64)after},
                                                      .removal = removal,
                                                      .twin = symbol->twin,
                                                      .is_settled = is_settled});
  for (LtsByteKind kind = 0; kind < LTS_N_BYTE_KINDS; kind++) {
    gint64 bytes = symbol->bytes[1][kind] - symbol->bytes[0][kind];
    if (bytes == 0 || (kind == LTS_BYTES_FUNCTION && is_function && !is_settled))
      continue;
    LtsCauseKind cause = !is_settled             ? blame_kind(scope, symbol, kind)
                         : removal == LTS_FOLDED ? LTS_CAUSE_FOLDING
                                                 : LTS_CAUSE_DROPPING;
    lts_compare_get_cause(comparison, cause, last->guid, last->row->symbol)->bytes += bytes;
  }
  if (symbol->page_padding)
    lts_compare_get_cause(comparison, LTS_CAUSE_PAGE_PADDING, 0, NULL)->bytes +=
        symbol->page_padding;
}

static void add_to_module(GHashTable *modules, GPtrArray *all, const Symbol *symbol) {
  if (!symbol->last->guid ||
      symbol->bytes[0][LTS_BYTES_FUNCTION] + symbol->bytes[1][LTS_BYTES_FUNCTION] == 0)
    return;
  LtsSizeChange *sum = g_hash_table_lookup(modules, symbol->last->input);
  if (!sum)
    g_hash_table_insert(modules, (gpointer)symbol->last->input,
                        sum = add_change(all, (LtsSizeChange){symbol->last->input}));
  for (int side = 0; side < 2; side++)
    sum->bytes[side] += (guint64)symbol->bytes[side][LTS_BYTES_FUNCTION];
}

void lts_compare_rows(const LtsCompareScope *scope) {
  GPtrArray *sums = scope->comparison->modules;
  guint first_sum = sums->len;
  g_autoptr(GHashTable) modules = g_hash_table_new(NULL, NULL);
  GArray *const *rows = scope->rows;
  g_array_sort(rows[0], compare_rows);
  g_array_sort(rows[1], compare_rows);
  for (guint next[2] = {0}; next[0] < rows[0]->len || next[1] < rows[1]->len;) {
    guint64 guid = G_MAXUINT64;
    for (int side = 0; side < 2; side++)
      if (next[side] < rows[side]->len)
        guid = MIN(guid, g_array_index(rows[side], LtsInputRow, next[side]).guid);
    Symbol symbol = {0};
    for (int side = 0; side < 2; side++)
      take_rows(&symbol, side, rows[side], &next[side], guid);
    if (symbol.last) {
      add_to_module(modules, sums, &symbol);
      if (!has_same_rows(&symbol))
        compare_symbol(scope, &symbol);
    }
  }
  for (guint i = sums->len; i-- > first_sum;) {
    const LtsSizeChange *sum = sums->pdata[i];
    if (sum->bytes[0] == sum->bytes[1])
      g_ptr_array_remove_index_fast(sums, i);
  }
}
