/* The mode and every knob, in groups, and the what-ifs about single functions. */
#include "core/report/build/turns.h"
#include "ui/views/knobs/row.h"
#include "ui/views/views.h"
#include "ui/widgets/document.h"
#include "ui/widgets/words.h"

#define MAX_FLIPS 500

typedef struct {
  LtsView view;
  GtkWidget *rows[LTS_N_KNOBS];
  LtsKnob wanted; /* To scroll to, once it has a place. */
} KnobPanel;

static void on_mode(KnobPanel *self) {
  lts_session_set_mode(self->view.session, lts_view_get_choice(self, "mode"));
}

static void drop_override(gpointer view, GVariant *position) {
  LtsSession *session = LTS_VIEW(view)->session;
  g_autoptr(LtsSettings) settings = lts_settings_copy(session->settings);
  if (g_variant_get_uint32(position) < settings->overrides->len)
    g_array_remove_index(settings->overrides, g_variant_get_uint32(position));
  else
    lts_settings_drop_option(settings, g_variant_get_uint32(position) - settings->overrides->len);
  lts_session_set_settings(session, settings);
}

static void show_removable(KnobPanel *self, guint position, const char *sentence,
                           const char *subject) {
  GtkWidget *line = lts_add(lts_view_get(self, "overrides"), lts_hbox_new(6, "knob"));
  lts_label_printf(lts_add_filling(line, lts_paragraph_new(NULL, NULL)), sentence, subject);
  g_autofree char *action = g_strdup_printf("knobs.drop-override(uint32 %u)", position);
  lts_widget_style(lts_add(line, lts_icon_button_new("edit-delete-symbolic", _("Remove"), action)),
                   "flat small");
}

/* The options of lld and LLVM are numbered after the what-ifs. */
static void show_overrides(KnobPanel *self, const LtsSettings *settings) {
  const GArray *overrides = settings->overrides;
  static const char *const sentences[] = {
      [LTS_OVERRIDE_FORCE_IMPORT] = N_("Always import %s"),
      [LTS_OVERRIDE_FORBID_IMPORT] = N_("Never import %s"),
      [LTS_OVERRIDE_FORCE_INLINE] = N_("Always inline %s"),
      [LTS_OVERRIDE_FORBID_INLINE] = N_("Never inline %s"),
  };
  lts_remove_all(lts_view_get(self, "overrides"));
  for (guint i = 0; i < overrides->len; i++) {
    const LtsOverride *override = &g_array_index(overrides, LtsOverride, i);
    g_autofree char *subject = g_strjoin("@", override->function, override->module, NULL);
    show_removable(self, i, _(sentences[override->kind]), subject);
  }
  for (guint i = 0; settings->options && settings->options[i]; i++)
    show_removable(self, overrides->len + i, _("Link with %s"), settings->options[i]);
}

/* In a popover, since a list that grew would move the sliders under the pointer. */
static void fill_flips(GtkMenuButton *button, gpointer view) {
  const LtsForecast *what_if = LTS_VIEW(view)->session->what_if;
  g_autoptr(LtsDoc) document = lts_doc_section(NULL, NULL, NULL);
  if (what_if && what_if->flips)
    lts_report_flips(document, what_if->link->index, what_if->flips, MAX_FLIPS);
  gtk_scrolled_window_set_child(lts_view_get(view, "flip_list"), lts_document_new(document));
}

static gpointer find_spreads(LtsJob *job, GError **error) {
  return lts_spreads_new(job->scene->run, *(LtsTurns **)job->input);
}

static void show_spreads(gpointer view, LtsJob *job) {
  const LtsSpread *spreads = job && job->scene == lts_view_get_scene(view) ? job->result : NULL;
  for (LtsKnob knob = 0; knob < LTS_N_KNOBS; knob++)
    lts_knob_row_show_spread(LTS_KNOB_ROW(((KnobPanel *)view)->rows[knob]),
                             spreads ? &spreads[knob] : NULL);
}

static void follow_turns(KnobPanel *self) {
  static const LtsJobKind kind = {find_spreads, show_spreads, LTS_JOB_FOLLOWS, g_free};
  LtsTurns *turns = self->view.session->turns;
  if (!turns) {
    show_spreads(self, NULL);
    return;
  }
  LtsJob *job = lts_view_new_job(self, &kind, g_memdup2(&turns, sizeof(LtsTurns *)));
  lts_job_keep(job, lts_turns_ref(turns), lts_turns_unref);
  lts_job_start(job);
}

