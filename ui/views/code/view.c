/* The selected function at any point from source to assembly, alone or beside another point or
 * run. Of a selected call it shows the caller. IR and assembly are compiled on demand. */
#include "core/analysis/code/lines.h"
#include "core/analysis/lab.h"
#include "core/base/format.h"
#include "ui/views/code/pane.h"
#include "ui/views/views.h"
#include "ui/widgets/split.h"

/* Stages are the source, then each LtsPoint. */
#define STAGE_SOURCE 0
#define STAGE_ASSEMBLY (1 + LTS_POINT_ASSEMBLY)

enum {
  BESIDE_NOTHING,
  BESIDE_BASELINE,
  BESIDE_STAGES,
};

static const char *const stages[] = {N_("Source"),          N_("IR Before Import"),
                                     N_("IR After Import"), N_("IR After Optimization"),
                                     N_("Assembly"),        NULL};

struct _LtsCodeView {
  LtsView parent;
  GtkWidget *stage;
  GtkWidget *beside;
  GtkWidget *panes[2];
  LtsModuleId backend;
};

G_DEFINE_FINAL_TYPE(LtsCodeView, lts_code_view, LTS_TYPE_VIEW)

typedef struct {
  LtsScene *scene; /* NULL if the side is not used. */
  guint stage;
  LtsSelection selection;
  LtsDefId def; /* The one shown; LTS_NONE if the run lacks it. */
  LtsModuleId backend;
  LtsSource *source;
  char *listing;
  GArray *marked;
  GError *error;
} Side;

static void free_sides(gpointer state) {
  for (Side *side = state; side < (Side *)state + 2; side++) {
    g_clear_pointer(&side->scene, lts_scene_unref);
    g_clear_pointer(&side->source, lts_source_free);
    g_clear_pointer(&side->marked, g_array_unref);
    g_clear_error(&side->error);
    g_free(side->listing);
  }
  g_free(state);
}

static Side plan_side(LtsScene *scene, guint stage, LtsSelection selection) {
  LtsSymbolId symbol = selection.caller != LTS_NONE ? selection.caller : selection.symbol;
  LtsDefId def = symbol == LTS_NONE ? LTS_NONE : lts_scene_get_body(scene, symbol);
  Side side = {lts_scene_ref(scene), stage, selection, def, selection.module};
  if (side.backend == LTS_NONE && def != LTS_NONE)
    side.backend = scene->index->defs[def].module;
  return side;
}

