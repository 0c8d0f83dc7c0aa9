#include "core/backend/reuse/changes.h"

#include "core/backend/plan/literals.h"
#include "core/base/i18n.h"

#define MAX_NAMES 3
#define MAX_CLAUSES 6

struct LtsChanges {
  const LtsThinLink *before;
  const LtsThinLink *after;
  GPtrArray *for_all;  /* Clauses that hold for every unit. */
  GHashTable *modules; /* From a name to its module in `before`, plus one. */
  guint32 *marks;      /* For each symbol of `after`; they count if they equal `stamp`. */
  guint32 stamp;
};

/* The first few of many names. */
typedef struct {
  GString *text;
  guint count;
} Names;

static void add_name(Names *names, const char *prefix, const char *name) {
  if (names->count++ >= MAX_NAMES)
    return;
  if (!names->text)
    names->text = g_string_new(NULL);
  g_string_append(
      g_string_append(g_string_append(names->text, names->count > 1 ? ", " : ""), prefix), name);
}

/* Adds "HEADING: a, b, c and 4 more", if there are names, and frees them. */
static void add_clause(GPtrArray *clauses, const char *heading, Names *names) {
  if (!names->text)
    return;
  g_autofree char *first = g_string_free(names->text, FALSE);
  if (names->count > MAX_NAMES)
    g_ptr_array_add(clauses, g_strdup_printf(_("%s: %s and %u more"), heading, first,
                                             names->count - MAX_NAMES));
  else
    g_ptr_array_add(clauses, g_strdup_printf(_("%s: %s"), heading, first));
}

static char *format_knob(const LtsSettings *settings, LtsKnob knob) {
  return settings->is_set[knob] ? lts_knob_format_value(knob, settings->values[knob])
                                : g_strdup("unset");
}

static void compare_settings(const LtsSettings *before, const LtsSettings *after,
                             GPtrArray *clauses) {
  Names names = {0};
  if (before->mode != after->mode) {
    g_autofree char *change = g_strdup_printf("mode %s → %s", lts_mode_get_name(before->mode),
                                              lts_mode_get_name(after->mode));
    add_name(&names, "", change);
  }
  for (LtsKnob knob = 0; knob < LTS_N_KNOBS; knob++) {
    g_autofree char *old = format_knob(before, knob);
    g_autofree char *new = format_knob(after, knob);
    if (!lts_knob_reaches_backends(knob) || g_str_equal(old, new))
      continue;
    g_autofree char *change =
        g_strdup_printf("%s %s → %s", lts_knob_get_info(knob)->name, old, new);
    add_name(&names, "", change);
  }
  add_clause(clauses, _("setting changed"), &names);
}

LtsChanges *lts_changes_new(const LtsThinLink *before, const LtsThinLink *after,
                            gboolean options_changed) {
  LtsChanges *changes = g_new(LtsChanges, 1);
  *changes = (LtsChanges){before, after, g_ptr_array_new_with_free_func(g_free),
                          g_hash_table_new(g_str_hash, g_str_equal),
                          g_new0(guint32, after->index->n_symbols + 1)};
  if (!before)
    return changes;
  compare_settings(before->settings, after->settings, changes->for_all);
  if (options_changed)
    g_ptr_array_add(changes->for_all, g_strdup(_("setting changed: a link option")));
  for (LtsModuleId module = 0; module < before->index->n_modules; module++)
    g_hash_table_insert(changes->modules, before->index->modules[module].module->name,
                        GUINT_TO_POINTER(module + 1));
  return changes;
}

void lts_changes_free(LtsChanges *changes) {
  g_ptr_array_unref(changes->for_all);
  g_hash_table_unref(changes->modules);
  g_free(changes->marks);
  g_free(changes);
}

static const char *get_name(const LtsThinLink *link, LtsDefId def) {
  return link->index->symbols[link->index->defs[def].symbol].name;
}

/* The symbol of `after` that is `symbol` in `before`. */
static LtsSymbolId carry_over(const LtsChanges *changes, LtsSymbolId symbol) {
  const LtsIndex *index = changes->before->index;
  return index == changes->after->index
             ? symbol
             : lts_index_find_symbol(changes->after->index, index->symbols[symbol].guid);
}