static void refresh(gpointer view, LtsChange changes) {
  KnobPanel *self = view;
  if (changes & (LTS_CHANGED_RUN | LTS_CHANGED_TURNS))
    follow_turns(self);
  const LtsForecast *what_if = self->view.session->what_if;
  gtk_widget_set_sensitive(lts_view_get(self, "flips"), what_if && what_if->flips);
  if (!(changes & LTS_CHANGED_SETTINGS))
    return;
  const LtsSettings *settings = self->view.session->settings;
  gtk_drop_down_set_selected(lts_view_get(self, "mode"), settings->mode);
  lts_tooltip_set(lts_view_get(self, "mode"), lts_mode_get_explanation(settings->mode));
  gtk_widget_set_visible(lts_view_get(self, "partitions"), settings->mode == LTS_MODE_PARTITIONED);
  gboolean imports = settings->mode == LTS_MODE_THIN || settings->mode == LTS_MODE_PARTITIONED;
  gtk_widget_set_visible(lts_view_get(self, "importing"), imports);
  gtk_widget_set_visible(self->rows[LTS_KNOB_IMPORT_INSTR_LIMIT], imports);
  show_overrides(self, settings);
  for (LtsKnob knob = 0; knob < LTS_N_KNOBS; knob++)
    lts_knob_row_update(LTS_KNOB_ROW(self->rows[knob]));
}

static void build(gpointer view) {
  static const char *const groups[] = {[LTS_KNOB_GROUP_PARTITION] = "partitions",
                                       [LTS_KNOB_GROUP_IMPORT] = "importing",
                                       [LTS_KNOB_GROUP_INLINE] = "inlining",
                                       [LTS_KNOB_GROUP_CODEGEN] = "codegen",
                                       [LTS_KNOB_GROUP_LINK] = "linking"};
  KnobPanel *self = view;
  for (LtsMode mode = 0; mode < LTS_N_MODES; mode++)
    gtk_string_list_append(lts_view_get(self, "mode_items"), lts_mode_get_title(mode));
  gtk_menu_button_set_create_popup_func(lts_view_get(self, "flips"), fill_flips, self, NULL);
  lts_view_connect(self, "mode", "notify::selected", G_CALLBACK(on_mode));
  for (LtsKnob knob = 0; knob < LTS_N_KNOBS; knob++) {
    /* The two knobs that matter most come first, so that both are in sight. */
    gboolean is_first = knob == LTS_KNOB_IMPORT_INSTR_LIMIT || knob == LTS_KNOB_INLINE_THRESHOLD;
    const char *group = is_first ? "first" : groups[lts_knob_get_info(knob)->group];
    self->rows[knob] =
        lts_add(lts_view_get(self, group), lts_knob_row_new(self->view.session, knob));
  }
}

static gboolean scroll_to_wanted(GtkWidget *widget, GdkFrameClock *clock, gpointer data) {
  KnobPanel *self = (KnobPanel *)widget;
  GtkWidget *row = self->rows[self->wanted];
  if (!row || !gtk_widget_get_mapped(row))
    return G_SOURCE_REMOVE;
  double x, y;
  if (gtk_widget_get_height(row) == 0 ||
      !gtk_widget_translate_coordinates(row, lts_view_get(self, "list"), 0, 0, &x, &y))
    return G_SOURCE_CONTINUE;
  gtk_widget_grab_focus(row);
  gtk_adjustment_set_value(gtk_scrolled_window_get_vadjustment(lts_view_get(self, "content")), y);
  return G_SOURCE_REMOVE;
}

void lts_knob_panel_reveal(gpointer panel, LtsKnob knob) {
  ((KnobPanel *)panel)->wanted = knob;
  gtk_widget_add_tick_callback(panel, scroll_to_wanted, NULL, NULL);
}

const LtsViewKind lts_knob_panel = {"knobs",
                                    "knobs/panel.ui",
                                    sizeof(KnobPanel),
                                    build,
                                    refresh,
                                    .watches = LTS_CHANGED_SETTINGS | LTS_CHANGED_WHAT_IF |
                                               LTS_CHANGED_TURNS,
                                    .actions = {{"knobs.drop-override", "u", drop_override}},
                                    .needs_no_run = TRUE};
