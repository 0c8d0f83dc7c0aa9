#include "core/report/build/turns.h"

#include "core/backend/workers/workers.h"
#include "core/base/paths.h"

static const LtsFirstFlip *get_flip(const LtsFlips *flips, guint position) {
  return &g_array_index(flips->first, LtsFirstFlip, position);
}

static void add_data(LtsDoc *list, const LtsFirstFlip *flip) {
  const LtsInline *call = &flip->call;
  g_autofree char *file = call->line ? lts_path_dup_readable(call->file) : NULL;
  lts_doc_item(list, NULL, lts_text("module", flip->module), lts_text("caller", call->caller),
               lts_text("callee", call->callee), lts_text("file", file), lts_id("line", call->line),
               lts_flag("inlined", !lts_inline_is_done(call)), lts_count("cost", call->cost),
               lts_count("old_threshold", call->threshold),
               lts_count("threshold", flip->new_threshold), lts_flag("exact", flip->is_certain));
}

/* Each row's callee and caller. If demangling fails, the linker's names have to do. */
static GStrv dup_names(const LtsFlips *flips, guint n_rows) {
  g_autoptr(GPtrArray) names = g_ptr_array_new_null_terminated(2 * n_rows + 1, NULL, TRUE);
  for (guint i = 0; i < n_rows; i++) {
    g_ptr_array_add(names, (gpointer)get_flip(flips, i)->call.callee);
    g_ptr_array_add(names, (gpointer)get_flip(flips, i)->call.caller);
  }
  GStrv full = lts_demangle_all((const char **)names->pdata, NULL, NULL);
  for (guint i = 0; full && full[i]; i++)
    if (!g_str_equal(full[i], names->pdata[i]))
      lts_name_strip(full[i], FALSE);
  return full ? full : g_strdupv((GStrv)names->pdata);
}

static void add_rows(LtsDoc *section, const LtsIndex *index, const LtsFlips *flips, guint n_rows) {
  g_auto(GStrv) names = dup_names(flips, n_rows);
  LtsDoc *list = lts_doc_only(lts_doc_list(section, NULL, NULL), LTS_IN_WORDS);
  for (gsize i = 0; i < n_rows; i++) {
    const LtsFirstFlip *flip = get_flip(flips, (guint)i);
    LtsDoc *row = lts_doc_say(
        list, NULL,
        lts_inline_is_done(&flip->call)
            ? _("{module}: {callee} is no longer inlined into {caller} (cost {cost}, threshold "
                "{old} → {new}).")
            : _("{module}: {callee} is inlined into {caller} (cost {cost}, threshold {old} → "
                "{new})."),
        lts_module_in("module", index, flip->module), lts_code("callee", names[2 * i]),
        lts_code("caller", names[2 * i + 1]), lts_count("cost", flip->call.cost),
        lts_count("old", flip->call.threshold), lts_count("new", flip->new_threshold));
    if (!flip->is_certain)
      lts_doc_append(row, " {}", lts_text(NULL, _("That is an estimate.")));
  }
  guint n_more = flips->first->len - n_rows;
  if (n_more > 0)
    lts_doc_say(list, NULL, lts_plural("and {} more", "and {} more", n_more),
                lts_count(NULL, n_more));
}

void lts_report_flips(LtsDoc *parent, const LtsIndex *index, const LtsFlips *flips,
                      guint max_rows) {
  guint n_first = flips->first->len;
  LtsDoc *section =
      lts_doc_section(parent, "inline_flips", _("Inline decisions, against run {run}"),
                      lts_id("run", flips->run), lts_count("modules", flips->n_certain),
                      lts_count("modules_estimated", n_first - flips->n_certain),
                      lts_count("modules_unknown", flips->n_unknown),
                      lts_count("estimated_gained", (gint64)flips->n_gained),
                      lts_count("estimated_lost", (gint64)flips->n_lost));
  LtsDoc *data = lts_doc_only(lts_doc_list(section, "first", NULL), LTS_IN_JSON);
  for (guint i = 0; i < n_first; i++)
    add_data(data, get_flip(flips, i));
  if (n_first == 0 && flips->n_unknown == 0)
    lts_doc_say(section, NULL, _("These thresholds flip none of its decisions."));
  if (flips->n_certain > 0)
    lts_doc_say(section, NULL,
                lts_plural("A decision flips in {} module.", "A decision flips in {} modules.",
                           flips->n_certain),
                lts_count(NULL, flips->n_certain));
  if (n_first > flips->n_certain)
    lts_doc_say(section, NULL,
                lts_plural("A decision may flip in {} module; other changes can move its cost.",
                           "A decision may flip in {} modules; other changes can move its cost.",
                           n_first - flips->n_certain),
                lts_count(NULL, n_first - flips->n_certain));
  if (flips->n_unknown > 0)
    lts_doc_say(section, NULL,
                lts_plural("For {} module the records cannot tell; it has to be compiled.",
                           "For {} modules the records cannot tell; they have to be compiled.",
                           flips->n_unknown),
                lts_count(NULL, flips->n_unknown));
  if (n_first == 0)
    return;
  lts_doc_say(section, NULL, _("The first to flip in each:"));
  add_rows(section, index, flips, MIN(n_first, max_rows));
  lts_doc_say(section, NULL,
              _("A flip changes the costs after it, so the totals are an estimate. Inlines gained: "
                "{}; lost: {}."),
              lts_count(NULL, (gint64)flips->n_gained), lts_count(NULL, (gint64)flips->n_lost));
}