/* Literals come and go with what refers to them, and their names say nothing. */
static void compare_imports(LtsChanges *changes, LtsModuleId earlier, const LtsPlan *plan,
                            GPtrArray *clauses) {
  const LtsIndex *index = changes->after->index;
  guint32 imported_now = ++changes->stamp;
  guint32 imported_in_both = ++changes->stamp;
  for (guint32 i = 0; i < plan->n_imports; i++)
    changes->marks[index->defs[plan->imports[i]].symbol] = imported_now;

  Names names = {0};
  const LtsImportList *list = &changes->before->imports[earlier];
  for (const LtsDefId *copy = list->copies; copy < list->copies + list->n_imported; copy++) {
    LtsSymbolId symbol = carry_over(changes, changes->before->index->defs[*copy].symbol);
    if (symbol != LTS_NONE && changes->marks[symbol] >= imported_now)
      changes->marks[symbol] = imported_in_both;
    else if (!lts_def_is_literal(changes->before->index, *copy))
      add_name(&names, "-", get_name(changes->before, *copy));
  }
  for (guint32 i = 0; i < plan->n_imports; i++)
    if (changes->marks[index->defs[plan->imports[i]].symbol] == imported_now &&
        !lts_def_is_literal(index, plan->imports[i]))
      add_name(&names, "+", get_name(changes->after, plan->imports[i]));
  add_clause(clauses, _("imports changed"), &names);
}

/* How the thin link's results for one definition differ, scope aside; NULL if they do not. */
static const char *compare_fates(LtsDefFate before, LtsDefFate after) {
  guint32 flipped = before.flags ^ after.flags;
  if (flipped & LTS_DEF_LIVE)
    return after.flags & LTS_DEF_LIVE ? _("now live: ") : _("now dead: ");
  if (flipped & LTS_DEF_READ_ONLY)
    return after.flags & LTS_DEF_READ_ONLY ? _("now read-only: ") : _("no longer read-only: ");
  if (flipped & LTS_DEF_WRITE_ONLY)
    return after.flags & LTS_DEF_WRITE_ONLY ? _("now write-only: ") : _("no longer write-only: ");
  if (flipped & (LTS_DEF_NO_UNWIND | LTS_DEF_NO_RECURSE))
    return _("inferred attributes of ");
  if (flipped || before.linkage != after.linkage || before.visibility != after.visibility)
    return _("resolution of ");
  return NULL;
}

/* With equal bitcode, a module's definitions come in the same order in both. */
static void compare_results(LtsChanges *changes, LtsModuleId earlier, const LtsPlan *plan,
                            GPtrArray *clauses) {
  const LtsThinLink *before = changes->before;
  const LtsThinLink *after = changes->after;
  const LtsIndexModule *own = &after->index->modules[plan->module];
  Names exports = {0};
  Names results = {0};
  for (guint32 i = 0; i < own->summary.n_defs; i++) {
    LtsDefFate old = before->defs[before->index->modules[earlier].first_def + i];
    LtsDefFate new = after->defs[own->first_def + i];
    gboolean exported = !lts_linkage_is_local(new.linkage);
    const char *name = get_name(after, own->first_def + i);
    if ((old.flags & new.flags & LTS_DEF_LIVE) && exported == lts_linkage_is_local(old.linkage))
      add_name(&exports, exported ? "+" : "-", name);
    else if (compare_fates(old, new))
      add_name(&results, compare_fates(old, new), name);
  }
  const LtsImportList *list = &before->imports[earlier];
  for (const LtsImport *entry = list->entries; entry < list->entries + list->n_entries; entry++) {
    LtsSymbolId symbol = entry->by_reference ? carry_over(changes, entry->symbol) : LTS_NONE;
    LtsDefId copy = symbol == LTS_NONE ? LTS_NONE : after->index->symbols[symbol].first_copy;
    if (copy == LTS_NONE || !lts_import_is_taken(entry) ||
        lts_def_is_literal(before->index, entry->copy))
      continue;
    const guint32 access = LTS_DEF_READ_ONLY | LTS_DEF_WRITE_ONLY;
    const char *change = compare_fates((LtsDefFate){before->defs[entry->copy].flags & access},
                                       (LtsDefFate){after->defs[copy].flags & access});
    if (change)
      add_name(&results, change, get_name(after, copy));
  }
  add_clause(clauses, _("exports changed"), &exports);
  add_clause(clauses, _("global result changed"), &results);
}

/* The module of that name in `before`, or LTS_NONE. */
static LtsModuleId find_earlier(const LtsChanges *changes, const LtsModule *module) {
  return GPOINTER_TO_UINT(g_hash_table_lookup(changes->modules, module->name)) - 1;
}

static gboolean is_edited(const LtsChanges *changes, LtsModuleId earlier, const LtsModule *module) {
  return !lts_hash_equal(changes->before->index->modules[earlier].module->bitcode.content,
                         module->bitcode.content);
}

static void compare_module(LtsChanges *changes, const LtsPlan *plan, gboolean merged,
                           GPtrArray *clauses) {
  const LtsModule *module = changes->after->index->modules[plan->module].module;
  LtsModuleId earlier = find_earlier(changes, module);
  if (earlier == LTS_NONE) {
    g_ptr_array_add(clauses, merged ? g_strdup_printf(_("new module: %s"), module->name)
                                    : g_strdup(_("new module")));
  } else if (is_edited(changes, earlier, module)) {
    g_ptr_array_add(clauses, merged ? g_strdup_printf(_("own bitcode changed: %s"), module->name)
                                    : g_strdup(_("own bitcode changed")));
  } else if (!plan->adopted && changes->before->settings->mode == changes->after->settings->mode) {
    compare_imports(changes, earlier, plan, clauses);
    compare_results(changes, earlier, plan, clauses);
  }
}

