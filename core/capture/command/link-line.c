#include "core/capture/command/link-line.h"

#include "core/base/i18n.h"
#include "core/settings/settings.h"

#include <string.h>

gboolean lts_link_line_find_knob(const LtsArgument *argument, LtsKnob *knob, const char **value) {
  if (argument->role == LTS_ARGUMENT_KNOB) {
    *value = argument->value ? argument->value : argument->is_off ? "0" : "1";
    return lts_knob_find(argument->name, knob);
  }
  if (argument->role != LTS_ARGUMENT_LLVM || *argument->value != '-')
    return FALSE;
  const char *option = argument->value + strspn(argument->value, "-");
  gsize length = strcspn(option, "=");
  g_autofree char *name = g_strndup(option, length);
  *value = option[length] ? option + length + 1 : "1";
  return lts_knob_find(name, knob) && lts_knob_get_info(*knob)->group != LTS_KNOB_GROUP_LINK &&
         lts_knob_get_info(*knob)->group != LTS_KNOB_GROUP_PARTITION;
}

static gboolean set_knob(LtsSettings *settings, LtsKnob knob, const char *text,
                         const LtsArgument *argument, GError **error) {
  double value;
  g_autoptr(GError) mistake = NULL;
  if (!lts_knob_parse_option(knob, text, &value, &mistake)) {
    g_autofree char *written = lts_argument_dup_text(argument);
    return lts_fail(error, LTS_ERROR_INPUT, _("in the link option “%s”: %s"), written,
                    mistake->message);
  }
  lts_settings_set(settings, knob, value);
  return TRUE;
}

/* lld hands LLVM the processor first, then every -plugin-opt, then every -mllvm. So -mllvm wins,
 * wherever it stands. Knobs go into `settings`, and the rest is returned. */
static GStrv read_llvm_options(GArray *arguments, LtsSettings *settings, GError **error) {
  g_autoptr(GStrvBuilder) options = g_strv_builder_new();
  const char *processor = lts_arguments_get_last(arguments, "mcpu");
  if (processor) {
    g_autofree char *option = g_strconcat("-mcpu=", processor, NULL);
    g_strv_builder_add(options, option);
  }
  for (int mllvm = FALSE; mllvm <= TRUE; mllvm++) {
    for (const LtsArgument *argument = lts_arguments_begin(arguments); argument->word; argument++) {
      if (g_str_equal(argument->name, "mllvm") != mllvm)
        continue;
      LtsKnob knob;
      const char *value;
      if (lts_link_line_find_knob(argument, &knob, &value)) {
        if (!set_knob(settings, knob, value, argument, error))
          return NULL;
      } else if (argument->role == LTS_ARGUMENT_LLVM && !g_str_equal(argument->name, "mcpu")) {
        g_strv_builder_add(options, argument->value);
      }
    }
  }
  return g_strv_builder_end(options);
}

static LtsOutputKind find_output_kind(GArray *arguments) {
  if (lts_arguments_get_flag(arguments, "relocatable", FALSE))
    return LTS_OUTPUT_RELOCATABLE;
  if (lts_arguments_get_flag(arguments, "shared", FALSE))
    return LTS_OUTPUT_SHARED;
  return lts_arguments_get_flag(arguments, "pie", FALSE) ? LTS_OUTPUT_PIE : LTS_OUTPUT_EXECUTABLE;
}

static LtsWarningPolicy find_warning_policy(GArray *arguments) {
  if (lts_arguments_get_flag(arguments, "silent", FALSE))
    return LTS_WARNINGS_HIDDEN;
  return lts_arguments_get_flag(arguments, "fatal", FALSE) ? LTS_WARNINGS_FATAL
                                                           : LTS_WARNINGS_SHOWN;
}

/* To lld, an empty value is no value. */
static char *copy_last(GArray *arguments, const char *name, GStringChunk *texts) {
  const char *value = lts_arguments_get_last(arguments, name);
  return value && *value ? g_string_chunk_insert(texts, value) : NULL;
}

