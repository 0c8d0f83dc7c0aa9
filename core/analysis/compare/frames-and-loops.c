/* Where a flip moved a stack frame much, or changed whether a loop is vectorized.
 *
 * An inlined callee brings its own loops, and those prove nothing. So a loop has changed sides only
 * if, with those taken away, the function has more of one kind and fewer of the other. */
#include "core/analysis/compare/compare-private.h"

#include "core/store/sizes.h"

typedef struct {
  const LtsCompareScope *scope;
  GHashTable *functions[2]; /* LtsFunctionCode, by GUID. */
  GPtrArray *facts[2];      /* LtsCodeFacts */
} Sides;

static const LtsFunctionCode *find(GHashTable *functions, guint64 guid) {
  static const LtsFunctionCode none = {.culprit = ""};
  const LtsFunctionCode *code = g_hash_table_lookup(functions, GSIZE_TO_POINTER(guid));
  return code ? code : &none;
}

static void list_functions(const LtsCompareScope *scope, const LtsCodeFacts *facts,
                           GHashTable *functions) {
  for (guint i = 0; i < facts->functions->len; i++) {
    LtsFunctionCode *code = &g_array_index(facts->functions, LtsFunctionCode, i);
    guint64 guid = lts_twins_identify(scope->comparison->twins, code->guid, code->name);
    g_hash_table_insert(functions, GSIZE_TO_POINTER(guid), code);
  }
}

gboolean lts_compare_list_vectorized(LtsCompareScope *scope, GError **error) {
  for (int side = 0; side < 2; side++) {
    scope->notable[side] =
        lts_store_load_notable_code(scope->store, scope->runs[side], G_MAXINT64, NULL, error);
    if (!scope->notable[side])
      return FALSE;
    list_functions(scope, scope->notable[side], scope->vectorized[side]);
  }
  return TRUE;
}

static void add_effect(const Sides *sides, LtsEffect effect, const LtsShare *share) {
  LtsComparison *comparison = sides->scope->comparison;
  effect.function = g_string_chunk_insert(comparison->text, effect.function);
  effect.callee = share->flip->callee;
  effect.is_inlined = share->calls > 0;
  g_array_append_val(comparison->effects, effect);
}

static void compare_frames(const Sides *sides, guint64 guid, const GArray *shares) {
  const LtsFunctionCode *codes[] = {find(sides->functions[0], guid),
                                    find(sides->functions[1], guid)};
  int larger = codes[1]->stack > codes[0]->stack;
  if (!lts_frame_grew_much(codes[!larger]->stack, codes[larger]->stack))
    return;
  /* An edit of its own variables is no work of the inliner's. */
  if (codes[!larger]->name && codes[larger]->own_locals > codes[!larger]->own_locals &&
      codes[larger]->inlined_locals <= codes[!larger]->inlined_locals)
    return;
  const LtsShare *blamed = NULL;
  for (guint i = 0; i < shares->len; i++) {
    const LtsShare *share = &g_array_index(shares, LtsShare, i);
    if ((share->calls > 0) == larger &&
        (!blamed || g_str_equal(share->flip->callee, codes[larger]->culprit)))
      blamed = share;
  }
  if (blamed)
    add_effect(sides,
               (LtsEffect){LTS_EFFECT_FRAME_MOVED, guid, codes[larger]->name,
                           .before = codes[0]->stack, .after = codes[1]->stack},
               blamed);
}

/* In the run that calls it. A failure to read shows when the next module is read. */
static guint count_scalar_loops(const LtsCompareScope *scope, int side,
                                const LtsFlippedCall *flip) {
  const LtsRun *run = scope->runs[side];
  const LtsDef *body = lts_compare_find_body(scope, side, flip->callee_guid);
  g_autoptr(LtsCodeFacts) facts =
      body ? lts_store_load_code(scope->store, run, run->backends[body->module].leader,
                                 LTS_CODE_FUNCTIONS, run->link->index->symbols[body->symbol].name,
                                 NULL)
           : NULL;
  return facts && facts->functions->len
             ? g_array_index(facts->functions, LtsFunctionCode, 0).n_scalar
             : 0;
}

