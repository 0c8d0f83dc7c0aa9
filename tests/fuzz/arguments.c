/* A response file, through to what its words mean; and the same bytes as a linker script, and as
 * a line for the shell. */
#include "core/base/shell.h"
#include "core/capture/command/link-line.h"
#include "core/capture/command/response-file.h"
#include "core/capture/command/script.h"
#include "tests/fuzz/target.h"

/* Splitting loses nothing: the arguments give their words back. */
static void check_round_trip(const char *const *words) {
  g_autoptr(GArray) arguments = lts_arguments_split(words, NULL);
  if (!arguments)
    return;
  g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
  for (guint i = 0; i < arguments->len; i++) {
    const LtsArgument *argument = &g_array_index(arguments, LtsArgument, i);
    lts_argument_append(argument, lts_argument_get_path(argument), "", builder);
  }
  g_auto(GStrv) again = g_strv_builder_end(builder);
  if (!g_strv_contains(words, ""))
    g_assert_cmpstrv(again, words);
}

static gboolean refuse_path(const char *path, gpointer data) {
  return FALSE;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  g_auto(GStrv) words = lts_response_file_split((const char *)data, size);
  check_round_trip((const char *const *)words);
  g_autoptr(GError) error = NULL;
  g_autoptr(LtsLinkLine) line = lts_link_line_parse((const char *const *)words, &error);
  g_assert_true((line == NULL) == (error != NULL));

  g_autoptr(GBytes) script = g_bytes_new_static(data, size);
  g_autoptr(GString) same = lts_script_move_paths(script, "/stage", refuse_path, NULL);
  g_assert_cmpmem(same->str, same->len, data, size);

  g_autofree char *text = g_strndup(same->str, same->len);
  g_auto(GStrv) commands = lts_shell_split(text);
  for (GStrv command = commands; *command; command++)
    g_assert_nonnull(strstr(text, *command));
  return 0;
}
