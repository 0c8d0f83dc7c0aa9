/* What changed a function, if no inlining did?
 *
 * An import counts even if it is never inlined. The optimizer infers attributes from the body, such
 * as that it keeps no pointer, and hands them up from callee to caller. And what an import needs
 * becomes global in its own module, which can then neither drop it nor assume all its uses known.
 * So a function's influences are the nearest symbols that differ, among all that it reaches through
 * the bodies that its backend has.
 */
#include "core/analysis/compare/compare-private.h"

#include "core/analysis/compare/reach.h"
#include "core/analysis/pair-key.h"

/* A symbol as the function's backend sees it in one run. */
typedef struct {
  const LtsThinLink *link;
  LtsDefId copy; /* The backend's own, or an imported one. LTS_NONE if it has neither. */
  gboolean is_own;
  gboolean is_known;      /* The link has a symbol of that name. */
  gint64 size, threshold; /* As in LtsInfluence. */
} Sight;

/* A symbol, and the backend that sees it in each run. */
typedef struct {
  guint64 guid;
  LtsModuleId backends[2];
} Place;

typedef struct {
  const LtsCompareScope *scope;
  GHashTable *copies;  /* From a side, a backend and a symbol to its own LtsDef. */
  GHashTable *imports; /* The same to its LtsImport. */
  GArray *places;      /* Place: those that are the same in both runs, so their uses count. */
  GHashTable *seen;    /* The nodes of `places`. */
  LtsReach *reach;     /* Its marks are LtsInfluence. */
} Search;

/* A GUID is a hash, so adding to it keeps it one. */
static guint64 get_node(Place place) {
  return place.guid + place.backends[0] + (guint64)place.backends[1] * 0x9e3779b97f4a7c15U;
}

static void index_module(const Search *search, int side, LtsModuleId module) {
  const LtsRun *run = search->scope->runs[side];
  const LtsIndex *index = run->link->index;
  guint32 backend = 2 * run->backends[module].leader + side;
  for (guint32 i = 0; i < index->modules[module].summary.n_defs; i++) {
    LtsDefId copy = index->modules[module].first_def + i;
    LtsSymbolId symbol = index->defs[copy].symbol;
    if (copy == index->symbols[symbol].prevailing ||
        !g_hash_table_contains(search->copies, lts_pair_key(backend, symbol)))
      g_hash_table_insert(search->copies, lts_pair_key(backend, symbol), &index->defs[copy]);
  }
  for (guint32 i = 0; i < run->link->imports[module].n_entries; i++) {
    LtsImport *import = &run->link->imports[module].entries[i];
    gpointer key = lts_pair_key(backend, import->symbol);
    if (lts_import_is_taken(import) || !g_hash_table_contains(search->imports, key))
      g_hash_table_insert(search->imports, key, import);
  }
}

/* Flips explain most modules, so this waits until a symbol is looked at. */
static void index_scope(const Search *search) {
  const LtsCompareScope *scope = search->scope;
  for (int side = 0; side < 2; side++) {
    if (scope->module && scope->ids[side] != LTS_NONE)
      index_module(search, side, scope->ids[side]);
    for (LtsModuleId id = 0; !scope->module && id < scope->runs[side]->info->n_modules; id++)
      index_module(search, side, id);
  }
}

static Sight look_at(const Search *search, int side, Place place) {
  if (g_hash_table_size(search->copies) == 0)
    index_scope(search);
  const LtsThinLink *link = search->scope->runs[side]->link;
  const LtsDef *defs = link->index->defs;
  LtsSymbolId symbol = lts_compare_find_symbol(search->scope, side, place.guid);
  gpointer key = lts_pair_key(2 * place.backends[side] + side, symbol);
  const LtsDef *own = g_hash_table_lookup(search->copies, key);
  const LtsImport *import = own ? NULL : g_hash_table_lookup(search->imports, key);
  LtsDefId copy = own ? (LtsDefId)(own - defs) : import ? import->copy : LTS_NONE;
  Sight sight = {link, copy, own != NULL, symbol != LTS_NONE, .size = -1, .threshold = -1};
  if (copy != LTS_NONE && defs[defs[copy].base].kind == LTS_KIND_FUNCTION)
    sight.size = defs[defs[copy].base].instructions;
  if (import && (import->reason == LTS_IMPORT_FITS || import->reason == LTS_IMPORT_TOO_LARGE))
    sight.threshold = import->threshold;
  if (import && !lts_import_is_taken(import))
    sight.copy = LTS_NONE;
  return sight;
}

