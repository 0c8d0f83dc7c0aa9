#include "ui/widgets/bench-form.h"

#include "ui/widgets/widgets.h"

struct _LtsBenchForm {
  GtkBox parent;
  GtkWidget *command;
  GtkWidget *score;
};

G_DEFINE_FINAL_TYPE(LtsBenchForm, lts_bench_form, GTK_TYPE_BOX)

static void lts_bench_form_class_init(LtsBenchFormClass *class) {}

static void lts_bench_form_init(LtsBenchForm *self) {
  static const char *const scores[] = {N_("Timed"), N_("Prints a Cost"), N_("Prints a Rate"), NULL};
  gtk_box_set_spacing(GTK_BOX(self), 6);
  self->command = lts_add_filling(
      GTK_WIDGET(self),
      g_object_new(GTK_TYPE_ENTRY, "name", "benchmark", "placeholder-text",
                   _("Optional benchmark command; {} stands for the program"), NULL));
  lts_widget_label(self->command, _("Benchmark command"));
  self->score =
      lts_add(GTK_WIDGET(self),
              lts_named("score", lts_choice_new(_("How the benchmark is scored"), scores)));
}

LtsBenchSpec lts_bench_form_read(LtsBenchForm *self, const LtsRecipe *recipe) {
  g_autofree char *command =
      g_strstrip(g_strdup(gtk_editable_get_text(GTK_EDITABLE(self->command))));
  return (LtsBenchSpec){*command ? g_steal_pointer(&command) : NULL,
                        g_strdup(recipe->command_directory), lts_choice_get(self->score)};
}

void lts_bench_spec_clear(LtsBenchSpec *spec) {
  g_free((char *)spec->command);
  g_free((char *)spec->directory);
}
