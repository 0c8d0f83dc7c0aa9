/* What a bisection can blame. */
#include "core/tune/bisect/session.h"

#include "core/base/i18n.h"
#include "core/store/outcomes.h"

#include <string.h>

#define PRIVATE_COPIES (LTS_DEF_READ_ONLY | LTS_DEF_WRITE_ONLY)

/* Each user of a variable that is only read or written has a copy, and there is no original. */
gboolean lts_def_is_revocable(const LtsThinLink *link, LtsDefId def) {
  const LtsDef *base = &link->index->defs[link->index->defs[def].base];
  return !(base->flags & LTS_DEF_FULL_LTO) &&
         (base->kind != LTS_KIND_VARIABLE ||
          !(link->defs[link->index->defs[def].base].flags & PRIVATE_COPIES));
}

static GArray *new_suspects(void) {
  return g_array_new(FALSE, FALSE, sizeof(LtsSuspect));
}

static void add(GArray *suspects, LtsSuspect suspect) {
  g_array_append_val(suspects, suspect);
}

static void add_own_decisions(GArray *suspects, const LtsThinLink *link, LtsModuleId module) {
  const LtsImportList *imports = &link->imports[module];
  for (guint32 i = 0; i < imports->n_imported; i++)
    if (lts_def_is_revocable(link, imports->copies[i]))
      add(suspects, (LtsSuspect){LTS_SUSPECT_IMPORT, module, imports->copies[i]});
  const LtsIndexModule *own = &link->index->modules[module];
  for (LtsDefId def = own->first_def; def < own->first_def + own->summary.n_defs; def++)
    if (lts_def_fate_is_internalized(&link->defs[def]) && lts_def_is_revocable(link, def))
      add(suspects, (LtsSuspect){LTS_SUSPECT_INTERNALIZED, module, def});
}

/* A call without an ordinal never came before the advisor: its callee is always_inline. */
static void add_calls(GArray *suspects, const LtsOutcome *outcome, LtsModuleId module,
                      GStringChunk *texts) {
  for (guint i = 0; i < outcome->inlines->len; i++) {
    const LtsInline *call = &g_array_index(outcome->inlines, LtsInline, i);
    if (lts_inline_is_done(call) && call->ordinal > 0)
      add(suspects, (LtsSuspect){LTS_SUSPECT_CALL,
                                 module,
                                 LTS_NONE,
                                 {.caller_guid = call->caller_guid,
                                  .callee_guid = call->callee_guid,
                                  .caller = g_string_chunk_insert_const(texts, call->caller),
                                  .callee = g_string_chunk_insert_const(texts, call->callee),
                                  .file = g_string_chunk_insert_const(texts, call->file),
                                  .line = call->line,
                                  .column = call->column,
                                  .ordinal = call->ordinal}});
  }
}

static gboolean leads_backend(const LtsBisectSession *session, LtsModuleId module) {
  return lts_index_has_backend(session->index, module) &&
         session->run->backends[module].leader == module;
}

static gboolean lacks_ordinals(const LtsOutcome *outcome) {
  for (guint i = 0; i < outcome->inlines->len; i++) {
    const LtsInline *call = &g_array_index(outcome->inlines, LtsInline, i);
    if (call->verdict == LTS_INLINE_DONE && call->ordinal == 0)
      return TRUE;
  }
  return FALSE;
}

static gboolean check_records(const LtsRun *run, const GPtrArray *outcomes, GError **error) {
  gboolean is_incomplete = run->info->planned_by_lld;
  for (guint i = 0; i < outcomes->len; i++)
    is_incomplete |= lacks_ordinals(outcomes->pdata[i]);
  return !is_incomplete ||
         lts_fail(
             error, LTS_ERROR_UNSUPPORTED,
             _("run %d has no record of single inlined calls: an earlier release made it, or an "
               "option replaces LLVM’s inliner. Build it again, without such an option"),
             (int)run->info->id);
}

GArray *lts_suspects_list_decisions(LtsBisectSession *session, GError **error) {
  const LtsRun *run = session->run;
  g_autoptr(GPtrArray) outcomes = lts_store_load_outcomes(session->store, run, error);
  if (!outcomes || !check_records(run, outcomes, error))
    return NULL;
  GArray *suspects = new_suspects();
  for (LtsModuleId leader = 0; leader < outcomes->len; leader++) {
    if (!leads_backend(session, leader))
      continue;
    LtsModuleId end = run->link->partition_of ? outcomes->len : leader + 1;
    for (LtsModuleId module = leader; module < end; module++)
      if (run->backends[module].leader == leader)
        add_own_decisions(suspects, run->link, module);
    add_calls(suspects, outcomes->pdata[leader], leader, session->result->texts);
  }
  return suspects;
}

