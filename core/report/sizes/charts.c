#include "core/report/sizes/charts.h"

#include "core/base/i18n.h"
#include "core/report/sizes/functions.h"

#include <math.h>
#include <string.h>

const LtsChartInfo lts_charts[] = {
    [LTS_CHART_LARGEST] = {"largest",
                           N_("Largest Functions"),
                           N_("In bytes. The green part was inlined into the function."),
                           {"functions", "bytes"}},
    [LTS_CHART_COPIES] = {"costliest",
                          N_("Costliest Inlined Copies"),
                          N_("The bytes of all copies that the link made of a callee, less one "
                             "copy if its own body is gone"),
                          {"functions", "net-bytes"}},
    [LTS_CHART_IMPORTED] = {"most-imported",
                            N_("Most Imported"),
                            N_("How many modules import each function"),
                            {"functions", "importers"}},
    [LTS_CHART_KINDS] = {"kinds",
                         N_("Where the Bytes Are"),
                         N_("The program’s loaded bytes, by kind"),
                         {"size"}},
    [LTS_CHART_MODULES] = {"importing",
                           N_("Modules That Import Most"),
                           N_("How many functions and variables each module imports"),
                           {"graph", "modules"}},
    [LTS_CHART_PHASES] = {"phases",
                          N_("Where the Time Went"),
                          N_("The longest phases of this build"),
                          {"timeline"}},
    [LTS_CHART_CHANGES] = {"changes",
                           N_("Largest Changes"),
                           N_("The bytes by which each function differs from the baseline"),
                           {"functions", "change"}},
};

/* Keeps the largest, in order. */
static void offer(LtsBars *chart, LtsBar bar) {
  guint place = chart->n_bars;
  while (place > 0 && fabs(chart->bars[place - 1].amount) < fabs(bar.amount))
    place--;
  if (bar.amount == 0 || place == LTS_BARS_OF_A_CHART)
    return;
  chart->n_bars = MIN(chart->n_bars + 1, LTS_BARS_OF_A_CHART);
  memmove(&chart->bars[place + 1], &chart->bars[place], (chart->n_bars - 1 - place) * sizeof bar);
  chart->bars[place] = bar;
}

/* In the table's own order, so that a chart and the table that it leads to begin alike. */
static LtsBars rank(const LtsFunctionTable *table, const GArray *changes, LtsFunctionKey key,
                    const char *excuse) {
  LtsRanking ranking = {table, changes, .key = key, .descending = TRUE};
  g_autoptr(GArray) positions = lts_ranking_list_largest(&ranking, LTS_BARS_OF_A_CHART);
  LtsBars chart = {.excuse = excuse};
  for (guint i = 0; i < positions->len; i++) {
    guint position = g_array_index(positions, guint, i);
    const LtsFunction *function = lts_function_table_get(table, position);
    offer(&chart, (LtsBar){function->label, lts_report_function_figure(&ranking, position, key),
                           (double)lts_ranking_get_figure(&ranking, position, key),
                           key == LTS_KEY_BYTES ? (double)lts_function_get_inlined(function) : 0,
                           function->symbol, LTS_NONE});
  }
  return chart;
}

/* The last bar has all the rest, so that they add up. */
static LtsBars chart_kinds(const LtsFunctionTable *table) {
  LtsBars chart = {0};
  guint64 rest = 0;
  for (LtsByteKind kind = 0; kind < LTS_N_BYTE_KINDS; kind++) {
    guint64 bytes = table->bytes[kind];
    rest += bytes;
    if (kind != LTS_BYTES_OTHER)
      offer(&chart, (LtsBar){_(lts_byte_kind_get_name(kind)), lts_format_bytes(bytes),
                             (double)bytes, 0, LTS_NONE, LTS_NONE});
  }
  chart.n_bars = MIN(chart.n_bars, LTS_BARS_OF_A_CHART - 1);
  for (guint i = 0; i < chart.n_bars; i++)
    rest -= (guint64)chart.bars[i].amount;
  if (rest > 0)
    chart.bars[chart.n_bars++] =
        (LtsBar){_("all the rest"), lts_format_bytes(rest), (double)rest, 0, LTS_NONE, LTS_NONE};
  return chart;
}

static LtsBars chart_modules(const LtsScene *scene) {
  LtsBars chart = {.excuse = _("Nothing was imported.")};
  for (LtsModuleId module = 0; module < scene->index->n_modules; module++) {
    guint32 count = scene->run->link->imports[module].n_imported;
    offer(&chart, (LtsBar){lts_scene_get_module_label(scene, module), lts_format_count(count),
                           count, 0, LTS_NONE, module});
  }
  return chart;
}

