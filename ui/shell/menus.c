#include "ui/shell/menus.h"

#include "ui/widgets/widgets.h"

/* Labels and their actions. A row without either begins a section. */
static const char *const items[][2] = {
    {NULL},
    {N_("_Open Workspace…"), "win.open"},
    {N_("_Record a Link…"), "win.record::command"},
    {N_("Check a _Profile…"), "session.profile"},
    {N_("_Start Page"), "win.start-page"},
    {NULL},
    {N_("_Follow the System’s Style"), "app.style::system"},
    {N_("_Light Style"), "app.style::light"},
    {N_("_Dark Style"), "app.style::dark"},
    {N_("Large _Text"), "app.large-text"},
    {NULL},
    {N_("_Keyboard Shortcuts"), "win.shortcuts"},
    {N_("_About ltoscope"), "app.about"},
};

/* Titles and their keys. A title without keys begins a group. */
static const char *const shortcuts[][2] = {
    {N_("Getting Around")},
    {N_("Search"), "<Control>f"},
    {N_("Choose a view"), "<Alt>1...9 <Alt>0"},
    {N_("Back"), "<Alt>Left"},
    {N_("Forward"), "<Alt>Right"},
    {N_("Go to the view"), "Escape"},
    {N_("Go to the import limit"), "<Control>l"},
    {N_("Go to the inline threshold"), "<Control>i"},
    {N_("Show or hide the sidebar"), "F9"},
    {N_("Look deeper into the selection"), "<Control>d"},
    {N_("Step through a lesson"), "<Alt>Page_Up <Alt>Page_Down"},
    {N_("Building")},
    {N_("Rebuild"), "<Control>r F5"},
    {N_("Build afresh, reusing nothing"), "<Shift>F5"},
    {N_("Cancel"), "<Shift>Escape"},
    {N_("Revert the knobs"), "<Control><Shift>r"},
    {N_("Copy the flags"), "<Control><Shift>c"},
    {N_("Tune, build all modes, or play"), "<Control>Return"},
    {N_("Graph")},
    {N_("Move to a node"), "Left Right Up Down"},
    {N_("Pan"), "<Shift>Left <Shift>Right"},
    {N_("Make the node the focus, or unfold it"), "Return"},
    {N_("Expand the node"), "<Control>e"},
    {N_("Views")},
    {N_("Zoom in or out"), "<Control>plus <Control>minus"},
    {N_("Fit"), "<Control>0"},
    {N_("Save the graph or the decisions"), "<Control>s"},
    {N_("Filter the decisions"), "<Control><Shift>f"},
    {N_("Earlier or later code"), "<Control>bracketleft <Control>bracketright"},
    {N_("Leave a module’s sizes or passes"), "<Alt>Up"},
    {N_("One step back or on"), "<Control>bracketleft <Control>bracketright"},
    {N_("First or last step"), "<Alt>Home <Alt>End"},
    {N_("General")},
    {N_("Open a workspace"), "<Control>o"},
    {N_("Record a link"), "<Control>n"},
    {N_("Start page"), "<Control>w"},
    {N_("Large text"), "<Control><Shift>t"},
    {N_("Main menu"), "F10"},
    {N_("Keyboard shortcuts"), "<Control>question"},
    {N_("Quit"), "<Control>q"},
};

GtkWidget *lts_menu_button_new(void) {
  g_autoptr(GMenu) menu = g_menu_new();
  g_autoptr(GMenu) section = NULL;
  for (gsize i = 0; i < G_N_ELEMENTS(items); i++) {
    if (!items[i][0]) {
      g_clear_object(&section);
      section = g_menu_new();
      g_menu_append_section(menu, NULL, G_MENU_MODEL(section));
      continue;
    }
    g_autoptr(GMenuItem) item = g_menu_item_new(_(items[i][0]), items[i][1]);
    if (g_str_has_prefix(items[i][1], "session."))
      g_menu_item_set_attribute(item, "hidden-when", "s", "action-missing");
    g_menu_append_item(section, item);
  }
  return lts_widget_label(g_object_new(GTK_TYPE_MENU_BUTTON, "icon-name", "open-menu-symbolic",
                                       "tooltip-text", _("Main Menu"), "primary", TRUE,
                                       "menu-model", menu, NULL),
                          _("Main Menu"));
}

/* In GTK 4.8 these widgets take their children only as they do from a builder. */
static void add_child(gpointer parent, gpointer child) {
  GTK_BUILDABLE_GET_IFACE(parent)->add_child(parent, NULL, child, NULL);
}

void lts_shortcuts_present(GtkWindow *parent) {
  GtkWidget *section =
      g_object_new(GTK_TYPE_SHORTCUTS_SECTION, "section-name", "shortcuts", "max-height", 11, NULL);
  for (gsize i = 0; i < G_N_ELEMENTS(shortcuts);) {
    GtkWidget *group = g_object_new(GTK_TYPE_SHORTCUTS_GROUP, "title", _(shortcuts[i][0]), NULL);
    for (i++; i < G_N_ELEMENTS(shortcuts) && shortcuts[i][1]; i++)
      add_child(group, g_object_new(GTK_TYPE_SHORTCUTS_SHORTCUT, "title", _(shortcuts[i][0]),
                                    "accelerator", shortcuts[i][1], NULL));
    add_child(section, group);
  }
  GtkWindow *window = g_object_new(GTK_TYPE_SHORTCUTS_WINDOW, "modal", TRUE, "transient-for",
                                   parent, "destroy-with-parent", TRUE, NULL);
  add_child(window, section);
  gtk_window_present(window);
}