static void compare_loops(const Sides *sides, guint64 guid, const GArray *shares) {
  const LtsCompareScope *scope = sides->scope;
  const LtsFunctionCode *before = find(sides->functions[0], guid);
  const LtsFunctionCode *after = find(sides->functions[1], guid);
  double vectorized = (double)after->n_vectorized - before->n_vectorized;
  double scalar = (double)after->n_scalar - before->n_scalar;
  const LtsShare *all = (const LtsShare *)shares->data, *blamed = all;
  for (const LtsShare *share = all; share < all + shares->len; share++) {
    guint own = find(scope->vectorized[share->calls < 0], share->flip->callee_guid)->n_vectorized;
    vectorized -= share->calls * own;
    blamed = own > 0 && blamed == all ? share : blamed;
  }
  for (guint i = 0; vectorized != 0 && i < shares->len; i++)
    scalar -= all[i].calls * count_scalar_loops(scope, all[i].calls < 0, all[i].flip);
  if (vectorized * scalar >= 0 || !(after->name || before->name))
    return;
  /* The run in which the loop is scalar may know the very call. */
  int side = vectorized < 0;
  LtsEffect effect = {side ? LTS_EFFECT_LOOP_BROKEN : LTS_EFFECT_LOOP_MADE, guid,
                      after->name ? after->name : before->name};
  for (guint i = 0; i < sides->facts[side]->len; i++) {
    const GArray *loops = ((const LtsCodeFacts *)sides->facts[side]->pdata[i])->loops;
    lts_effect_add_loop(&effect, loops, FALSE, scope->comparison->text);
    for (guint j = 0; j < loops->len; j++) {
      const LtsLoop *loop = &g_array_index(loops, LtsLoop, j);
      for (guint k = 0; loop->guid == guid && k < shares->len; k++)
        blamed = g_str_equal(loop->callee, all[k].flip->callee) ? &all[k] : blamed;
    }
  }
  add_effect(sides, effect, blamed);
}

static gboolean load_side(Sides *sides, int side, GError **error) {
  const LtsCompareScope *scope = sides->scope;
  for (guint i = 0; i < scope->outcomes[side]->len; i++) {
    LtsCodeFacts *facts =
        lts_code_facts_unpack(((const LtsOutcome *)scope->outcomes[side]->pdata[i])->code);
    if (!facts)
      facts = lts_store_load_code(scope->store, scope->runs[side],
                                  g_array_index(scope->modules[side], LtsModuleId, i),
                                  LTS_CODE_FUNCTIONS | LTS_CODE_LOOPS, NULL, error);
    if (!facts)
      return FALSE;
    g_ptr_array_add(sides->facts[side], facts);
    list_functions(scope, facts, sides->functions[side]);
  }
  return TRUE;
}

/* The functions that both backends emit, in the order of the one after. */
static void compare_functions(const Sides *sides, GHashTable *shares) {
  const LtsCompareScope *scope = sides->scope;
  g_autoptr(GHashTable) emitted = g_hash_table_new(NULL, NULL);
  for (int side = 0; side < 2; side++) {
    for (guint i = 0; i < scope->outcomes[side]->len; i++) {
      const GArray *all = ((const LtsOutcome *)scope->outcomes[side]->pdata[i])->emitted;
      for (guint j = 0; j < all->len; j++) {
        const LtsEmitted *code = &g_array_index(all, LtsEmitted, j);
        guint64 guid = lts_twins_identify(scope->comparison->twins, code->guid, code->name);
        const GArray *own = g_hash_table_lookup(shares, GSIZE_TO_POINTER(guid));
        if (own && side == 0) {
          g_hash_table_add(emitted, (gpointer)own);
        } else if (own && g_hash_table_remove(emitted, own)) {
          compare_frames(sides, guid, own);
          compare_loops(sides, guid, own);
        }
      }
    }
  }
}

gboolean lts_compare_frames_and_loops(const LtsCompareScope *scope, GHashTable *shares,
                                      GError **error) {
  if (g_hash_table_size(shares) == 0 || !scope->comparison->has_rows)
    return TRUE;
  Sides sides = {scope};
  for (int side = 0; side < 2; side++) {
    sides.functions[side] = g_hash_table_new(NULL, NULL);
    sides.facts[side] = g_ptr_array_new_with_free_func((GDestroyNotify)lts_code_facts_free);
  }
  gboolean is_loaded = load_side(&sides, 0, error) && load_side(&sides, 1, error);
  if (is_loaded)
    compare_functions(&sides, shares);
  for (int side = 0; side < 2; side++) {
    g_hash_table_unref(sides.functions[side]);
    g_ptr_array_unref(sides.facts[side]);
  }
  return is_loaded;
}
