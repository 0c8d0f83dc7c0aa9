/* The process's one terminal: signals, progress, notes and results. */
#include "app/cli/cli.h"

#include <glib-unix.h>
#include <stdio.h>
#include <sys/ioctl.h>

#define BAR_WIDTH 24

static GMainContext *background; /* Runs on a thread of its own, since commands block. */
static GSource *slow_note;
static gboolean bar_shown;
static JsonNode *held_json;

void lts_cli_hide_progress(void) {
  if (slow_note)
    g_source_destroy(slow_note);
  if (bar_shown)
    (void)fputs("\r\033[K", stderr);
  bar_shown = FALSE;
}

void lts_cli_note(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *line = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  lts_cli_hide_progress();
  (void)fprintf(stderr, "%s\n", line);
}

static gboolean show_slow_note(gpointer message) {
  if (isatty(STDERR_FILENO))
    (void)fprintf(stderr, "%s\n", (const char *)message);
  return G_SOURCE_REMOVE;
}

void lts_cli_note_if_slow(const char *message) {
  slow_note = g_timeout_source_new(1000);
  g_source_set_callback(slow_note, show_slow_note, (gpointer)message, NULL);
  g_source_attach(slow_note, background);
}

static void show_progress(const LtsProgress *progress, gpointer data) {
  g_autoptr(GString) line = g_string_new("\r[");
  for (int cell = 0; cell < BAR_WIDTH; cell++)
    g_string_append_c(line, cell < progress->fraction * BAR_WIDTH ? '#' : '.');
  g_string_append_printf(line, "] %s", _(progress->phase));
  if (progress->n_done < progress->n_total)
    g_string_append_printf(line, " %u/%u", progress->n_done, progress->n_total);
  (void)fprintf(stderr, "%s\033[K", line->str);
  bar_shown = TRUE;
}

static void show_warning(const char *message, gpointer data) {
  lts_cli_note("%s", message);
}

static gboolean cancel_work(gpointer cancellable) {
  g_cancellable_cancel(cancellable);
  /* The default action returns, so that a second Ctrl-C ends the process at once. */
  return G_SOURCE_REMOVE;
}

static gpointer run_background(gpointer data) {
  for (;;)
    g_main_context_iteration(background, TRUE);
  return NULL;
}

/* The first source starts a thread of GLib's. That has to be over before a command calls exec(),
 * during which starting a thread fails, and GLib aborts. */
void lts_cli_start(LtsCli *cli) {
  cli->build.progress = isatty(STDERR_FILENO) ? show_progress : NULL;
  cli->build.warn = show_warning;
  cli->cancellable = g_cancellable_new();
  background = g_main_context_new();
  const int signals[] = {SIGINT, SIGTERM, SIGHUP};
  for (gsize i = 0; i < G_N_ELEMENTS(signals); i++) {
    g_autoptr(GSource) source = g_unix_signal_source_new(signals[i]);
    g_source_set_callback(source, cancel_work, cli->cancellable, NULL);
    g_source_attach(source, background);
  }
  g_thread_unref(g_thread_new("background", run_background, NULL));
}

static const char *get_error_kind(const GError *error) {
  static const char *const kinds[] = {[LTS_ERROR_USAGE] = "usage",
                                      [LTS_ERROR_INPUT] = "input",
                                      [LTS_ERROR_UNSUPPORTED] = "unsupported",
                                      [LTS_ERROR_TOOL] = "tool",
                                      [LTS_ERROR_WORKSPACE] = "workspace",
                                      [LTS_ERROR_NOT_FOUND] = "not-found",
                                      [LTS_ERROR_UNTRUSTED] = "untrusted",
                                      [LTS_ERROR_CHECK] = "check",
                                      [LTS_ERROR_HOST] = "host"};
  if (error->domain == LTS_ERROR && (gsize)error->code < G_N_ELEMENTS(kinds))
    return kinds[error->code];
  return g_error_matches(error, G_IO_ERROR, G_IO_ERROR_CANCELLED) ? "cancelled" : "system";
}

void lts_cli_finish_json(const GError *error) {
  g_autoptr(JsonNode) root = g_steal_pointer(&held_json);
  if (error) {
    g_autoptr(LtsDoc) failure = lts_doc_section(NULL, NULL, NULL, lts_kind(get_error_kind(error)),
                                                lts_text("message", error->message));
    if (!root || !JSON_NODE_HOLDS_OBJECT(root)) {
      g_clear_pointer(&root, json_node_unref);
      root = json_from_string("{}", NULL);
    }
    json_object_set_member(json_node_get_object(root), "error", lts_doc_to_json(failure));
  }
  g_autofree char *text = root ? json_to_string(root, TRUE) : NULL;
  if (text)
    (void)puts(text);
}

/* 0 for a pipe or a file, where a line should stay whole, unless COLUMNS asks for a width. */
static guint get_line_width(void) {
  guint64 columns = 0;
  const char *asked = g_getenv("COLUMNS");
  if (asked && g_ascii_string_to_unsigned(asked, 10, 1, G_MAXUINT16, &columns, NULL))
    return (guint)columns;
  struct winsize size;
  return ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 ? size.ws_col : 0;
}

gboolean lts_cli_print(const LtsCli *cli, LtsDoc *document) {
  if (!document)
    return FALSE;
  if (cli->collector) {
    g_ptr_array_add(cli->collector->children, document);
    return TRUE;
  }
  lts_cli_hide_progress();
  if (cli->json) {
    lts_cli_finish_json(NULL);
    held_json = lts_doc_to_json(document);
  } else {
    g_autofree char *text = lts_doc_to_text(document, get_line_width());
    /* Unlike g_print(), this leaves the bytes of names as they are. */
    (void)fputs(text, stdout);
  }
  lts_doc_free(document);
  return TRUE;
}
