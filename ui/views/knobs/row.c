#include "ui/views/knobs/row.h"

#include "ui/views/knobs/strip.h"
#include "ui/widgets/widgets.h"

#include <math.h>

#define REAL_DIGITS 2

struct _LtsKnobRow {
  GtkBox parent;
  LtsSession *session;
  LtsKnob knob;
  GtkWidget *was;
  GtkWidget *control; /* A spin button, a switch or a drop-down. */
  GtkWidget *slider;  /* With a spin button. */
  GtkWidget *strip;   /* Around the slider of a threshold. */
  gboolean is_updating;
};

G_DEFINE_FINAL_TYPE(LtsKnobRow, lts_knob_row, GTK_TYPE_BOX)

double lts_knob_get_shown(const LtsSettings *settings, LtsKnob knob) {
  return knob == LTS_KNOB_INLINE_THRESHOLD ? lts_settings_get_inline_threshold(settings)
                                           : lts_settings_get(settings, knob);
}

static void copy_knob(LtsSettings *settings, const LtsSettings *from, LtsKnob knob) {
  if (from->is_set[knob])
    lts_settings_set(settings, knob, from->values[knob]);
  else
    lts_settings_unset(settings, knob);
}

static void set_value(LtsKnobRow *self, double value) {
  if (self->is_updating)
    return;
  double scale =
      lts_knob_get_info(self->knob)->type == LTS_KNOB_TYPE_REAL ? pow(10, REAL_DIGITS) : 1;
  value = round(value * scale) / scale;
  g_autoptr(LtsSettings) settings = lts_settings_copy(self->session->settings);
  if (value == round(lts_knob_get_shown(settings, self->knob) * scale) / scale)
    return;
  /* Unset is not the same as the usual value, so coming back to the run's value restores that. */
  const LtsSettings *run = lts_session_get_run_settings(self->session);
  copy_knob(settings, run, self->knob);
  if (value != lts_knob_get_shown(settings, self->knob))
    lts_settings_set(settings, self->knob, value);
  lts_session_set_settings(self->session, settings);
}

static void on_slider(LtsKnobRow *self) {
  set_value(self, gtk_range_get_value(GTK_RANGE(self->slider)));
}

static void on_control(LtsKnobRow *self) {
  if (self->slider)
    set_value(self, gtk_spin_button_get_value(GTK_SPIN_BUTTON(self->control)));
  else if (GTK_IS_SWITCH(self->control))
    set_value(self, gtk_switch_get_active(GTK_SWITCH(self->control)));
  else
    set_value(self, gtk_drop_down_get_selected(GTK_DROP_DOWN(self->control)));
}

static void reset(GtkWidget *widget, const char *action, GVariant *parameter) {
  LtsKnobRow *self = LTS_KNOB_ROW(widget);
  g_autoptr(LtsSettings) settings = lts_settings_copy(self->session->settings);
  copy_knob(settings, self->session->workspace->recorded, self->knob);
  lts_session_set_settings(self->session, settings);
}

static gboolean is_same(const LtsSettings *a, const LtsSettings *b, LtsKnob knob) {
  return a->is_set[knob] == b->is_set[knob] &&
         lts_settings_get(a, knob) == lts_settings_get(b, knob);
}

void lts_knob_row_update(LtsKnobRow *self) {
  const LtsSettings *settings = self->session->settings;
  const LtsSettings *run = lts_session_get_run_settings(self->session);
  double value = lts_knob_get_shown(settings, self->knob);
  self->is_updating = TRUE;
  if (self->slider) {
    gtk_range_set_value(GTK_RANGE(self->slider), value);
    /* Even the value that it has would replace a number that is being typed. */
    if (fabs(gtk_spin_button_get_value(GTK_SPIN_BUTTON(self->control)) - value) > 1e-6)
      gtk_spin_button_set_value(GTK_SPIN_BUTTON(self->control), value);
  } else if (GTK_IS_SWITCH(self->control)) {
    gtk_switch_set_active(GTK_SWITCH(self->control), value != 0);
  } else {
    gtk_drop_down_set_selected(GTK_DROP_DOWN(self->control), (guint)value);
  }
  self->is_updating = FALSE;
  g_autofree char *before = lts_knob_format_value(self->knob, lts_knob_get_shown(run, self->knob));
  lts_label_printf(self->was, _("was %s"), before);
  gtk_widget_set_visible(self->was, !is_same(settings, run, self->knob));
  gtk_widget_action_set_enabled(GTK_WIDGET(self), "knob.reset",
                                !is_same(settings, self->session->workspace->recorded, self->knob));
}

