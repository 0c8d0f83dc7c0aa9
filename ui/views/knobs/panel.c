#include "ui/views/knobs/panel.h"

#include "ui/views/knobs/row.h"
#include "ui/widgets/words.h"

#define N_GROUPS (LTS_KNOB_GROUP_PARTITION + 1)

struct _LtsKnobPanel {
  LtsView parent;
  GtkWidget *mode;
  GtkWidget *overrides;
  GtkWidget *scroller;
  GtkWidget *groups[N_GROUPS];
  GtkWidget *rows[LTS_N_KNOBS];
  LtsKnob wanted; /* To scroll to, once it has a place. */
};

G_DEFINE_FINAL_TYPE(LtsKnobPanel, lts_knob_panel, LTS_TYPE_VIEW)

static void on_mode(LtsKnobPanel *self) {
  lts_session_set_mode(lts_view_get_session(self), lts_choice_get(self->mode));
}

static void drop_override(GtkWidget *widget, const char *action, GVariant *position) {
  LtsSession *session = lts_view_get_session(widget);
  g_autoptr(LtsSettings) settings = lts_settings_copy(lts_session_get_settings(session));
  if (g_variant_get_uint32(position) < settings->overrides->len)
    g_array_remove_index(settings->overrides, g_variant_get_uint32(position));
  lts_session_set_settings(session, settings);
}

static void show_overrides(LtsKnobPanel *self, const GArray *overrides) {
  static const char *const sentences[] = {
      [LTS_OVERRIDE_FORCE_IMPORT] = N_("Always import %s"),
      [LTS_OVERRIDE_FORBID_IMPORT] = N_("Never import %s"),
      [LTS_OVERRIDE_FORCE_INLINE] = N_("Always inline %s"),
      [LTS_OVERRIDE_FORBID_INLINE] = N_("Never inline %s"),
  };
  lts_remove_all(self->overrides);
  for (guint i = 0; i < overrides->len; i++) {
    const LtsOverride *override = &g_array_index(overrides, LtsOverride, i);
    g_autofree char *subject = g_strjoin("@", override->function, override->module, NULL);
    GtkWidget *line = lts_add(self->overrides, lts_hbox_new(6, "knob"));
    lts_label_printf(lts_add_filling(line, lts_paragraph_new(NULL, NULL)),
                     _(sentences[override->kind]), subject);
    g_autofree char *action = g_strdup_printf("knobs.drop-override(uint32 %u)", i);
    lts_widget_style(
        lts_add(line, lts_icon_button_new("edit-delete-symbolic", _("Remove"), action)),
        "flat small");
  }
}

static void refresh(LtsView *view, LtsChange changes) {
  LtsKnobPanel *self = LTS_KNOB_PANEL(view);
  const LtsSettings *settings = lts_session_get_settings(lts_view_get_session(view));
  gtk_drop_down_set_selected(GTK_DROP_DOWN(self->mode), settings->mode);
  gtk_widget_set_tooltip_text(self->mode, lts_mode_get_explanation(settings->mode));
  gtk_widget_set_visible(self->groups[LTS_KNOB_GROUP_PARTITION],
                         settings->mode == LTS_MODE_PARTITIONED);
  gtk_widget_set_visible(self->groups[LTS_KNOB_GROUP_IMPORT],
                         settings->mode == LTS_MODE_THIN || settings->mode == LTS_MODE_PARTITIONED);
  gtk_widget_set_visible(self->rows[LTS_KNOB_IMPORT_INSTR_LIMIT],
                         gtk_widget_get_visible(self->groups[LTS_KNOB_GROUP_IMPORT]));
  show_overrides(self, settings->overrides);
  for (LtsKnob knob = 0; knob < LTS_N_KNOBS; knob++)
    lts_knob_row_update(LTS_KNOB_ROW(self->rows[knob]));
}

static GtkWidget *add_group(GtkWidget *list, const char *title) {
  GtkWidget *group = lts_add(list, lts_vbox_new(0, NULL));
  lts_add(group, lts_label_new(title, "section"));
  return group;
}

static GtkWidget *build(LtsView *view) {
  LtsKnobPanel *self = LTS_KNOB_PANEL(view);
  GtkWidget *toolbar = lts_view_get_toolbar(view);
  lts_add_filling(toolbar, lts_label_new(_("Knobs"), "heading"));
  self->mode = lts_add(toolbar, lts_choice_new(_("Mode"), lts_mode_titles));
  gtk_drop_down_set_selected(GTK_DROP_DOWN(self->mode),
                             lts_session_get_settings(lts_view_get_session(view))->mode);
  g_signal_connect_swapped(self->mode, "notify::selected", G_CALLBACK(on_mode), self);

  GtkWidget *list = lts_vbox_new(0, "panel");
  self->overrides = lts_add(list, lts_vbox_new(0, NULL));
  /* The two knobs that matter most come first, so that both are in sight. */
  GtkWidget *first = lts_add(list, lts_vbox_new(0, NULL));
  self->groups[LTS_KNOB_GROUP_PARTITION] = add_group(list, _("Partitions"));
  self->groups[LTS_KNOB_GROUP_IMPORT] = add_group(list, _("Importing"));
  self->groups[LTS_KNOB_GROUP_INLINE] = add_group(list, _("Inlining"));
  self->groups[LTS_KNOB_GROUP_CODEGEN] = add_group(list, _("Code Generation"));
  self->groups[LTS_KNOB_GROUP_LINK] = add_group(list, _("Linking"));
  for (LtsKnob knob = 0; knob < LTS_N_KNOBS; knob++) {
    gboolean is_first = knob == LTS_KNOB_IMPORT_INSTR_LIMIT || knob == LTS_KNOB_INLINE_THRESHOLD;
    self->rows[knob] = lts_add(is_first ? first : self->groups[lts_knob_get_info(knob)->group],
                               lts_knob_row_new(lts_view_get_session(view), knob));
  }
  return self->scroller = lts_scroller_new(list);
}

static gboolean scroll_to_wanted(GtkWidget *widget, GdkFrameClock *clock, gpointer data) {
  LtsKnobPanel *self = LTS_KNOB_PANEL(widget);
  GtkWidget *row = self->rows[self->wanted];
  if (!row || !gtk_widget_get_mapped(row))
    return G_SOURCE_REMOVE;
  double x, y;
  if (gtk_widget_get_height(row) == 0 ||
      !gtk_widget_translate_coordinates(row, gtk_widget_get_parent(self->overrides), 0, 0, &x, &y))
    return G_SOURCE_CONTINUE;
  gtk_widget_grab_focus(row);
  gtk_adjustment_set_value(gtk_scrolled_window_get_vadjustment(GTK_SCROLLED_WINDOW(self->scroller)),
                           y);
  return G_SOURCE_REMOVE;
}

void lts_knob_panel_reveal(LtsKnobPanel *self, LtsKnob knob) {
  self->wanted = knob;
  gtk_widget_add_tick_callback(GTK_WIDGET(self), scroll_to_wanted, NULL, NULL);
}

static void lts_knob_panel_class_init(LtsKnobPanelClass *class) {
  class->parent_class.build = build;
  class->parent_class.refresh = refresh;
  class->parent_class.watches = LTS_CHANGED_SETTINGS;
  class->parent_class.needs_no_run = TRUE;
  gtk_widget_class_install_action(GTK_WIDGET_CLASS(class), "knobs.drop-override", "u",
                                  drop_override);
}

static void lts_knob_panel_init(LtsKnobPanel *self) {}
