#include "ui/views/inspector/parts.h"

#include "core/base/format.h"
#include "core/base/order.h"
#include "ui/widgets/links.h"
#include "ui/widgets/widgets.h"

#define LARGEST_SHOWN 12

static void add_heading(GtkWidget *page, const char *text) {
  lts_add(page, lts_label_new(text, "section"));
}

static GtkWidget *add_title(GtkWidget *page, const char *title, const char *full) {
  g_object_set(lts_add(page, lts_paragraph_new(title, "subject")), "selectable", TRUE, "focusable",
               FALSE, "lines", 3, "ellipsize", PANGO_ELLIPSIZE_END, NULL);
  if (!g_str_equal(title, full))
    lts_paragraph_limit(lts_add(page, lts_paragraph_new(full, "caption dim-label")), 2);
  return lts_add(page, g_object_new(GTK_TYPE_GRID, "column-spacing", 12, "row-spacing", 2, NULL));
}

static void add_fact(GtkWidget *grid, const char *name, GtkWidget *value) {
  int row = 0;
  while (gtk_grid_get_child_at(GTK_GRID(grid), 0, row))
    row++;
  GtkWidget *label =
      g_object_new(GTK_TYPE_LABEL, "label", name, "xalign", 0.0, "yalign", 0.0, NULL);
  gtk_widget_set_hexpand(value, TRUE);
  gtk_grid_attach(GTK_GRID(grid), lts_widget_style(label, "dim-label"), 0, row, 1, 1);
  gtk_grid_attach(GTK_GRID(grid), value, 1, row, 1, 1);
}