GArray *lts_suspects_list_symbols(const LtsBisectSession *session) {
  const LtsIndex *index = session->index;
  GArray *suspects = new_suspects();
  for (LtsDefId id = 0; id < index->n_defs; id++) {
    const LtsDef *def = &index->defs[id];
    guint32 flags = session->run->link->defs[id].flags;
    if (index->symbols[def->symbol].prevailing != id || (def->flags & LTS_DEF_FULL_LTO))
      continue;
    if (!(flags & LTS_DEF_LIVE))
      add(suspects, (LtsSuspect){LTS_SUSPECT_DEAD, def->module, id});
    else if (def->kind == LTS_KIND_VARIABLE && (flags & PRIVATE_COPIES))
      add(suspects,
          (LtsSuspect){flags & LTS_DEF_READ_ONLY ? LTS_SUSPECT_READ_ONLY : LTS_SUSPECT_WRITE_ONLY,
                       def->module, id});
  }
  return suspects;
}

GArray *lts_suspects_list_modules(const LtsBisectSession *session) {
  GArray *suspects = new_suspects();
  for (LtsModuleId module = 0; module < session->index->n_modules; module++)
    if (leads_backend(session, module))
      add(suspects, (LtsSuspect){LTS_SUSPECT_MODULE, module, LTS_NONE});
  return suspects;
}

static const char *keep_match(LtsBisectSession *session, const GMatchInfo *match, int group) {
  g_autofree char *text = g_match_info_fetch(match, group);
  return g_string_chunk_insert_const(session->result->texts, text);
}

GArray *lts_suspects_list_passes(LtsBisectSession *session, LtsModuleId module,
                                 const char *messages) {
  GArray *suspects = new_suspects();
  g_autoptr(GRegex) line = g_regex_new("^BISECT: running pass \\(\\d+\\) (.+) on (.+)$",
                                       G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
  g_autoptr(GMatchInfo) match = NULL;
  for (g_regex_match(line, messages, 0, &match); g_match_info_matches(match);
       g_match_info_next(match, NULL))
    add(suspects, (LtsSuspect){LTS_SUSPECT_PASS, module, LTS_NONE, .number = suspects->len + 1,
                               .pass = keep_match(session, match, 1),
                               .target = keep_match(session, match, 2)});
  return suspects;
}

gboolean lts_suspect_enables(const LtsSuspect *import, const LtsSuspect *call,
                             const LtsIndex *index) {
  if (import->kind != LTS_SUSPECT_IMPORT || call->kind != LTS_SUSPECT_CALL)
    return FALSE;
  guint64 guid = lts_index_get_guid(index, import->def);
  return guid == call->call.callee_guid || guid == call->call.caller_guid;
}

LtsSymbolId lts_suspect_get_symbol(const LtsSuspect *suspect, const LtsIndex *index) {
  if (suspect->kind == LTS_SUSPECT_CALL)
    return lts_index_find_symbol(index, suspect->call.callee_guid);
  return suspect->def == LTS_NONE ? LTS_NONE : index->defs[suspect->def].symbol;
}

/* The first live function that calls or refers to the symbol, in `module` unless that is LTS_NONE.
 */
static const LtsDef *find_user(const LtsThinLink *link, LtsSymbolId symbol, LtsModuleId module) {
  const LtsIndex *index = link->index;
  for (LtsDefId id = 0; id < index->n_defs; id++) {
    const LtsDef *def = &index->defs[id];
    if (def->kind != LTS_KIND_FUNCTION || !(link->defs[id].flags & LTS_DEF_LIVE) ||
        (def->flags & LTS_DEF_FULL_LTO) || (module != LTS_NONE && def->module != module))
      continue;
    for (guint32 i = 0; i < def->n_calls + def->n_refs; i++)
      if (lts_index_get_calls(index, def)[i].target == symbol)
        return def;
  }
  return NULL;
}

/* LLVM says `f`, `function (f)`, `loop %x in function f`, `(f, g)` or `[module]`. */
static const char *find_target_function(LtsBisectSession *session, const char *target) {
  g_autoptr(GRegex) name =
      g_regex_new("(?:^\\(|function \\(?|^(?=[^ [(]+$))([^ ,()]+?)(?:\\.llvm\\.\\d+)?(?:[,)]|$)",
                  G_REGEX_RAW, 0, NULL);
  g_autoptr(GMatchInfo) match = NULL;
  return g_regex_match(name, target, 0, &match) ? keep_match(session, match, 1) : NULL;
}

const char *lts_suspect_find_function(LtsBisectSession *session, const LtsSuspect *suspect,
                                      LtsModuleId *module) {
  const LtsIndex *index = session->index;
  *module = suspect->module;
  if (suspect->kind == LTS_SUSPECT_CALL)
    return suspect->call.caller;
  if (suspect->def == LTS_NONE)
    return suspect->target ? find_target_function(session, suspect->target) : NULL;
  const LtsDef *def = &index->defs[suspect->def];
  gboolean is_local = suspect->kind <= LTS_SUSPECT_INTERNALIZED;
  const LtsDef *user =
      find_user(session->run->link, def->symbol, is_local ? suspect->module : LTS_NONE);
  if (!user && suspect->kind == LTS_SUSPECT_IMPORT)
    return NULL;
  user = user ? user : def;
  *module = user->module;
  return index->symbols[user->symbol].name;
}
