/* What changed a function, if no inlining did?
 *
 * An import counts even if it is never inlined. The optimizer infers attributes from the body, such
 * as that it keeps no pointer, and hands them up from callee to caller. And what an import needs
 * becomes global in its own module, which can then neither drop it nor assume all its uses known.
 * So the search goes outwards from the function through every body that its backend has, and stops
 * at the nearest symbols that differ.
 */
#include "core/analysis/compare/compare-private.h"

#include "core/analysis/scope.h"
#include "core/analysis/whole-costs.h"

/* A symbol as the function's backend sees it in one run. */
typedef struct {
  const LtsThinLink *link;
  LtsDefId copy; /* The backend's own, or an imported one. LTS_NONE if it has neither. */
  gboolean is_own;
  gboolean is_known;       /* The link has a symbol of that name. */
  const LtsImport *import; /* Optional. */
} Sight;

typedef struct {
  const LtsCompareScope *scope;
  LtsModuleId modules[2]; /* The function's. */
  GArray *influences;
  GHashTable *seen; /* GUIDs. */
  GArray *bodies;   /* LtsDefId, of the run after: the same in both, so their uses come next. */
} Search;

static Sight look_at(const Search *search, int side, guint64 guid) {
  const LtsRun *run = search->scope->runs[side];
  LtsModuleId module = search->modules[side];
  LtsSymbolId symbol = lts_index_find_symbol(run->link->index, guid);
  if (symbol == LTS_NONE)
    return (Sight){run->link, LTS_NONE};
  LtsDefId own = lts_run_find_own_copy(run, symbol, run->backends[module].leader);
  if (own != LTS_NONE)
    return (Sight){run->link, own, .is_own = TRUE, .is_known = TRUE};
  const LtsImport *import = lts_thin_link_find_import(run->link, module, symbol);
  gboolean is_imported = import && lts_import_is_taken(import);
  return (Sight){run->link, is_imported ? import->copy : LTS_NONE, .is_known = TRUE,
                 .import = import};
}

static const LtsDef *get_body(const LtsIndex *index, LtsDefId copy) {
  return &index->defs[index->defs[copy].base];
}

static const char *get_name(const LtsIndex *index, LtsDefId def) {
  return def == LTS_NONE ? NULL : index->symbols[index->defs[def].symbol].name;
}

static gint64 get_size(Sight sight) {
  LtsDefId copy = sight.import ? sight.import->copy : sight.copy;
  const LtsDef *body = copy == LTS_NONE ? NULL : get_body(sight.link->index, copy);
  return body && body->kind == LTS_KIND_FUNCTION ? (gint64)body->instructions : -1;
}

static gint64 get_threshold(Sight sight) {
  gboolean by_size = sight.import && (sight.import->reason == LTS_IMPORT_FITS ||
                                      sight.import->reason == LTS_IMPORT_TOO_LARGE);
  return by_size ? (gint64)sight.import->threshold : -1;
}

/* A constant's uses gain nothing from its being local. */
static gboolean is_local(Sight sight) {
  const LtsDefFate *fate = &sight.link->defs[sight.copy];
  return (fate->scope == LTS_SCOPE_STATIC || lts_def_fate_is_internalized(fate)) &&
         !(sight.link->index->defs[sight.copy].flags & LTS_DEF_CONSTANT);
}

static gboolean is_live(Sight sight) {
  return sight.link->defs[sight.copy].scope != LTS_SCOPE_DEAD;
}

/* Where the modes differ, that is the reason, and no import. */
static const char *find_exporter(Sight global, Sight local) {
  if (global.link->settings->mode != local.link->settings->mode)
    return NULL;
  return get_name(global.link->index, global.link->defs[global.copy].exported_for);
}

/* Fills in the kind of difference, if there is one. At least one side has a copy. */
static gboolean find_difference(Sight before, Sight after, LtsInfluence *influence) {
  gboolean is_own = before.is_own && after.is_own;
  influence->gained = after.copy != LTS_NONE;
  if (!before.is_known || !after.is_known) {
    influence->kind = LTS_INFLUENCE_EDIT;
  } else if (before.copy == LTS_NONE || after.copy == LTS_NONE) {
    gboolean is_function = influence->sizes[influence->gained] >= 0;
    influence->kind = is_function ? LTS_INFLUENCE_BODY : LTS_INFLUENCE_VALUE;
  } else if (is_own && is_live(before) != is_live(after)) {
    influence->kind = LTS_INFLUENCE_LIVENESS;
    influence->gained = is_live(after);
  } else if (is_own && is_local(before) != is_local(after)) {
    influence->kind = LTS_INFLUENCE_SCOPE;
    influence->gained = is_local(after);
    influence->user = is_local(after) ? find_exporter(before, after) : find_exporter(after, before);
  } else {
    influence->kind = LTS_INFLUENCE_EDIT;
    return influence->sizes[0] != influence->sizes[1];
  }
  return TRUE;
}

static void visit(Search *search, guint64 guid, const char *user) {
  if (!g_hash_table_add(search->seen, GSIZE_TO_POINTER(guid)))
    return;
  Sight before = look_at(search, 0, guid);
  Sight after = look_at(search, 1, guid);
  Sight known = after.copy != LTS_NONE ? after : before;
  if (known.copy == LTS_NONE)
    return;
  LtsInfluence influence = {.symbol = get_name(known.link->index, known.copy),
                            .user = user,
                            .sizes = {get_size(before), get_size(after)},
                            .thresholds = {get_threshold(before), get_threshold(after)}};
  if (find_difference(before, after, &influence))
    g_array_append_val(search->influences, influence);
  else
    g_array_append_val(search->bodies, after.copy);
}

static void visit_uses(Search *search, LtsDefId copy) {
  const LtsIndex *index = search->scope->runs[1]->link->index;
  const LtsDef *body = get_body(index, copy);
  const LtsEdge *edges = lts_index_get_calls(index, body);
  for (guint32 i = 0; i < body->n_calls + body->n_refs; i++)
    visit(search, index->symbols[edges[i].target].guid, get_name(index, copy));
}

static void search_outwards(Search *search, guint64 guid) {
  visit(search, guid, NULL);
  for (guint next = 0; next < search->bodies->len && search->influences->len == 0;)
    for (guint level_end = search->bodies->len; next < level_end; next++)
      visit_uses(search, g_array_index(search->bodies, LtsDefId, next));
}

void lts_compare_influences(const LtsComparison *comparison, const LtsCompareScope *scope,
                            LtsSizeChange *function) {
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  g_autoptr(GArray) bodies = g_array_new(FALSE, FALSE, sizeof(LtsDefId));
  Search search = {scope, .influences = function->influences, .seen = seen, .bodies = bodies};
  for (int side = 0; side < 2; side++) {
    const LtsIndex *index = scope->runs[side]->link->index;
    search.modules[side] =
        scope->module ? scope->ids[side]
                      : lts_symbol_get_module(index, lts_index_find_symbol(index, function->guid));
    if (search.modules[side] == LTS_NONE)
      return;
  }
  if (function->flips->len == 0)
    search_outwards(&search, function->guid);
  /* Only a local function has a last call. */
  for (guint i = 0; i < function->flips->len; i++) {
    const LtsFlippedCall *flip =
        &g_array_index(comparison->flips, LtsFlippedCall, g_array_index(function->flips, guint, i));
    if (flip->cause == LTS_FLIP_COST && lts_cost_shows_last_call(flip->taken_cost))
      visit(&search, flip->callee_guid, NULL);
  }
}