static void add_text_fact(GtkWidget *grid, const char *name, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

static void add_text_fact(GtkWidget *grid, const char *name, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *text = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  add_fact(grid, name, lts_paragraph_new(text, NULL));
}

static GtkWidget *new_module_link(const LtsScene *scene, LtsModuleId module) {
  g_autofree char *name = lts_module_name_shorten(lts_scene_get_module_name(scene, module));
  return lts_link_new(name, lts_selection_of_module(module));
}

void lts_inspect_symbol(GtkWidget *page, const LtsScene *scene, LtsSymbolId symbol,
                        gboolean is_stale) {
  GtkWidget *facts = add_title(page, lts_names_get_short(scene->names, symbol),
                               lts_names_get_full(scene->names, symbol));
  LtsDefId body = lts_scene_get_body(scene, symbol);
  if (body == LTS_NONE)
    return;
  const LtsDef *def = &scene->index->defs[body];
  LtsDefId home = lts_symbol_get_home(scene->index, symbol);
  const char *before = lts_linkage_get_name(scene->index->defs[home].linkage);
  const char *after = lts_linkage_get_name(scene->run->link->defs[home].linkage);
  add_fact(facts, _("Module"), new_module_link(scene, def->module));
  if (def->kind == LTS_KIND_FUNCTION)
    add_text_fact(facts, _("Size"),
                  lts_plural("%s instruction", "%s instructions", def->instructions),
                  lts_format_count(def->instructions).text);
  if (g_str_equal(before, after))
    add_text_fact(facts, _("Linkage"), "%s", before);
  else
    add_text_fact(facts, _("Linkage"), "%s → %s", before, after);
  if (is_stale)
    lts_add(page,
            lts_paragraph_new(
                _("Stale: it has changed since the profile was taken, so its counts were dropped "
                  "and none of its calls is hot."),
                "warning"));
}

static int by_bytes(gconstpointer a, gconstpointer b) {
  guint64 x = ((const LtsEmitted *)a)->bytes, y = ((const LtsEmitted *)b)->bytes;
  return LTS_COMPARE(y, x);
}

static void add_largest(GtkWidget *page, const LtsScene *scene, const LtsOutcome *outcome) {
  g_autoptr(GArray) emitted = g_array_copy(outcome->emitted);
  g_array_sort(emitted, by_bytes);
  guint n_shown = 0;
  for (guint i = 0; i < emitted->len && n_shown < LARGEST_SHOWN; i++) {
    const LtsEmitted *function = &g_array_index(emitted, LtsEmitted, i);
    LtsSymbolId symbol = lts_index_find_symbol(scene->index, function->guid);
    if (!function->is_function || symbol == LTS_NONE)
      continue;
    if (n_shown++ == 0)
      add_heading(page, _("Largest Functions"));
    GtkWidget *line = lts_add(page, lts_hbox_new(12, NULL));
    lts_add_filling(line, lts_link_new(lts_names_get_short(scene->names, symbol),
                                       lts_selection_of_symbol(symbol)));
    lts_widget_style(lts_add(line, gtk_label_new(lts_format_bytes(function->bytes).text)),
                     "numeric dim-label");
  }
}

void lts_inspect_module(GtkWidget *page, const LtsScene *scene, LtsModuleId module,
                        const LtsOutcome *outcome) {
  const char *name = lts_scene_get_module_name(scene, module);
  g_autofree char *title = lts_module_name_shorten(name);
  GtkWidget *facts = add_title(page, title, name);
  const LtsSummary *summary = &scene->index->modules[module].summary;
  const LtsBackendResult *backend = &scene->run->backends[module];
  add_text_fact(facts, _("Source"), "%s", summary->source_file);
  add_text_fact(facts, _("Definitions"), "%s", lts_format_count(summary->n_defs).text);
  add_text_fact(facts, _("Imports"), "%s",
                lts_format_count(scene->run->link->imports[module].n_imported).text);
  if (backend->leader != module) {
    add_fact(facts, _("Merged into"), new_module_link(scene, backend->leader));
    return;
  }
  add_text_fact(facts, _("Code"), "%s", lts_format_bytes(outcome->text_bytes).text);
  g_autofree char *reason = lts_scene_dup_reason(scene, module);
  add_text_fact(facts, backend->reused ? _("Reused") : _("Compiled"), "%s", reason);
  add_largest(page, scene, outcome);
}

static void add_steps(GtkWidget *box, const GPtrArray *steps) {
  for (guint i = 0; i < steps->len; i++) {
    const LtsWhyStep *step = steps->pdata[i];
    GtkWidget *item = lts_add(box, lts_vbox_new(0, "step"));
    lts_add(item, lts_label_new(lts_why_stage_get_label(step->stage), "caption-heading dim-label"));
    lts_add(item, lts_paragraph_new(step->sentence, NULL));
  }
}

static void add_flip(GtkWidget *box, const LtsFlip *flip) {
  const char *sentences[] = {flip->sentence, flip->price, flip->confirmation, flip->alone};
  for (gsize i = 0; i < G_N_ELEMENTS(sentences); i++)
    if (sentences[i])
      lts_add(box, lts_paragraph_new(sentences[i], i ? "dim-label" : NULL));
  if (flip->override)
    lts_add(box, lts_assign_button_new(_("Try It for This Function Alone"), flip->override, NULL));
}

/* A chain that has no steps on show is a link to itself. */
static void add_chain(GtkWidget *page, const LtsChain *chain, LtsSymbolId symbol,
                      gboolean is_open) {
  GtkWidget *heading = lts_hbox_new(6, NULL);
  GtkWidget *icon = gtk_image_new_from_icon_name(chain->inlined ? "object-select-symbolic"
                                                                : "action-unavailable-symbolic");
  gtk_widget_set_valign(icon, GTK_ALIGN_START);
  lts_widget_name(icon, chain->inlined ? _("Inlined") : _("Not inlined"));
  lts_add(heading, lts_widget_style(icon, chain->inlined ? "taken" : "refused"));
  lts_add_filling(heading, lts_paragraph_new(chain->title, is_open ? "heading" : NULL));
  if (!is_open) {
    GtkWidget *button = g_object_new(GTK_TYPE_BUTTON, "child", heading, NULL);
    lts_add(page, lts_link_to(lts_widget_style(button, "flat call-link"),
                              (LtsSelection){symbol, chain->caller, chain->module}));
    return;
  }
  GtkWidget *card = lts_add(page, lts_vbox_new(6, "card chain"));
  lts_add(card, heading);
  if (chain->flip.assignment)
    lts_add(card, lts_assign_button_new(NULL, chain->flip.assignment, chain->flip.also));
  add_steps(card, chain->steps);
  add_flip(card, &chain->flip);
}

void lts_inspect_calls(GtkWidget *page, const LtsWhy *why, LtsSymbolId symbol, guint n_shown) {
  const GPtrArray *chains = why->chains;
  const LtsChain *first = chains->len ? chains->pdata[0] : NULL;
  for (guint i = 0; i < MIN(chains->len, n_shown); i++) {
    const LtsChain *chain = chains->pdata[i];
    add_chain(page, chain, symbol,
              chain->caller == first->caller && chain->module == first->module);
  }
  if (chains->len <= n_shown)
    return;
  guint rest = chains->len - n_shown;
  g_autofree char *label = g_strdup_printf(lts_plural("%s More Call", "%s More Calls", rest),
                                           lts_format_count(rest).text);
  lts_add(page, lts_widget_style(lts_button_new(label, "inspector.more"), "small"));
}

void lts_inspect_fate(GtkWidget *page, const LtsWhy *why) {
  add_heading(page, _("The Symbol Itself"));
  add_steps(page, why->steps);
  for (guint i = 0; i < why->notes->len; i++)
    lts_add(page, lts_paragraph_new(why->notes->pdata[i], "caption dim-label"));
}

void lts_inspect_gains(GtkWidget *page, const LtsGains *gains) {
  if (gains->gains->len)
    add_heading(page, _("What the Whole Program Bought"));
  for (guint i = 0; i < gains->gains->len; i++) {
    const LtsGain *gain = gains->gains->pdata[i];
    lts_add(page, lts_paragraph_new(gain->sentence, gain->boundary ? "step" : "step gained"));
  }
  if (gains->before)
    lts_add(page,
            lts_widget_style(lts_button_new(_("Assembly Before and After"), "inspector.assembly"),
                             "small"));
}
