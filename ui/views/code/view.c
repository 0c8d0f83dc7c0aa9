/* The selected function at any point from source to assembly, alone or beside another point or
 * run. Of a selected call it shows the caller. IR and assembly are compiled on demand. */
#include "core/analysis/code/code.h"
#include "core/analysis/code/lines.h"
#include "core/analysis/lab.h"
#include "core/base/format.h"
#include "ui/views/code/pane.h"
#include "ui/views/views.h"
#include "ui/widgets/split.h"

/* Stages are the source, then each LtsPoint. */
#define STAGE_SOURCE 0
#define STAGE_ASSEMBLY LTS_PANE_ASSEMBLY

enum {
  BESIDE_NOTHING,
  BESIDE_BASELINE,
  BESIDE_STAGES,
};

typedef struct {
  LtsView view;
  GtkWidget *panes[2];
} CodeView;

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

static Side plan_side(LtsScene *scene, guint stage, LtsSelection selection) {
  LtsSymbolId symbol = selection.caller != LTS_NONE ? selection.caller : selection.symbol;
  LtsDefId def = symbol == LTS_NONE ? LTS_NONE : lts_scene_get_body(scene, symbol);
  Side side = {scene, stage, selection, def, selection.module};
  if (side.backend == LTS_NONE && def != LTS_NONE)
    side.backend = scene->index->defs[def].module;
  return side;
}

static void make_side(LtsJob *job, Side *side) {
  const LtsScene *scene = side->scene;
  const LtsConsent *consent = NULL;
  if (side->stage == STAGE_SOURCE) {
    side->source = lts_source_load(job->store, scene, side->def, side->backend, job->cancellable,
                                   &side->error);
  } else if ((consent = lts_store_check_trust(job->store, FALSE, &side->error))) {
    LtsCodeQuery query = {job->store,    scene,
                          consent,       scene->index->defs[side->def].symbol,
                          side->backend, job->cancellable};
    g_autoptr(LtsCode) code = lts_code_load(&query, side->stage, &side->error);
    side->listing = code ? lts_job_keep(job, g_strjoinv("\n", (GStrv)code->texts), g_free) : NULL;
  }
  lts_job_keep(job, side->source, lts_source_free);
  lts_job_keep(job, side->error, g_error_free);
}

static gpointer make_sides(LtsJob *job, GError **error) {
  Side *sides = job->input;
  for (int i = 0; i < 2; i++) {
    if (sides[i].scene && sides[i].def != LTS_NONE)
      make_side(job, &sides[i]);
    if (g_error_matches(sides[i].error, LTS_ERROR, LTS_ERROR_UNTRUSTED)) {
      g_propagate_error(error, g_error_copy(sides[i].error));
      return NULL;
    }
  }
  gboolean are_alike = sides[0].listing && sides[1].listing &&
                       (sides[0].stage == STAGE_ASSEMBLY) == (sides[1].stage == STAGE_ASSEMBLY);
  for (int i = 0; are_alike && i < 2; i++)
    sides[i].marked =
        lts_job_keep(job, lts_lines_find_own(sides[i].listing, sides[!i].listing), g_array_unref);
  return sides;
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
  return side->stage > LTS_PANE_IR_IMPORTED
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

static void show_sides(gpointer view, LtsJob *job) {
  CodeView *self = view;
  const Side *sides = job->result;
  gtk_widget_set_visible(self->panes[1], sides[1].scene != NULL);
  for (int i = 0; i < 2 && sides[i].scene; i++)
    show_side(LTS_CODE_PANE(self->panes[i]), &sides[i]);
}

static void show_code(CodeView *self) {
  static const LtsJobKind kind = {make_sides, show_sides, LTS_JOB_READS};
  LtsSession *session = self->view.session;
  LtsScene *scene = lts_view_get_scene(self), *baseline = session->baseline;
  LtsSelection selection = lts_session_get_selection(session);
  guint stage = lts_view_get_choice(self, "stage"), beside = lts_view_get_choice(self, "beside");
  Side sides[2] = {plan_side(scene, stage, selection)};
  if (beside >= BESIDE_STAGES)
    sides[1] = plan_side(scene, beside - BESIDE_STAGES, selection);
  else if (beside == BESIDE_BASELINE && baseline)
    sides[1] = plan_side(baseline, stage,
                         lts_selection_translate(selection, scene->index, baseline->index));
  if (sides[0].def == LTS_NONE)
    lts_view_show_message(self, _("No Code to Show"),
                          _("Select a function or a variable that the bitcode defines."));
  else if (!sides[1].scene && beside != BESIDE_NOTHING)
    lts_view_ask_for_baseline(self);
  else
    lts_view_start(lts_view_new_job(self, &kind, g_memdup2(sides, sizeof sides)));
}

static void refresh(gpointer view, LtsChange changes) {
  CodeView *self = view;
  for (int i = 0; changes & LTS_CHANGED_RUN && i < 2; i++)
    lts_code_pane_show_remark(LTS_CODE_PANE(self->panes[i]), "", NULL);
  if (changes != LTS_CHANGED_BASELINE || lts_view_get_choice(self, "beside") == BESIDE_BASELINE)
    show_code(self);
}

static void on_call_chosen(CodeView *self, const LtsSourceLine *line, GtkWidget *pane) {
  const Side *sides = self->view.shown ? self->view.shown->result : NULL;
  if (sides && (pane != self->panes[1] || lts_view_get_choice(self, "beside") != BESIDE_BASELINE))
    lts_view_select(self, (LtsSelection){line->callee, line->caller, sides[0].backend});
}

static void next_stage(gpointer view, GVariant *step) {
  int wanted = (int)lts_view_get_choice(view, "stage") + g_variant_get_int32(step);
  gtk_drop_down_set_selected(lts_view_get(view, "stage"), CLAMP(wanted, 0, STAGE_ASSEMBLY));
}

static void take_look(gpointer view, const LtsLook *look) {
  LtsPane second = lts_pane_parse(look->panes[1]);
  gtk_drop_down_set_selected(lts_view_get(view, "stage"),
                             lts_pane_parse(look->panes[0]) % LTS_N_PANES);
  gtk_drop_down_set_selected(lts_view_get(view, "beside"),
                             second < LTS_N_PANES ? BESIDE_STAGES + second
                                                  : g_strcmp0(look->panes[1], "baseline") == 0);
}

static void build(gpointer view) {
  CodeView *self = view;
  lts_view_connect(self, "stage", "notify::selected", G_CALLBACK(show_code));
  lts_view_connect(self, "beside", "notify::selected", G_CALLBACK(show_code));
  for (int i = 0; i < 2; i++) {
    self->panes[i] = g_object_new(LTS_TYPE_CODE_PANE, "visible", i == 0, NULL);
    lts_connect(self->panes[i], "call-chosen", G_CALLBACK(on_call_chosen), self);
  }
  lts_split_fill(lts_view_get(self, "content"), self->panes[0], self->panes[1], 0.5);
}

const LtsViewKind lts_code_view = {"code",
                                   "code/view.ui",
                                   sizeof(CodeView),
                                   build,
                                   refresh,
                                   take_look,
                                   .watches = LTS_CHANGED_SELECTION | LTS_CHANGED_BASELINE |
                                              LTS_CHANGED_TRUST,
                                   .actions = {{"code.stage", "i", next_stage}}};