static LtsBackendOptions read_backend_options(GArray *arguments, GStringChunk *texts) {
  g_autoptr(GStrvBuilder) plugins = g_strv_builder_new();
  for (const LtsArgument *argument = lts_arguments_begin(arguments); argument->word; argument++)
    if (g_str_equal(argument->name, "pass-plugin"))
      g_strv_builder_add(plugins, argument->value);
  const char *level = lts_arguments_get_last(arguments, "codegen-level");
  const char *partitions = lts_arguments_get_last(arguments, "full-partitions");
  /* lld warns that `labels` is out of date, and does nothing about it. */
  const char *sections = lts_arguments_get_last(arguments, "block-sections");
  gboolean has_sections = g_strcmp0(sections, "labels") != 0;
  return (LtsBackendOptions){
      .codegen_level = level ? g_ascii_digit_value(*level) : -1,
      .n_full_partitions = partitions ? (guint)g_ascii_strtoull(partitions, NULL, 10) : 1,
      .passes = copy_last(arguments, "passes", texts),
      .alias_analyses = copy_last(arguments, "alias-analyses", texts),
      .sample_profile = copy_last(arguments, "sample-profile", texts),
      .cs_profile = copy_last(arguments, "cs-profile", texts),
      .cs_profile_generate = lts_arguments_get_flag(arguments, "cs-generate", FALSE),
      .pgo_warn_mismatch = lts_arguments_get_flag(arguments, "warn-mismatch", TRUE),
      .dwo_directory = copy_last(arguments, "dwo-directory", texts),
      .block_sections = has_sections ? copy_last(arguments, "block-sections", texts) : NULL,
      .block_address_map = lts_arguments_get_flag(arguments, "address-map", FALSE),
      .unique_block_section_names = lts_arguments_get_flag(arguments, "unique-names", FALSE),
      .pass_plugins = g_strv_builder_end(plugins),
      .whole_program_visibility = lts_arguments_get_flag(arguments, "whole-program", FALSE),
  };
}

LtsLinkLine *lts_link_line_parse(const char *const *words, GError **error) {
  g_autoptr(GArray) arguments = lts_arguments_split(words, error);
  if (!arguments)
    return NULL;
  g_autoptr(LtsLinkLine) line = g_new(LtsLinkLine, 1);
  GStringChunk *texts = g_string_chunk_new(256);
  *line = (LtsLinkLine){g_strdup(lts_arguments_get_output(arguments)),
                        find_output_kind(arguments),
                        lts_settings_new(),
                        read_backend_options(arguments, texts),
                        find_warning_policy(arguments),
                        .texts = texts};
  /* lld itself writes the .dwo of a full-LTO part. */
  line->has_reports =
      lts_arguments_get_last(arguments, "object-path") || line->backend.dwo_directory;
  for (const LtsArgument *argument = lts_arguments_begin(arguments); argument->word; argument++) {
    if (argument->role == LTS_ARGUMENT_REFUSED) {
      g_autofree char *text = lts_argument_dup_text(argument);
      lts_fail(error, LTS_ERROR_UNSUPPORTED,
               _("the link option “%s” changes what lld builds, and ltoscope does not follow "
                 "it; take it out of the link and record again"),
               text);
      return NULL;
    }
    line->has_reports |= argument->role == LTS_ARGUMENT_REPORT;
  }
  line->backend.llvm_options = read_llvm_options(arguments, line->settings, error);
  return line->backend.llvm_options ? g_steal_pointer(&line) : NULL;
}

static gboolean differs(const LtsSettings *own, const LtsSettings *settings, LtsKnob knob) {
  return settings && (own->is_set[knob] != settings->is_set[knob] ||
                      own->values[knob] != settings->values[knob]);
}

GStrv lts_link_line_rewrite(const char *const *words, const LtsSettings *settings, LtsKeep keep) {
  g_autoptr(GArray) arguments = lts_arguments_split(words, NULL);
  g_autoptr(LtsSettings) own = lts_settings_new();
  g_strfreev(read_llvm_options(arguments, own, NULL));
  g_autoptr(GStrvBuilder) kept = g_strv_builder_new();
  for (const LtsArgument *argument = lts_arguments_begin(arguments); argument->word; argument++) {
    LtsKnob knob;
    const char *value;
    LtsKeep needed = argument->role == LTS_ARGUMENT_REPORT      ? LTS_KEEP_REPORTS
                     : argument->role == LTS_ARGUMENT_NO_EFFECT ? LTS_KEEP_ALL
                                                                : LTS_KEEP_ESSENTIALS;
    if (keep >= needed &&
        !(lts_link_line_find_knob(argument, &knob, &value) && differs(own, settings, knob)))
      g_strv_builder_add_many(kept, argument->word, argument->next_word, NULL);
  }
  for (LtsKnob knob = 0; knob < LTS_N_KNOBS; knob++) {
    g_autofree char *flag = differs(own, settings, knob) && settings->is_set[knob]
                                ? lts_knob_dup_linker_flag(knob, settings->values[knob])
                                : NULL;
    g_strv_builder_add_many(kept, flag, NULL);
  }
  return g_strv_builder_end(kept);
}

void lts_link_line_free(LtsLinkLine *line) {
  g_free(line->output);
  lts_settings_free(line->settings);
  g_strfreev(line->backend.llvm_options);
  g_string_chunk_free(line->texts);
  g_strfreev(line->backend.pass_plugins);
  g_free(line);
}
