/* The search. All suspects stand in one row, backend after backend. The shortest beginning of the
 * row that fails ends with a culprit. That one is kept, and the search is repeated on what stands
 * before it, until the culprits fail by themselves.
 *
 * A row is cut between two backends as long as it can be, since both of a module's objects are then
 * at hand. Within a backend, a beginning of the row is a beginning of what the inliner really did.
 */
#include "core/tune/bisect/session.h"

#include "core/analysis/code/listing-text.h"
#include "core/base/i18n.h"

#include <string.h>

#define MOST_REMEDIES_TRIED 3

typedef struct {
  LtsBisectSession *session;
  LtsSuspectKind kind; /* The first of those in the row. */
  GArray *suspects;
  GArray *found; /* Positions in the row, from the last. */
  /* What all variants of this row have in common. Both are optional. */
  GArray *kept;         /* LtsSymbolId */
  const GArray *others; /* LtsSuspect: the modules that are optimized beside that of the passes. */
} Row;

/* The culprits so far but `without`, and the stretch of the row from `first` to before `end`. */
typedef struct {
  guint first;
  guint end;
  guint without;
} Choice;

#define ONLY_FOUND ((Choice){0, 0, LTS_NONE})

static void clear_row(Row *row) {
  g_clear_pointer(&row->suspects, g_array_unref);
  g_clear_pointer(&row->found, g_array_unref);
  g_clear_pointer(&row->kept, g_array_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Row, clear_row)

static Row start_row(LtsBisectSession *session, LtsSuspectKind kind, GArray *suspects) {
  return (Row){session, kind, suspects, g_array_new(FALSE, FALSE, sizeof(guint))};
}

static LtsSuspect *get_suspect(const Row *row, guint position) {
  return &g_array_index(row->suspects, LtsSuspect, position);
}

static LtsModuleId get_backend(const Row *row, guint position) {
  return row->session->run->backends[get_suspect(row, position)->module].leader;
}

static guint find_backend_start(const Row *row, guint position) {
  while (position > 0 && get_backend(row, position - 1) == get_backend(row, position))
    position--;
  return position;
}

/* A flag for each suspect. A call brings its imports along, and a pass all that run before it. */
static guint8 *choose(const Row *row, Choice choice) {
  guint8 *taken = g_new0(guint8, row->suspects->len + 1);
  memset(taken + choice.first, TRUE, choice.end - choice.first);
  for (guint i = 0; i < row->found->len; i++) {
    guint culprit = g_array_index(row->found, guint, i);
    taken[culprit] |= culprit != choice.without;
    for (guint at = find_backend_start(row, culprit); at < culprit; at++)
      taken[at] |=
          row->kind == LTS_SUSPECT_PASS ||
          lts_suspect_enables(get_suspect(row, at), get_suspect(row, culprit), row->session->index);
  }
  return taken;
}

static void limit_passes(const Row *row, const guint8 *taken, LtsBisectVariant *variant) {
  variant->pass_limits = g_new0(gint64, row->session->index->n_modules);
  for (guint i = 0; row->others && i < row->others->len; i++)
    variant->pass_limits[g_array_index(row->others, LtsSuspect, i).module] = LTS_ALL_PASSES;
  for (guint i = 0; i < row->suspects->len; i++) {
    const LtsSuspect *suspect = get_suspect(row, i);
    if (taken[i])
      variant->pass_limits[suspect->module] =
          suspect->kind == LTS_SUSPECT_PASS ? (gint64)suspect->number : LTS_ALL_PASSES;
  }
}

static LtsBisectVariant make_variant(const Row *row, const guint8 *taken) {
  const LtsIndex *index = row->session->index;
  LtsBisectVariant variant = {.decisions = g_ptr_array_new(),
                              .is_whole = g_new0(guint8, index->n_modules)};
  if (row->kind >= LTS_SUSPECT_MODULE) {
    variant.kept = row->kept ? g_array_ref(row->kept) : NULL;
    limit_passes(row, taken, &variant);
  } else if (row->kind == LTS_SUSPECT_DEAD) {
    variant.kept = g_array_new(FALSE, FALSE, sizeof(LtsSymbolId));
    for (guint i = 0; i < row->suspects->len; i++)
      if (!taken[i])
        g_array_append_vals(variant.kept, &index->defs[get_suspect(row, i)->def].symbol, 1);
  } else {
    /* Where the run has no suspect, only its own object is sure to have none either. */
    memset(variant.is_whole, TRUE, index->n_modules);
    for (guint i = 0; i < row->suspects->len; i++)
      variant.is_whole[get_backend(row, i)] &= taken[i];
    for (guint i = 0; i < row->suspects->len; i++)
      if (taken[i] && !variant.is_whole[get_backend(row, i)])
        g_ptr_array_add(variant.decisions, get_suspect(row, i));
  }
  return variant;
}

static gboolean try_choice(const Row *row, Choice choice, gboolean confirm, LtsTestResult *result,
                           GError **error) {
  g_autofree guint8 *taken = choose(row, choice);
  g_auto(LtsBisectVariant) variant = make_variant(row, taken);
  LtsHasher *hasher = lts_hasher_new("variant");
  lts_hasher_add_number(hasher, row->kind);
  lts_hasher_add_data(hasher, taken, row->suspects->len);
  row->session->step.kind = row->kind;
  return lts_tester_try(row->session->tester, &variant, lts_hasher_finish(hasher), confirm, result,
                        error);
}

/* The start of a backend that is nearest to the middle, or else the middle. */
static guint find_cut(const Row *row, guint low, guint high) {
  guint middle = low + (high - low) / 2;
  for (guint away = 0; middle + away < high; away++) {
    if (get_backend(row, middle + away - 1) != get_backend(row, middle + away))
      return middle + away;
    if (away < middle - low &&
        get_backend(row, middle - away - 1) != get_backend(row, middle - away))
      return middle - away;
  }
  return middle;
}

static void note_open(const Row *row, guint low, guint high) {
  LtsModuleId backend = get_backend(row, low);
  row->session->step =
      (LtsBisectStep){.stage = LTS_STAGE_SEARCH,
                      .n_open = high - low,
                      .module = backend == get_backend(row, high - 1)
                                    ? row->session->index->modules[backend].module->name
                                    : NULL};
}

/* The culprits so far pass, and fail with `failing`. Cuts that down until it ends with one more. */
static gboolean find_culprit(const Row *row, Choice *failing, GError **error) {
  for (guint low = failing->first; failing->end - low > 1;) {
    Choice shorter = {failing->first, find_cut(row, low, failing->end), LTS_NONE};
    LtsTestResult result;
    note_open(row, low, failing->end);
    if (!try_choice(row, shorter, FALSE, &result, error))
      return FALSE;
    if (result == LTS_TEST_PASSED)
      low = shorter.end;
    else
      *failing = shorter;
  }
  return TRUE;
}

static gboolean fail_inconsistent(GError **error) {
  return lts_fail(
      error, LTS_ERROR_CHECK,
      _("the test is flaky: it has failed for a program that differs in nothing from one "
        "that passed it"));
}

/* The whole row is known to fail, and none of it to pass. */
static gboolean find_culprits(Row *row, GError **error) {
  Choice failing = {0, row->suspects->len, LTS_NONE};
  for (;;) {
    LtsTestResult result;
    if (failing.end == failing.first)
      return fail_inconsistent(error);
    if (!find_culprit(row, &failing, error))
      return FALSE;
    failing.end--;
    g_array_append_val(row->found, failing.end);
    note_open(row, failing.end, failing.end + 1);
    if (!try_choice(row, ONLY_FOUND, TRUE, &result, error))
      return FALSE;
    if (result != LTS_TEST_PASSED)
      return TRUE;
    /* Its accomplice is most likely in the same backend. */
    Choice near = {find_backend_start(row, failing.end), failing.end, LTS_NONE};
    if (near.first <= failing.first || near.first == near.end)
      continue;
    if (!try_choice(row, near, FALSE, &result, error))
      return FALSE;
    failing = result == LTS_TEST_PASSED ? failing : near;
  }
}

/* A decision can also hide a fault, so each culprit has to show that it is needed. */
static gboolean acquit_needless(Row *row, GError **error) {
  for (guint i = 0; i < row->found->len;) {
    guint culprit = g_array_index(row->found, guint, i);
    LtsTestResult result;
    if (!try_choice(row, (Choice){0, 0, culprit}, TRUE, &result, error))
      return FALSE;
    if (result == LTS_TEST_PASSED) {
      i++;
      continue;
    }
    /* What stays of it are the imports that it brought along. */
    g_array_remove_index(row->found, i);
    for (guint at = find_backend_start(row, culprit); at < culprit; at++)
      if (lts_suspect_enables(get_suspect(row, at), get_suspect(row, culprit),
                              row->session->index) &&
          !lts_ids_contain(row->found, at))
        g_array_append_val(row->found, at);
    i = 0;
  }
  return row->found->len > 0 || fail_inconsistent(error);
}

/* Sets `result` to that without any of the row and, if that passes, finds the culprits. */
static gboolean search(Row *row, LtsTestResult *result, GError **error) {
  LtsBisectSession *session = row->session;
  session->step = (LtsBisectStep){.stage = LTS_STAGE_BASELINE, .n_open = row->suspects->len};
  if (!try_choice(row, ONLY_FOUND, TRUE, result, error))
    return FALSE;
  if (*result != LTS_TEST_PASSED)
    return TRUE;
  /* Only now is it known how long the run may take. */
  return lts_tester_check_run(session->tester, TRUE, error) && find_culprits(row, error) &&
         acquit_needless(row, error);
}

static GArray *list_culprits(const Row *row) {
  GArray *culprits = g_array_new(FALSE, FALSE, sizeof(LtsSuspect));
  for (guint i = 0; i < row->found->len; i++)
    g_array_append_vals(culprits, get_suspect(row, g_array_index(row->found, guint, i)), 1);
  return culprits;
}

/* Any culprit's remedy undoes this set, but the run may have other sets. Puts one that works for
 * the whole run first. */
static gboolean find_remedy(Row *row, GError **error) {
  LtsBisection *result = row->session->result;
  guint *found = &g_array_index(row->found, guint, 0);
  for (guint i = 0; i < MIN(row->found->len, MOST_REMEDIES_TRIED); i++) {
    LtsRemedyResult outcome;
    guint culprit = found[i];
    if (!lts_bisect_try_remedy(row->session, get_suspect(row, culprit), &outcome, error))
      return FALSE;
    if (i == 0 || outcome == LTS_REMEDY_WORKS) {
      result->remedy = outcome;
      found[i] = found[0];
      found[0] = culprit;
    }
    if (outcome == LTS_REMEDY_WORKS)
      break;
  }
  return TRUE;
}

static LtsReply *probe(const Row *row, Choice choice, LtsModuleId module, GError **error) {
  g_autofree guint8 *taken = choose(row, choice);
  g_auto(LtsBisectVariant) variant = make_variant(row, taken);
  return lts_bisect_variant_probe(row->session, &variant, module, row->session->result->function,
                                  error);
}

static char *dup_product(const LtsReply *reply) {
  g_autoptr(LtsListing) listing =
      lts_decode(&lts_listing_schema, ((const LtsCompileAnswer *)reply->answer)->product);
  return listing ? lts_listing_dup_text(listing) : g_strdup("");
}

static gboolean conclude(Row *row, GError **error) {
  LtsBisection *result = row->session->result;
  if (!find_remedy(row, error))
    return FALSE;
  result->n_suspects = row->suspects->len;
  result->culprits = list_culprits(row);
  if (row->others)
    g_array_append_vals(result->culprits, row->others->data, row->others->len);
  guint first = g_array_index(row->found, guint, 0);
  LtsModuleId module;
  const char *function = lts_suspect_find_function(row->session, get_suspect(row, first), &module);
  if (!function)
    return TRUE;
  result->function = g_string_chunk_insert(result->texts, function);
  g_autoptr(LtsReply) before = probe(row, (Choice){0, 0, first}, module, error);
  g_autoptr(LtsReply) after = before ? probe(row, ONLY_FOUND, module, error) : NULL;
  if (!after)
    return FALSE;
  result->before = dup_product(before);
  result->after = dup_product(after);
  return TRUE;
}

/* `modules` has its culprits. The passes of the first are searched, beside the others. */
static gboolean search_passes(Row *modules, GError **error) {
  LtsBisectSession *session = modules->session;
  g_autoptr(GArray) others = list_culprits(modules);
  LtsModuleId module = g_array_index(others, LtsSuspect, 0).module;
  g_array_remove_index(others, 0);
  g_autofree guint8 *taken = choose(modules, ONLY_FOUND);
  g_auto(LtsBisectVariant) naming = make_variant(modules, taken);
  naming.pass_limits[module] = LTS_ALL_PASSES_NAMED;
  g_autoptr(LtsReply) reply = lts_bisect_variant_probe(session, &naming, module, NULL, error);
  if (!reply)
    return FALSE;
  g_auto(Row) row = start_row(session, LTS_SUSPECT_PASS,
                              lts_suspects_list_passes(session, module, reply->messages));
  row.kept = modules->kept ? g_array_ref(modules->kept) : NULL;
  row.others = others;
  return find_culprits(&row, error) && acquit_needless(&row, error) && conclude(&row, error);
}

static gboolean search_optimizations(LtsBisectSession *session, GArray *kept, GError **error) {
  g_auto(Row) row = start_row(session, LTS_SUSPECT_MODULE, lts_suspects_list_modules(session));
  row.kept = kept ? g_array_ref(kept) : NULL;
  LtsTestResult result;
  if (!search(&row, &result, error))
    return FALSE;
  return result == LTS_TEST_PASSED ? search_passes(&row, error)
                                   : lts_tester_fail_for_all(session->tester, result, error);
}

static gboolean search_symbols(LtsBisectSession *session, GError **error) {
  g_auto(Row) row = start_row(session, LTS_SUSPECT_DEAD, lts_suspects_list_symbols(session));
  LtsTestResult result = LTS_TEST_FAILED;
  g_autoptr(GError) failure = NULL;
  if (row.suspects->len > 0 && search(&row, &result, &failure) && result == LTS_TEST_PASSED)
    return conclude(&row, error);
  /* Dead code may use what nothing defines, and then has to stay dead. */
  if (failure &&
      (result == LTS_TEST_PASSED || !g_error_matches(failure, LTS_ERROR, LTS_ERROR_TOOL))) {
    g_propagate_error(error, g_steal_pointer(&failure));
    return FALSE;
  }
  g_autofree guint8 *none = choose(&row, ONLY_FOUND);
  g_auto(LtsBisectVariant) all_kept = make_variant(&row, none);
  return search_optimizations(session, failure ? NULL : all_kept.kept, error);
}

static gboolean search_decisions(LtsBisectSession *session, GError **error) {
  GArray *suspects = lts_suspects_list_decisions(session, error);
  g_auto(Row) row = start_row(session, LTS_SUSPECT_IMPORT, suspects);
  LtsTestResult result;
  if (!suspects || !search(&row, &result, error))
    return FALSE;
  return result == LTS_TEST_PASSED ? conclude(&row, error) : search_symbols(session, error);
}

static gboolean check_inputs(const LtsRun *run, LtsCache *cache, GError **error) {
  for (guint i = 0; i < run->inputs->len; i++) {
    const LtsInput *input = run->inputs->pdata[i];
    if (!lts_cache_has_file(cache, input->content))
      return lts_fail_uncached(error, input->path);
  }
  return TRUE;
}

LtsBisection *lts_bisect(LtsStore *store, const LtsRun *run, const LtsConsent *consent,
                         const LtsBisectRequest *request, GCancellable *cancellable,
                         GError **error) {
  g_autoptr(LtsCache) cache = lts_consent_require(consent, error) ? lts_cache_open(error) : NULL;
  if (!cache || !check_inputs(run, cache, error))
    return NULL;
  g_autoptr(LtsBisection) result = g_new0(LtsBisection, 1);
  result->texts = g_string_chunk_new(1 << 16);
  guint jobs = request->jobs ? request->jobs : g_get_num_processors();
  g_autoptr(LtsWorkers) workers = lts_workers_new(jobs);
  LtsBisectSession session = {store,
                              run,
                              run->link->index,
                              consent,
                              request,
                              jobs,
                              {cache, workers, .cancellable = cancellable},
                              .result = result};
  if (!(session.tester = lts_tester_new(&session, error)))
    return NULL;
  gboolean is_found =
      lts_tester_check_run(session.tester, FALSE, error) && search_decisions(&session, error);
  if (is_found || !g_cancellable_is_cancelled(cancellable))
    lts_tester_forget(session.tester);
  lts_tester_free(session.tester);
  return is_found ? g_steal_pointer(&result) : NULL;
}

void lts_bisection_free(LtsBisection *bisection) {
  g_clear_pointer(&bisection->culprits, g_array_unref);
  g_free(bisection->before);
  g_free(bisection->after);
  g_string_chunk_free(bisection->texts);
  g_free(bisection);
}