static const char *get_name(const LtsIndex *index, LtsDefId def) {
  return def == LTS_NONE ? NULL : index->symbols[index->defs[def].symbol].name;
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

/* NULL if the runs see it alike. */
static LtsInfluence *find_influence(const Search *search, Place place, const char *user) {
  Sight before = look_at(search, 0, place);
  Sight after = look_at(search, 1, place);
  Sight known = after.copy != LTS_NONE ? after : before;
  if (known.copy == LTS_NONE)
    return NULL;
  LtsInfluence found = {LTS_INFLUENCE_EDIT,
                        get_name(known.link->index, known.copy),
                        user,
                        after.copy != LTS_NONE,
                        {before.size, after.size},
                        {before.threshold, after.threshold},
                        place.guid};
  gboolean is_own = before.is_own && after.is_own;
  if (before.copy == LTS_NONE || after.copy == LTS_NONE) {
    if (before.is_known && after.is_known)
      found.kind = known.size >= 0 ? LTS_INFLUENCE_BODY : LTS_INFLUENCE_VALUE;
  } else if (is_own && is_live(before) != is_live(after)) {
    found.kind = LTS_INFLUENCE_LIVENESS;
    found.gained = is_live(after);
  } else if (is_own && is_local(before) != is_local(after)) {
    found.kind = LTS_INFLUENCE_SCOPE;
    found.gained = is_local(after);
    found.user = is_local(after) ? find_exporter(before, after) : find_exporter(after, before);
  } else if (before.size == after.size) {
    return NULL;
  }
  LtsInfluence *influence = g_memdup2(&found, sizeof found);
  g_ptr_array_add(search->scope->comparison->influences, influence);
  return influence;
}

/* `from` is the node of `user`, or that of `place` itself at the start. */
static void visit(Search *search, guint64 from, const char *user, Place place) {
  LtsInfluence *influence = find_influence(search, place, user);
  if (influence) {
    lts_reach_mark(search->reach, from, influence);
    return;
  }
  lts_reach_link(search->reach, from, get_node(place));
  if (g_hash_table_add(search->seen, GSIZE_TO_POINTER(get_node(place))))
    g_array_append_val(search->places, place);
}

static void visit_uses(Search *search, Place place) {
  const LtsIndex *index = search->scope->runs[1]->link->index;
  LtsDefId copy = look_at(search, 1, place).copy;
  if (copy == LTS_NONE)
    return;
  const LtsDef *body = &index->defs[index->defs[copy].base];
  const LtsEdge *edges = lts_index_get_calls(index, body);
  for (guint32 i = 0; i < body->n_calls + body->n_refs; i++) {
    Place used = place;
    used.guid = index->symbols[edges[i].target].guid;
    visit(search, get_node(place), get_name(index, copy), used);
  }
}

/* FALSE if a run lacks the function's module. */
static gboolean locate(const LtsCompareScope *scope, guint64 guid, Place *place) {
  place->guid = guid;
  for (int side = 0; side < 2; side++) {
    const LtsIndex *index = scope->runs[side]->link->index;
    LtsModuleId module =
        scope->module ? scope->ids[side]
                      : lts_symbol_get_module(index, lts_compare_find_symbol(scope, side, guid));
    if (module == LTS_NONE)
      return FALSE;
    place->backends[side] = scope->runs[side]->backends[module].leader;
  }
  return TRUE;
}

static void add_influence(LtsSizeChange *function, GHashTable *known, LtsInfluence *influence) {
  if (influence && g_hash_table_add(known, (gpointer)influence->symbol))
    g_ptr_array_add(function->influences, influence);
}

static void add_influences(Search *search, Place place, LtsSizeChange *function) {
  g_autoptr(GHashTable) known = g_hash_table_new(NULL, NULL);
  const GPtrArray *nearest = lts_reach_get(search->reach, get_node(place));
  for (guint i = 0; function->flips->len == 0 && i < nearest->len; i++)
    add_influence(function, known, nearest->pdata[i]);
  /* Only a local function has a last call. */
  for (guint i = 0; i < function->flips->len; i++) {
    const LtsFlippedCall *flip = function->flips->pdata[i];
    place.guid = flip->callee_guid;
    if (flip->cause == LTS_FLIP_COST && flip->is_last_call)
      add_influence(function, known, find_influence(search, place, NULL));
  }
}

static void add_import_figures(const Search *search, LtsFlippedCall *flip) {
  Place place;
  if (flip->cause != LTS_FLIP_IMPORT || !locate(search->scope, flip->caller_guid, &place))
    return;
  place.guid = flip->callee_guid;
  flip->amount = look_at(search, 1, place).size;
  for (int side = 0; side < 2; side++)
    flip->thresholds[side] = look_at(search, side, place).threshold;
}

void lts_compare_influences(const LtsCompareScope *scope) {
  g_autoptr(GArray) places = g_array_new(FALSE, FALSE, sizeof(Place));
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  g_autoptr(GHashTable) copies = g_hash_table_new(NULL, NULL);
  g_autoptr(GHashTable) imports = g_hash_table_new(NULL, NULL);
  g_auto(LtsReach) reach = lts_reach_new();
  Search search = {scope, copies, imports, places, seen, &reach};
  for (guint i = scope->first_flip; i < scope->comparison->flips->len; i++)
    add_import_figures(&search, scope->comparison->flips->pdata[i]);

  const GPtrArray *functions = scope->comparison->functions;
  Place place;
  for (guint i = scope->first_function; i < functions->len; i++) {
    const LtsSizeChange *function = functions->pdata[i];
    if (function->flips->len == 0 && !function->is_settled && locate(scope, function->guid, &place))
      visit(&search, get_node(place), NULL, place);
  }
  for (guint i = 0; i < places->len; i++)
    visit_uses(&search, g_array_index(places, Place, i));
  lts_reach_spread(&reach);
  for (guint i = scope->first_function; i < functions->len; i++) {
    LtsSizeChange *function = functions->pdata[i];
    if (!function->is_settled && locate(scope, function->guid, &place))
      add_influences(&search, place, function);
  }
}
