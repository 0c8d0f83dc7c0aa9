#include "core/analysis/profile/profile.h"

#include "core/analysis/lab.h"
#include "core/analysis/pair-key.h"
#include "core/base/order.h"
#include "core/formats/profile-file.h"

#include <string.h>

/* What clang's front end makes up and does not count: initializers, thunks and the wrappers around
 * constructors and destructors. */
#define UNCOUNTED_NAMES "^(_GLOBAL__|__cxx_global|__clang_|__tls_init|_ZT)|^_Z.*[CD][013][EI]"

typedef struct {
  const LtsThinLink *link;
  const LtsIndex *index;
  LtsLab *lab; /* It has read all modules. */
  const LtsProfileFile *file;
  GHashTable *claimed; /* The records that a function has. */
  GRegex *uncounted;
  LtsProfileHealth *health;
} Check;

/* The module's facts, if it was compiled with this profile. */
static const LtsFacts *get_marks(const Check *check, LtsModuleId module) {
  const LtsFacts *facts = lts_lab_get_facts(check->lab, module, NULL);
  return facts->profile_functions > 0 && facts->profile_count == check->file->total_count &&
                 facts->profile_functions == check->file->n_functions
             ? facts
             : NULL;
}

/* What stands before the name of one of the module's statics in the profile. */
static char *dup_static_prefix(const Check *check, LtsModuleId module) {
  const char *source = check->index->modules[module].summary.source_file;
  const char *slash = strrchr(source, '/');
  return check->file->ir_level ? g_strconcat(source, ";", NULL)
                               : g_strconcat(slash ? slash + 1 : source, ":", NULL);
}

static const LtsProfileRecord *find_record(const Check *check, LtsSymbolId symbol) {
  const char *name = check->index->symbols[symbol].name;
  LtsDefId home = lts_symbol_get_home(check->index, symbol);
  if (home == LTS_NONE || !lts_linkage_is_local(check->index->defs[home].linkage))
    return g_hash_table_lookup(check->file->records, name);
  g_autofree char *prefix = dup_static_prefix(check, check->index->defs[home].module);
  g_autofree char *whole = g_strconcat(prefix, name, NULL);
  return g_hash_table_lookup(check->file->records, whole);
}

static gboolean is_hot(const Check *check, const LtsProfileRecord *record) {
  return record && record->largest > 0 && record->largest >= check->file->hot_count;
}

/* `symbol` is LTS_NONE for a function that the link does not have. */
static void add_function(Check *check, const char *name, LtsSymbolId symbol, LtsProfileState state,
                         const LtsProfileRecord *record) {
  LtsProfiledFunction function = {g_strdup(name),
                                  symbol,
                                  lts_symbol_get_module(check->index, symbol),
                                  state,
                                  record ? record->sum : 0,
                                  is_hot(check, record)};
  g_array_append_val(check->health->functions, function);
  check->health->n_functions[state]++;
  check->health->counts[state] += function.counts;
}

static LtsProfileState judge_def(const Check *check, LtsDefId id) {
  const LtsDef *def = &check->index->defs[id];
  const LtsFacts *facts = get_marks(check, def->module);
  if (!facts)
    return LTS_PROFILE_UNCHECKED;
  const LtsFunctionFacts *function = lts_facts_find_function(facts, check->index, id);
  if (function && (function->flags & LTS_FUNCTION_PROFILED))
    return LTS_PROFILE_MATCHED;
  if (find_record(check, def->symbol))
    return LTS_PROFILE_STALE;
  /* The front end does not count the inline functions of system headers either. */
  gboolean uncounted =
      def->linkage == LTS_LINKAGE_LINKONCE_ODR || def->linkage == LTS_LINKAGE_WEAK_ODR ||
      g_regex_match(check->uncounted, check->index->symbols[def->symbol].name, 0, NULL);
  return uncounted && !check->file->ir_level ? LTS_PROFILE_UNCHECKED : LTS_PROFILE_NEW;
}

static void judge_functions(Check *check) {
  const LtsIndex *index = check->index;
  for (LtsSymbolId symbol = 0; symbol < index->n_symbols; symbol++) {
    const char *name = index->symbols[symbol].name;
    LtsDefId home = lts_symbol_get_home(index, symbol);
    const LtsDef *def = home == LTS_NONE ? NULL : &index->defs[home];
    const LtsProfileRecord *record = find_record(check, symbol);
    g_hash_table_add(check->claimed, (gpointer)record);
    gboolean has_body =
        def && def->kind == LTS_KIND_FUNCTION && def->linkage != LTS_LINKAGE_AVAILABLE_EXTERNALLY;
    if (has_body || record)
      add_function(check, name, symbol, has_body ? judge_def(check, home) : LTS_PROFILE_UNCHECKED,
                   record);
  }
}