static LtsBars chart_phases(const LtsRun *run) {
  LtsBars chart = {.excuse = _("This run’s phases were not timed.")};
  for (guint i = 0; i < run->phases->len; i++) {
    const LtsPhase *phase = &g_array_index(run->phases, LtsPhase, i);
    offer(&chart, (LtsBar){_(phase->name), lts_format_seconds(phase->usage.wall_seconds),
                           MAX(phase->usage.wall_seconds, 0), 0, LTS_NONE, LTS_NONE});
  }
  return chart;
}

LtsBars lts_report_chart(LtsChart chart, const LtsFunctionTable *table, const GArray *changes) {
  switch (chart) {
  case LTS_CHART_LARGEST:
    return rank(table, NULL, LTS_KEY_BYTES, _("The program has no function."));
  case LTS_CHART_COPIES:
    return table->code ? rank(table, NULL, LTS_KEY_NET_BYTES,
                              _("The link has left no function’s code in two places."))
                       : (LtsBars){.excuse = _("Reading what was inlined…")};
  case LTS_CHART_IMPORTED:
    return rank(table, NULL, LTS_KEY_IMPORTERS, _("No function was imported."));
  case LTS_CHART_KINDS:
    return chart_kinds(table);
  case LTS_CHART_MODULES:
    return chart_modules(table->scene);
  case LTS_CHART_PHASES:
    return chart_phases(table->scene->run);
  default:
    return changes ? rank(table, changes, LTS_KEY_CHANGE, _("No function has changed in size."))
                   : (LtsBars){.excuse = _("Turn a knob and rebuild, to see what changes.")};
  }
}

static LtsFigure show(guint64 amount, gboolean is_estimate) {
  return amount ? lts_report_amount((gint64)amount, is_estimate) : lts_format_count(0);
}

GArray *lts_report_symbol_figures(const LtsScene *scene, LtsSymbolId symbol,
                                  const LtsInlinedCode *code) {
  LtsDefId body = lts_scene_get_body(scene, symbol);
  gboolean is_function = body != LTS_NONE && scene->index->defs[body].kind == LTS_KIND_FUNCTION;
  gboolean has_body = is_function && scene->index->defs[body].symbol == symbol;
  gboolean is_estimate = lts_inlined_code_is_estimate(code);
  guint64 bytes = code->footprint.bytes[LTS_BYTES_FUNCTION];
  const LtsInlineNode *tree = code->tree->len ? &g_array_index(code->tree, LtsInlineNode, 0) : NULL;
  const struct {
    gboolean applies;
    LtsTotal total;
  } totals[] = {
      {has_body || bytes > 0,
       {"bytes",
        _("Bytes"),
        _("The bytes of its code in the program"),
        show(bytes, FALSE),
        {"size"}}},
      {has_body,
       {"inlined",
        _("Inlined"),
        _("Of those bytes, the ones that were inlined into it"),
        show(tree ? tree->bytes - tree->own_bytes : 0, is_estimate),
        {"functions", "top-down"}}},
      {is_function,
       {"n-callees",
        _("Callees"),
        _("The functions that it called before the link"),
        show(code->n_callees, FALSE),
        {"functions", "callees"}}},
      {has_body,
       {"stack",
        _("Stack"),
        _("The bytes of its stack frame"),
        code->has_rows && bytes > 0 ? show(code->code.stack, FALSE) : (LtsFigure){"–"},
        {"functions", "stack"}}},
      {is_function || code->n_callers > 0,
       {"n-callers",
        _("Callers"),
        _("The live functions that called it before the link"),
        show(code->n_callers, FALSE),
        {"graph", "calls"}}},
      {is_function,
       {"importers",
        _("Importers"),
        _("The modules that import it"),
        show(code->copies.n_importers, FALSE),
        {"decisions", "imports", .filter = lts_names_get_short(scene->names, symbol)}}},
      {has_body,
       {"copies",
        _("Copies"),
        _("The copies of it that the link has inlined"),
        show(code->copies.copies, is_estimate),
        {"functions", "hosts"}}},
      {has_body,
       {"copy-bytes",
        _("Copy Bytes"),
        _("The bytes of those copies, with what was inlined into them"),
        show(code->copies.bytes, is_estimate),
        {"functions", "hosts"}}},
  };
  GArray *figures = g_array_new(FALSE, FALSE, sizeof(LtsTotal));
  for (gsize i = 0; i < G_N_ELEMENTS(totals); i++)
    if (totals[i].applies)
      g_array_append_val(figures, totals[i].total);
  return figures;
}
