#include "ui/shell/lesson/parts.h"

#include "core/lessons/edit.h"
#include "core/lessons/prose.h"
#include "ui/widgets/scheme.h"
#include "ui/widgets/widgets.h"

#include <string.h>

#define MOST_DIFF_HEIGHT 230
#define MOST_UNBROKEN 24

static gboolean find(LtsSession *session, const char *name, LtsSelection *selection) {
  const LtsScene *scene = session ? lts_session_get_scene(session) : NULL;
  *selection = lts_selection_of_symbol(LTS_NONE);
  return scene &&
         lts_prose_resolve(scene->names, name, &selection->symbol, &selection->module, NULL);
}

static gboolean on_link(LtsSession *session, const char *name) {
  LtsSelection selection;
  if (find(session, name, &selection))
    lts_session_select(session, selection);
  return TRUE;
}

/* A line does not end inside a flag, unless that is too long for one. */
static void add_code(GString *markup, const char *escaped) {
  g_auto(GStrv) words = g_strsplit(escaped, " ", -1);
  g_string_append(markup, "<span font_family='monospace' size='92%' weight='bold'>");
  for (GStrv word = words; *word; word++)
    g_string_append_printf(markup, "<span allow_breaks='%s'>%s</span>%s",
                           strlen(*word) > MOST_UNBROKEN ? "true" : "false", *word,
                           word[1] ? " " : "");
  g_string_append(markup, "</span>");
}

GtkWidget *lts_prose_new(const char *prose, LtsSession *session) {
  g_autofree char *valid = g_utf8_make_valid(prose, -1);
  g_auto(GStrv) parts = lts_prose_split(valid);
  g_autoptr(GString) markup = g_string_new("<span insert_hyphens='false'>");
  for (guint i = 0; parts[i]; i++) {
    g_autofree char *text = g_markup_escape_text(parts[i], -1);
    gboolean is_link = i % 2 == 1 && find(session, parts[i], &(LtsSelection){0});
    if (is_link)
      g_string_append_printf(markup, "<a href=\"%s\">", text);
    if (i % 2 == 1)
      add_code(markup, text);
    else
      g_string_append(markup, text);
    g_string_append(markup, is_link ? "</a>" : "");
  }
  GtkWidget *label = g_object_new(GTK_TYPE_LABEL, "xalign", 0.0, "wrap", TRUE, "wrap-mode",
                                  PANGO_WRAP_WORD_CHAR, "max-width-chars", 20, NULL);
  gtk_label_set_markup(GTK_LABEL(label), g_string_append(markup, "</span>")->str);
  if (session)
    lts_connect(label, "activate-link", G_CALLBACK(on_link), session);
  return label;
}

GtkWidget *lts_diff_new(GStrv lines, const char *format) {
  GtkWidget *box = lts_vbox_new(0, NULL);
  for (GStrv line = lines; *line; line++) {
    GtkWidget *label = lts_add(box, g_object_new(GTK_TYPE_LABEL, "xalign", 0.0, NULL));
    if (**line == '@')
      lts_label_printf(label, format, *line + 1);
    else
      lts_label_set(label, *line);
    lts_widget_style(label, **line == '@'   ? "caption-heading"
                            : **line == '+' ? "code added"
                            : **line == '-' ? "code removed"
                                            : "code");
  }
  return lts_widget_style(g_object_new(GTK_TYPE_SCROLLED_WINDOW, "child", box, "visible",
                                       *lines != NULL, "propagate-natural-height", TRUE,
                                       "max-content-height", MOST_DIFF_HEIGHT, NULL),
                          "exhibit");
}

static void add_file(GtkTextBuffer *buffer, const LtsSourceSet *sources, const char *name) {
  g_auto(GStrv) lines = lts_sources_dup_lines(sources, name);
  g_autofree char *text = g_strjoinv("\n", lines);
  g_autofree char *shown = g_filename_display_name(name);
  g_autofree char *heading = g_strconcat(shown, "\n", NULL);
  GtkTextIter end;
  gtk_text_buffer_get_end_iter(buffer, &end);
  if (!gtk_text_iter_is_start(&end))
    gtk_text_buffer_insert(buffer, &end, "\n", -1);
  gtk_text_buffer_insert_with_tags_by_name(buffer, &end, heading, -1, "file", NULL);
  gtk_text_buffer_insert(buffer, &end, text, -1);
}

GtkWidget *lts_sources_view_new(const LtsSourceSet *sources) {
  g_autoptr(GtkSourceBuffer) buffer = gtk_source_buffer_new_with_language(
      gtk_source_language_manager_get_language(gtk_source_language_manager_get_default(), "cpp"));
  gtk_source_buffer_set_highlight_matching_brackets(buffer, FALSE);
  gtk_text_buffer_create_tag(GTK_TEXT_BUFFER(buffer), "file", "weight", PANGO_WEIGHT_BOLD,
                             "paragraph-background", "rgba(128,128,128,0.2)", NULL);
  g_auto(GStrv) names = lts_source_set_list(sources);
  for (int others = 0; others < 2; others++)
    for (GStrv name = names; *name; name++)
      if (g_str_has_prefix(*name, "main.") != others)
        add_file(GTK_TEXT_BUFFER(buffer), sources, *name);
  GtkWidget *view =
      g_object_new(GTK_SOURCE_TYPE_VIEW, "buffer", buffer, "editable", FALSE, "cursor-visible",
                   FALSE, "monospace", TRUE, "left-margin", 12, NULL);
  lts_buffer_follow_style(buffer);
  return g_object_new(GTK_TYPE_SCROLLED_WINDOW, "name", "program", "vexpand", TRUE, "child",
                      lts_widget_label(view, _("The lesson’s program")), NULL);
}