/* A static, or an inline function of C++, leaves no trace once all its calls are inlined. */
static void judge_leftovers(Check *check) {
  g_autoptr(GHashTable) prefixes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  for (LtsModuleId module = 0; module < check->index->n_modules; module++)
    g_hash_table_add(prefixes, dup_static_prefix(check, module));
  GHashTableIter records;
  g_hash_table_iter_init(&records, check->file->records);
  for (gpointer key, record; g_hash_table_iter_next(&records, &key, &record);) {
    if (g_hash_table_contains(check->claimed, record))
      continue;
    const char *whole = key;
    const char *separator = strrchr(whole, check->file->ir_level ? ';' : ':');
    const char *name = separator ? separator + 1 : whole;
    g_autofree char *prefix = g_strndup(whole, (gsize)(name - whole));
    gboolean may_be_inlined = separator
                                  ? g_hash_table_contains(prefixes, prefix)
                                  : g_str_has_prefix(name, "_Z") || g_str_has_prefix(name, "_R");
    add_function(check, name, LTS_NONE, may_be_inlined ? LTS_PROFILE_UNCHECKED : LTS_PROFILE_GONE,
                 record);
  }
}

static void list_lost_calls(Check *check) {
  double hot_threshold = lts_settings_get(check->link->settings, LTS_KNOB_IMPORT_INSTR_LIMIT) *
                         lts_settings_get(check->link->settings, LTS_KNOB_IMPORT_HOT_MULTIPLIER);
  g_autoptr(GHashTable) too_large = g_hash_table_new(NULL, NULL);
  for (LtsModuleId module = 0; module < check->index->n_modules; module++)
    for (guint32 i = 0; i < check->link->imports[module].n_entries; i++) {
      LtsImport *import = &check->link->imports[module].entries[i];
      if (import->reason == LTS_IMPORT_TOO_LARGE &&
          is_hot(check, find_record(check, import->symbol)))
        g_hash_table_insert(too_large, lts_pair_key(module, import->symbol), import);
    }
  for (guint i = 0; i < check->health->n_functions[LTS_PROFILE_STALE]; i++) {
    const LtsProfiledFunction *caller =
        &g_array_index(check->health->functions, LtsProfiledFunction, i);
    const LtsDef *def = &check->index->defs[lts_symbol_get_home(check->index, caller->symbol)];
    const LtsEdge *edges = lts_index_get_calls(check->index, def);
    for (guint32 j = 0; j < def->n_calls; j++) {
      LtsLostCall call = {caller->symbol, edges[j].target, caller->module};
      call.was_hot = caller->hot && is_hot(check, find_record(check, call.callee));
      const LtsImport *import =
          g_hash_table_lookup(too_large, lts_pair_key(call.module, call.callee));
      if (call.was_hot && import) {
        const LtsDef *body = &check->index->defs[check->index->defs[import->copy].base];
        call.size = body->instructions;
        call.threshold = import->threshold;
        call.hot_threshold = (guint32)MIN(hot_threshold, G_MAXUINT32);
        call.at_stake = call.size <= call.hot_threshold &&
                        !(body->flags & (LTS_DEF_NO_INLINE | LTS_DEF_NOT_ELIGIBLE));
      }
      if (edges[j].hotness == LTS_HOTNESS_UNKNOWN)
        g_array_append_val(check->health->calls, call);
    }
  }
}

static int compare_functions(gconstpointer a, gconstpointer b) {
  const LtsProfiledFunction *left = a, *right = b;
  if (left->state != right->state)
    return LTS_COMPARE(left->state, right->state);
  if (left->counts != right->counts)
    return LTS_COMPARE(right->counts, left->counts);
  return strcmp(left->name, right->name);
}

LtsProfileHealth *lts_profile_check(const char *path, const LtsThinLink *link,
                                    GCancellable *cancellable, GError **error) {
  g_autoptr(LtsProfileFile) file = lts_profile_file_read(path, cancellable, error);
  g_autoptr(LtsLab) lab = lts_lab_new_reader(link->index, cancellable);
  if (!file || !lts_lab_read_all_facts(lab, error))
    return NULL;
  g_autoptr(LtsProfileHealth) health = g_new(LtsProfileHealth, 1);
  *health =
      (LtsProfileHealth){file->ir_level, g_array_new(FALSE, FALSE, sizeof(LtsProfiledFunction)),
                         g_array_new(FALSE, FALSE, sizeof(LtsLostCall))};
  const LtsIndex *index = link->index;
  g_autoptr(GHashTable) claimed = g_hash_table_new(NULL, NULL);
  g_autoptr(GRegex) uncounted = g_regex_new(UNCOUNTED_NAMES, G_REGEX_RAW, 0, NULL);
  Check check = {link, index, lab, file, claimed, uncounted, health};
  for (LtsModuleId module = 0; module < index->n_modules; module++)
    if (!get_marks(&check, module) && health->n_unprofiled++ == 0)
      health->unprofiled = module;
  if (health->n_unprofiled == index->n_modules) {
    lts_profile_file_fail_unused(file, path, error);
    return NULL;
  }
  judge_functions(&check);
  judge_leftovers(&check);
  g_array_sort(health->functions, compare_functions);
  list_lost_calls(&check);
  return g_steal_pointer(&health);
}

void lts_profile_health_free(LtsProfileHealth *health) {
  for (guint i = 0; i < health->functions->len; i++)
    g_free(g_array_index(health->functions, LtsProfiledFunction, i).name);
  g_array_unref(health->functions);
  g_array_unref(health->calls);
  g_free(health);
}
