#include "ui/widgets/scheme.h"

#include "ui/widgets/widgets.h"

static void apply_scheme(GtkSourceBuffer *buffer) {
  gboolean is_dark = adw_style_manager_get_dark(adw_style_manager_get_default());
  gtk_source_buffer_set_style_scheme(buffer, gtk_source_style_scheme_manager_get_scheme(
                                                 gtk_source_style_scheme_manager_get_default(),
                                                 is_dark ? "Adwaita-dark" : "Adwaita"));
}

void lts_buffer_follow_style(GtkSourceBuffer *buffer) {
  lts_connect(adw_style_manager_get_default(), "notify::dark", G_CALLBACK(apply_scheme), buffer);
  apply_scheme(buffer);
}
