/* The window's executable. `ltoscope gui` starts it, so the command line never loads GTK. */
#include "core/base/i18n.h"
#include "core/base/paths.h"
#include "ui/shell/application.h"

#include <gtk/gtk.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  lts_paths_bind_locale();
  /* Desktops match a window with its launcher by this name. */
  g_set_prgname("org.ltoscope.Ltoscope");
  g_set_application_name("ltoscope");
  if (!gtk_init_check()) {
    g_printerr("ltoscope: %s\n", _("there is no display to open the window on; “ltoscope show” and "
                                   "“ltoscope export report” work without one"));
    return EXIT_FAILURE;
  }
  g_autoptr(GApplication) application = lts_application_new();
  return g_application_run(application, argc, argv);
}
