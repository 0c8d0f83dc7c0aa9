#include "core/analysis/code/source.h"

#include "core/analysis/lab.h"
#include "core/base/i18n.h"
#include "core/base/order.h"

#include <sys/stat.h>

/* Sets the source's path and line, and returns the file's name as remarks have it. */
static char *locate(LtsSource *source, const LtsScene *scene, LtsDefId def,
                    GCancellable *cancellable, GError **error) {
  g_autoptr(LtsLab) lab = lts_lab_new_reader(scene->index, cancellable);
  g_autoptr(LtsListing) listing = lts_lab_read_listing(lab, def, error);
  if (!listing || !listing->start)
    return listing ? g_strdup("") : NULL;
  const LtsListedPlace *place = &g_array_index(listing->places, LtsListedPlace, listing->start - 1);
  const LtsListedFile *file = &g_array_index(listing->files, LtsListedFile, place->file);
  g_autofree char *base = g_canonicalize_filename(file->folder, scene->run->recipe->directory);
  source->line = place->line;
  source->path = g_canonicalize_filename(file->name, base);
  return g_strdup(file->name);
}

static gboolean read_text(LtsSource *source, gint64 run_started, GError **error) {
  struct stat status;
  if (stat(source->path, &status) != 0)
    return lts_fail_errno(error, source->path);
  if (!S_ISREG(status.st_mode) || status.st_size == 0 || status.st_size > LTS_SOURCE_MOST_BYTES)
    return lts_fail(error, LTS_ERROR_INPUT, _("%s: it is not a source file of at most %d MB"),
                    source->path, LTS_SOURCE_MOST_BYTES >> 20);
  source->newer = status.st_mtime > run_started;
  return g_file_get_contents(source->path, &source->text, NULL, error);
}

/* Puts the decisions on one call together, with the one that counts first. */
static int by_place(gconstpointer a, gconstpointer b) {
  const LtsInline *x = a, *y = b;
  int order =
      x->line != y->line ? LTS_COMPARE(x->line, y->line) : LTS_COMPARE(x->column, y->column);
  order = order ? order : LTS_COMPARE(x->callee_guid, y->callee_guid);
  return order ? order : LTS_COMPARE(x->verdict, y->verdict);
}

static const char *const verdicts[] = {
    [LTS_INLINE_DONE] = N_("inlined"),
    [LTS_INLINE_ALWAYS] = N_("inlined"),
    [LTS_INLINE_TOO_COSTLY] = N_("too costly"),
    [LTS_INLINE_NEVER] = N_("never inlined"),
    [LTS_INLINE_NO_DEFINITION] = N_("not imported"),
    [LTS_INLINE_DEFERRED] = N_("deferred"),
    [LTS_INLINE_FAILED] = N_("not inlinable"),
};

static void add_call(LtsSourceLine *line, const LtsScene *scene, const LtsInline *call) {
  LtsSymbolId callee = lts_index_find_symbol(scene->index, call->callee_guid);
  gboolean is_external = call->verdict == LTS_INLINE_NO_DEFINITION &&
                         (callee == LTS_NONE || lts_scene_get_body(scene, callee) == LTS_NONE);
  gboolean is_refused = !is_external && !lts_inline_is_done(call);
  const char *verdict = is_external ? _("external") : _(verdicts[call->verdict]);
  if (!line->verdict->len ||
      (!is_external && !line->n_refused && (is_refused || !line->n_inlined))) {
    line->callee = callee;
    line->caller =
        callee == LTS_NONE ? LTS_NONE : lts_index_find_symbol(scene->index, call->caller_guid);
    g_string_assign(line->verdict, verdict);
  }
  line->n_inlined += lts_inline_is_done(call);
  line->n_refused += is_refused;
  if (line->n_inlined && line->n_refused)
    g_string_printf(line->verdict, _("%u of %u inlined"), line->n_inlined,
                    line->n_inlined + line->n_refused);

  const char *name = callee == LTS_NONE ? call->callee : lts_names_get_short(scene->names, callee);
  g_string_append_printf(line->details, "%s%s: %s", line->details->len ? "\n" : "", name, verdict);
  const char *cost =
      call->is_partial ? _(" (cost %d or more, threshold %d)") : _(" (cost %d, threshold %d)");
  if (call->has_cost)
    g_string_append_printf(line->details, cost, call->cost, call->threshold);
  else if (*call->reason)
    g_string_append_printf(line->details, " (%s)", call->reason);
}

static void add_lines(LtsSource *source, const LtsScene *scene, GArray *calls, const char *file) {
  g_array_sort(calls, by_place);
  const LtsInline *previous = NULL;
  for (guint i = 0; i < calls->len; i++) {
    const LtsInline *call = &g_array_index(calls, LtsInline, i);
    gboolean is_same_line = previous && previous->line == call->line;
    if (call->line == 0 || !g_str_equal(call->file, file) ||
        (is_same_line && previous->column == call->column &&
         previous->callee_guid == call->callee_guid))
      continue;
    if (!is_same_line)
      g_array_append_val(source->lines,
                         ((LtsSourceLine){call->line, g_string_new(""), g_string_new("")}));
    add_call(&g_array_index(source->lines, LtsSourceLine, source->lines->len - 1), scene, call);
    previous = call;
  }
}

LtsSource *lts_source_load(LtsStore *store, const LtsScene *scene, LtsDefId def,
                           LtsModuleId backend, GCancellable *cancellable, GError **error) {
  g_autoptr(LtsSource) source = g_new0(LtsSource, 1);
  source->lines = g_array_new(FALSE, FALSE, sizeof(LtsSourceLine));
  g_autofree char *file = locate(source, scene, def, cancellable, error);
  if (!file || !source->path)
    return file ? g_steal_pointer(&source) : NULL;
  const LtsBackendResult *backends = scene->run->backends;
  g_autoptr(LtsOutcome) outcome =
      lts_store_load_outcome(store, scene->run, backends[backend].leader, error);
  if (!outcome || !read_text(source, scene->run->info->started, error))
    return NULL;
  add_lines(source, scene, outcome->inlines, file);
  return g_steal_pointer(&source);
}

void lts_source_free(LtsSource *source) {
  for (guint i = 0; i < source->lines->len; i++) {
    g_string_free(g_array_index(source->lines, LtsSourceLine, i).verdict, TRUE);
    g_string_free(g_array_index(source->lines, LtsSourceLine, i).details, TRUE);
  }
  g_free(source->path);
  g_free(source->text);
  g_array_unref(source->lines);
  g_free(source);
}