/* Under -g, the records of where variables live outnumber the instructions. */
static char *drop_debug_records(const char *listing) {
  g_autoptr(GRegex) record =
      g_regex_new("^[ \\t]+#(dbg_|DEBUG_VALUE:).*\\n", G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
  return g_regex_replace_literal(record, listing, -1, 0, "", 0, NULL);
}

static void make_side(Side *side, GCancellable *cancellable) {
  const LtsScene *scene = side->scene;
  g_autoptr(LtsStore) store = lts_scene_open_store(scene, &side->error);
  const LtsConsent *consent = NULL;
  if (store && side->stage == STAGE_SOURCE) {
    side->source =
        lts_source_load(store, scene, side->def, side->backend, cancellable, &side->error);
  } else if (store && (consent = lts_store_check_trust(store, FALSE, &side->error))) {
    g_autoptr(LtsLab) lab = lts_lab_new(scene->run, consent, cancellable);
    const char *name = scene->index->symbols[scene->index->defs[side->def].symbol].name;
    g_autofree char *listing = lts_lab_list(lab, scene->run->info->settings, side->backend,
                                            side->stage - 1, name, &side->error);
    side->listing = listing ? drop_debug_records(listing) : NULL;
  }
}

static gboolean make_sides(gpointer state, GCancellable *cancellable, GError **error) {
  Side *sides = state;
  for (int i = 0; i < 2; i++) {
    if (sides[i].scene && sides[i].def != LTS_NONE)
      make_side(&sides[i], cancellable);
    if (g_error_matches(sides[i].error, LTS_ERROR, LTS_ERROR_UNTRUSTED)) {
      g_propagate_error(error, g_steal_pointer(&sides[i].error));
      return FALSE;
    }
  }
  gboolean are_alike = sides[0].listing && sides[1].listing &&
                       (sides[0].stage == STAGE_ASSEMBLY) == (sides[1].stage == STAGE_ASSEMBLY);
  for (int i = 0; are_alike && i < 2; i++)
    sides[i].marked = lts_lines_find_own(sides[i].listing, sides[!i].listing);
  return TRUE;
}

static const char *explain_absence(const Side *side) {
  if (side->error)
    return side->error->message;
  if (side->def == LTS_NONE)
    return _("That run does not have this function.");
  if (side->source && !side->source->path)
    return _("There is no debug info to find the source by. Compile with -g, or with the lighter "
             "-gline-tables-only, and rebuild. The IR and the assembly need neither.");
  if (side->source || *side->listing)
    return NULL;
  return side->stage > 1 + LTS_POINT_IMPORTED
             ? _("No code of its own is left here: it was inlined into its callers, or is dead.")
             : _("This module has no body for it at this point.");
}

static void show_side(LtsCodePane *pane, const Side *side) {
  const LtsScene *scene = side->scene;
  g_autoptr(GString) title = g_string_new(NULL);
  g_string_printf(title, _("Run %s"), lts_format_count(scene->run->info->id).text);
  if (side->def != LTS_NONE) {
    g_autofree char *place = lts_module_name_shorten(
        side->source && side->source->path ? side->source->path
                                           : lts_scene_get_module_name(scene, side->backend));
    g_string_append_printf(title, " · %s · %s", place,
                           lts_names_get_short(scene->names, scene->index->defs[side->def].symbol));
  }
  const char *absence = explain_absence(side);
  if (absence)
    lts_code_pane_show_remark(pane, title->str, absence);
  else if (side->source)
    lts_code_pane_show_source(pane, title->str, side->source,
                              side->selection.caller == LTS_NONE ? LTS_NONE
                                                                 : side->selection.symbol);
  else
    lts_code_pane_show_listing(
        pane, title->str, side->stage == STAGE_ASSEMBLY ? LTS_LANGUAGE_ASSEMBLY : LTS_LANGUAGE_IR,
        side->listing, side->marked);
}

static void show_sides(gpointer owner, gpointer state, const GError *error) {
  LtsCodeView *self = owner;
  const Side *sides = state;
  if (!lts_view_check(self, error))
    return;
  self->backend = sides[0].backend;
  gtk_widget_set_visible(self->panes[1], sides[1].scene != NULL);
  for (int i = 0; i < 2 && sides[i].scene; i++)
    show_side(LTS_CODE_PANE(self->panes[i]), &sides[i]);
}

static void show_code(LtsCodeView *self) {
  static const LtsJobKind kind = {make_sides, show_sides, free_sides};
  LtsSession *session = lts_view_get_session(self);
  LtsScene *scene = lts_view_get_scene(self), *baseline = lts_session_get_baseline(session);
  LtsSelection selection = lts_session_get_selection(session);
  guint stage = lts_choice_get(self->stage), beside = lts_choice_get(self->beside);
  Side *sides = g_new0(Side, 2);
  sides[0] = plan_side(scene, stage, selection);
  if (beside >= BESIDE_STAGES)
    sides[1] = plan_side(scene, beside - BESIDE_STAGES, selection);
  else if (beside == BESIDE_BASELINE && baseline)
    sides[1] = plan_side(baseline, stage,
                         lts_selection_translate(selection, scene->index, baseline->index));
  if (sides[0].def != LTS_NONE && (sides[1].scene || beside == BESIDE_NOTHING)) {
    lts_view_start(self, &kind, sides);
    return;
  }
  if (sides[0].def == LTS_NONE)
    lts_view_show_message(self, _("No Code to Show"),
                          _("Select a function or a variable that the bitcode defines."), NULL,
                          NULL);
  else
    lts_view_ask_for_baseline(self);
  free_sides(sides);
}

static void refresh(LtsView *view, LtsChange changes) {
  LtsCodeView *self = LTS_CODE_VIEW(view);
  for (int i = 0; changes & LTS_CHANGED_RUN && i < 2; i++)
    lts_code_pane_show_remark(LTS_CODE_PANE(self->panes[i]), "", NULL);
  if (changes != LTS_CHANGED_BASELINE || lts_choice_get(self->beside) == BESIDE_BASELINE)
    show_code(self);
}

static void on_call_chosen(LtsCodeView *self, const LtsSourceLine *line, GtkWidget *pane) {
  if (pane != self->panes[1] || lts_choice_get(self->beside) != BESIDE_BASELINE)
    lts_view_select(self, (LtsSelection){line->callee, line->caller, self->backend});
}

static void next_stage(GtkWidget *widget, const char *action, GVariant *step) {
  GtkWidget *stage = LTS_CODE_VIEW(widget)->stage;
  int wanted = (int)lts_choice_get(stage) + g_variant_get_int32(step);
  gtk_drop_down_set_selected(GTK_DROP_DOWN(stage), CLAMP(wanted, 0, STAGE_ASSEMBLY));
}

static GtkWidget *build(LtsView *view) {
  LtsCodeView *self = LTS_CODE_VIEW(view);
  GtkWidget *toolbar = lts_view_get_toolbar(view);
  const char *besides[BESIDE_STAGES + G_N_ELEMENTS(stages)] = {N_("Nothing"),
                                                               N_("The Baseline Run")};
  for (gsize i = 0; stages[i]; i++)
    besides[BESIDE_STAGES + i] = stages[i];
  self->stage = lts_add(toolbar, lts_named("stage", lts_choice_new(_("What to show"), stages)));
  lts_add(toolbar, lts_label_new(_("beside"), "dim-label"));
  self->beside =
      lts_add(toolbar, lts_named("beside", lts_choice_new(_("What to show beside it"), besides)));
  lts_widget_add_shortcut(self->stage, "<Control>bracketleft", "code.stage(-1)");
  lts_widget_add_shortcut(self->stage, "<Control>bracketright", "code.stage(1)");
  g_signal_connect_swapped(self->stage, "notify::selected", G_CALLBACK(show_code), self);
  g_signal_connect_swapped(self->beside, "notify::selected", G_CALLBACK(show_code), self);
  for (int i = 0; i < 2; i++) {
    self->panes[i] = lts_code_pane_new();
    g_signal_connect_swapped(self->panes[i], "call-chosen", G_CALLBACK(on_call_chosen), self);
  }
  gtk_widget_set_visible(self->panes[1], FALSE);
  return lts_split_new(GTK_ORIENTATION_HORIZONTAL, self->panes[0], self->panes[1], 0.5);
}

static void lts_code_view_class_init(LtsCodeViewClass *class) {
  class->parent_class.build = build;
  class->parent_class.refresh = refresh;
  class->parent_class.watches = LTS_CHANGED_SELECTION | LTS_CHANGED_BASELINE | LTS_CHANGED_TRUST;
  gtk_widget_class_install_action(GTK_WIDGET_CLASS(class), "code.stage", "i", next_stage);
}

static void lts_code_view_init(LtsCodeView *self) {}