void lts_knob_row_show_spread(LtsKnobRow *self, const LtsSpread *spread) {
  if (self->strip)
    lts_strip_show(LTS_STRIP(self->strip), spread,
                   lts_knob_get_shown(lts_session_get_run_settings(self->session), self->knob));
}

/* The wheel scrolls the panel, and never turns a knob that passes under the pointer. */
static void ignore_wheel(GtkWidget *widget) {
  g_autoptr(GListModel) controllers = gtk_widget_observe_controllers(widget);
  for (guint i = 0; i < g_list_model_get_n_items(controllers); i++) {
    g_autoptr(GObject) controller = g_list_model_get_item(controllers, i);
    if (GTK_IS_EVENT_CONTROLLER_SCROLL(controller))
      gtk_event_controller_set_propagation_phase(GTK_EVENT_CONTROLLER(controller), GTK_PHASE_NONE);
  }
}

static void add_number(LtsKnobRow *self, const LtsKnobInfo *info) {
  double step = info->type != LTS_KNOB_TYPE_REAL || info->slider_maximum > 1 ? 1 : 0.01;
  GtkWidget *line = lts_add(GTK_WIDGET(self), lts_hbox_new(4, NULL));
  self->slider = gtk_scale_new_with_range(GTK_ORIENTATION_HORIZONTAL, MAX(info->minimum, 0),
                                          info->slider_maximum, step);
  self->strip = info->group == LTS_KNOB_GROUP_PARTITION ? NULL : lts_strip_new(self->slider);
  lts_add_filling(line, self->strip ? self->strip : self->slider);
  self->control = lts_add(line, gtk_spin_button_new_with_range(info->minimum, info->maximum, step));
  g_object_set(self->control, "width-chars", 5, "max-width-chars", 5, "xalign", 1.0, "valign",
               GTK_ALIGN_CENTER, "digits", info->type == LTS_KNOB_TYPE_REAL ? REAL_DIGITS : 0,
               "update-policy", GTK_UPDATE_IF_VALID, NULL);
  ignore_wheel(lts_widget_label(self->slider, info->name));
  ignore_wheel(self->control);
  g_signal_connect_swapped(self->slider, "value-changed", G_CALLBACK(on_slider), self);
  g_signal_connect_swapped(self->control, "value-changed", G_CALLBACK(on_control), self);
}

static void add_control(LtsKnobRow *self, const LtsKnobInfo *info, GtkWidget *heading) {
  if (info->type == LTS_KNOB_TYPE_SWITCH) {
    self->control =
        lts_add(heading, g_object_new(GTK_TYPE_SWITCH, "valign", GTK_ALIGN_CENTER, NULL));
    g_signal_connect_swapped(self->control, "notify::active", G_CALLBACK(on_control), self);
  } else if (info->type == LTS_KNOB_TYPE_CHOICE) {
    self->control = lts_add(heading, gtk_drop_down_new_from_strings(info->choices));
    g_signal_connect_swapped(self->control, "notify::selected", G_CALLBACK(on_control), self);
  } else {
    add_number(self, info);
  }
  lts_widget_label(self->control, info->name);
}

static gboolean grab_focus(GtkWidget *widget) {
  LtsKnobRow *self = LTS_KNOB_ROW(widget);
  return gtk_widget_grab_focus(self->slider ? self->slider : self->control);
}

static void lts_knob_row_class_init(LtsKnobRowClass *class) {
  GTK_WIDGET_CLASS(class)->grab_focus = grab_focus;
  gtk_widget_class_install_action(GTK_WIDGET_CLASS(class), "knob.reset", NULL, reset);
}

static void lts_knob_row_init(LtsKnobRow *self) {}

GtkWidget *lts_knob_row_new(LtsSession *session, LtsKnob knob) {
  const LtsKnobInfo *info = lts_knob_get_info(knob);
  LtsKnobRow *self = g_object_new(LTS_TYPE_KNOB_ROW, "orientation", GTK_ORIENTATION_VERTICAL,
                                  "name", info->name, NULL);
  self->session = session;
  self->knob = knob;
  GtkWidget *heading = lts_add(lts_widget_style(GTK_WIDGET(self), "knob"), lts_hbox_new(6, NULL));
  lts_add_filling(heading, lts_label_new(info->name, "knob-name"));
  self->was = lts_widget_style(lts_add(heading, gtk_label_new(NULL)), "caption accent");
  add_control(self, info, heading);
  GtkWidget *button =
      lts_add(heading, lts_icon_button_new("edit-undo-symbolic", _("Reset to the Recorded Link"),
                                           "knob.reset"));
  lts_widget_style(button, "flat small");
  lts_add(GTK_WIDGET(self), lts_paragraph_new(_(info->explanation), "caption dim-label"));
  return GTK_WIDGET(self);
}