/* An import from an edited module that now refers to other things, and so is in no variant. */
static LtsMismatch find_changed_import(const LtsChanges *changes, const LtsPlan *plan) {
  const LtsIndex *before = changes->before->index;
  const LtsIndex *after = changes->after->index;
  for (guint32 i = 0; before != after && i < plan->n_imports; i++) {
    LtsDefId def = plan->imports[i];
    const LtsModule *source = after->modules[after->defs[def].module].module;
    LtsModuleId earlier = find_earlier(changes, source);
    if (earlier == LTS_NONE || !is_edited(changes, earlier, source) ||
        lts_def_is_literal(after, def))
      continue;
    LtsSymbolId symbol = lts_index_find_symbol(before, lts_index_get_guid(after, def));
    LtsDefId copy = symbol == LTS_NONE ? LTS_NONE : lts_index_find_copy(before, symbol, earlier);
    if (copy != LTS_NONE && lts_plan_digest_import(changes->before, copy) !=
                                lts_plan_digest_import(changes->after, def))
      return (LtsMismatch){LTS_MISMATCH_IMPORT, def};
  }
  return (LtsMismatch){LTS_MISMATCH_UNKNOWN};
}

static char *describe_mismatch(const LtsThinLink *link, LtsMismatch mismatch) {
  if (mismatch.kind == LTS_MISMATCH_NAMES)
    return g_strdup(_("imported names changed, and its code may depend on them"));
  if (mismatch.kind == LTS_MISMATCH_CHECKSUM)
    return g_strdup(_("a source checksum changed in its debug info"));
  if (mismatch.kind == LTS_MISMATCH_FILE)
    return g_strdup_printf(_("%s: %s"), _("file changed"), mismatch.name);
  if (mismatch.kind == LTS_MISMATCH_SOURCE)
    return g_strdup_printf(_("%s: %s"), _("flags or assembly of an imported module changed"),
                           mismatch.name);
  /* Literals are compared by position, so the one that differs may only have moved. */
  if (lts_def_is_literal(link->index, mismatch.import))
    return g_strdup(_("imported literals changed, or their order"));
  gboolean variable = link->index->defs[mismatch.import].kind == LTS_KIND_VARIABLE;
  return g_strdup_printf(_("%s: %s"),
                         variable ? _("imported variable changed") : _("imported function changed"),
                         get_name(link, mismatch.import));
}

/* When nothing plainer has changed. */
static const char *find_remaining_cause(const LtsChanges *changes, const LtsUnit *unit) {
  const LtsPlan *plan = lts_unit_get_plan(unit, 0);
  if (unit->overrides->len > 0 || changes->before->settings->overrides->len > 0)
    return _("setting changed: a what-if about inlining");
  if (plan->adopted)
    return _("lld's plan changed, or a module that it imports from");
  if (unit->merged)
    return _("its partition changed, or is not in the cache");
  const LtsModule *module = changes->after->index->modules[plan->module].module;
  g_autoptr(LtsPlan) earlier = lts_plan_new(changes->before, find_earlier(changes, module));
  if (!lts_hash_equal(earlier->digest, plan->digest) ||
      !lts_hash_equal(lts_plan_digest_variable_order(earlier),
                      lts_plan_digest_variable_order(plan)))
    return _("global result changed: the resolution or order of what it refers to");
  return _("not in the cache");
}

char *lts_changes_describe(LtsChanges *changes, const LtsUnit *unit, LtsMismatch mismatch) {
  if (!changes->before)
    return g_strdup(_("first build"));
  g_autoptr(GPtrArray) clauses = g_ptr_array_new_null_terminated(4, g_free, TRUE);
  for (guint i = 0; i < changes->for_all->len; i++)
    g_ptr_array_add(clauses, g_strdup(changes->for_all->pdata[i]));
  for (guint i = 0; i < unit->plans->len && clauses->len < MAX_CLAUSES; i++)
    compare_module(changes, lts_unit_get_plan(unit, i), unit->merged != NULL, clauses);
  if (clauses->len == 0 && mismatch.kind == LTS_MISMATCH_UNKNOWN)
    mismatch = find_changed_import(changes, lts_unit_get_plan(unit, 0));
  if (mismatch.kind != LTS_MISMATCH_UNKNOWN)
    g_ptr_array_add(clauses, describe_mismatch(changes->after, mismatch));
  if (clauses->len == 0)
    return g_strdup(find_remaining_cause(changes, unit));
  return g_strjoinv("; ", (GStrv)clauses->pdata);
}
