/* A response file, through to what its words mean; and the same bytes as a line for the shell. */
#include "core/capture/command/arguments.h"
#include "core/base/shell.h"
#include "core/capture/command/link-line.h"
#include "tests/fuzz/target.h"

/* Splitting loses nothing: the arguments give their words back. */
static void check_round_trip(const char *const *words) {
  g_autoptr(GArray) arguments = lts_arguments_split(words, NULL);
  if (!arguments)
    return;
  g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
  for (guint i = 0; i < arguments->len; i++) {
    const LtsArgument *argument = &g_array_index(arguments, LtsArgument, i);
    g_strv_builder_add_many(builder, argument->word, argument->next_word, NULL);
  }
  g_auto(GStrv) again = g_strv_builder_end(builder);
  if (!g_strv_contains(words, ""))
    g_assert_cmpstrv(again, words);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  g_auto(GStrv) words = lts_response_file_split((const char *)data, size);
  check_round_trip((const char *const *)words);
  g_autoptr(GError) error = NULL;
  g_autoptr(LtsLinkLine) line = lts_link_line_parse((const char *const *)words, &error);
  g_assert_true((line == NULL) == (error != NULL));

  g_autofree char *text = g_strndup((const char *)data, size);
  g_auto(GStrv) commands = lts_shell_split(text);
  for (GStrv command = commands; *command; command++)
    g_assert_nonnull(strstr(text, *command));
  return 0;
}
