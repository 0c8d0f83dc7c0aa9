/* Samples from `perf record`. A sample counts for the call that led to its function. Where it has
 * no stack, as without `-g`, the function's live callers in the summaries share it. */
#include "core/analysis/counts/counts.h"

#include "core/base/process.h"

static void share_among_callers(LtsCallCounts *counts, const LtsThinLink *link,
                                const guint64 *samples) {
  const LtsIndex *index = link->index;
  g_autofree guint *n_callers = g_new0(guint, index->n_symbols + 1);
  for (int pass = 0; pass < 2; pass++)
    for (LtsDefId id = 0; id < index->n_defs; id++) {
      const LtsDef *def = &index->defs[id];
      if (lts_symbol_get_home(index, def->symbol) != id || !(link->defs[id].flags & LTS_DEF_LIVE))
        continue;
      for (guint32 i = 0; i < def->n_calls; i++) {
        LtsSymbolId callee = lts_index_get_calls(index, def)[i].target;
        if (pass == 0)
          n_callers[callee]++;
        else if (samples[callee] >= n_callers[callee])
          g_array_append_val(
              counts->calls,
              ((LtsCountedCall){def->symbol, callee, samples[callee] / n_callers[callee]}));
      }
    }
}

/* A line is an address and a name. */
static const char *get_name(const char *line) {
  line += strspn(line, " \t");
  line += strcspn(line, " ");
  return line + strspn(line, " ");
}

gboolean lts_counts_read_perf(LtsCallCounts *counts, const char *path, const LtsThinLink *link,
                              const LtsNames *names, GCancellable *cancellable, GError **error) {
  g_autofree char *file = g_canonicalize_filename(path, NULL);
  LtsProcessSpec spec = {(const char *[]){"perf", "script", "--fields=ip,sym", "--no-demangle",
                                          "--no-inline", "--max-stack=2", "--input", file, NULL}};
  g_auto(LtsProcessResult) result = {0};
  if (!lts_process_run(&spec, &result, cancellable, error) ||
      !lts_process_check(&result, "perf script", error))
    return FALSE;
  const LtsIndex *index = names->index;
  g_autoptr(GHashTable) functions = lts_functions_index(names);
  g_autofree guint64 *samples = g_new0(guint64, index->n_symbols + 1);
  g_auto(GStrv) lines = g_strsplit(result.output->str, "\n", -1);
  /* The frames of a stack are indented by a tab, the innermost first. */
  for (GStrv line = lines; *line; line++) {
    if (!**line || (**line == '\t' && line > lines && *line[-1] == '\t'))
      continue;
    LtsCountedCall call = {LTS_NONE,
                           lts_functions_find(functions, index, get_name(*line), "", LTS_NONE), 1};
    if (call.callee == LTS_NONE)
      continue;
    if (line[1] && *line[1] == '\t')
      call.caller = lts_functions_find(functions, index, get_name(line[1]), "", call.callee);
    if (call.caller == LTS_NONE)
      samples[call.callee]++;
    else
      g_array_append_val(counts->calls, call);
  }
  share_among_callers(counts, link, samples);
  counts->is_sampled = TRUE;
  return TRUE;
}
