#include "core/settings/settings.h"

#include "core/base/error.h"
#include "core/base/i18n.h"
#include "core/base/nearest.h"
#include "core/base/shell.h"
#include "core/settings/call-rules.h"
#include "core/settings/link-options.h"

#include <string.h>

#define SHORT_NAME 8

static const char *const mode_names[] = {"thin", "full", "partitioned", "none", NULL};
static const char *const override_names[] = {"force-import", "forbid-import", "force-inline",
                                             "forbid-inline", NULL};

static void clear_override(gpointer data) {
  LtsOverride *override = data;
  g_free(override->function);
  g_free(override->module);
}

LtsSettings *lts_settings_new(void) {
  LtsSettings *settings = g_new0(LtsSettings, 1);
  settings->overrides = g_array_new(FALSE, FALSE, sizeof(LtsOverride));
  g_array_set_clear_func(settings->overrides, clear_override);
  return settings;
}

LtsSettings *lts_settings_copy(const LtsSettings *settings) {
  LtsSettings *copy = lts_settings_new();
  GArray *overrides = copy->overrides;
  *copy = *settings;
  copy->overrides = overrides;
  copy->options = g_strdupv(settings->options);
  copy->calls = g_strdupv(settings->calls);
  for (guint i = 0; i < settings->overrides->len; i++) {
    const LtsOverride *old = &g_array_index(settings->overrides, LtsOverride, i);
    LtsOverride override = {old->kind, g_strdup(old->function), g_strdup(old->module)};
    g_array_append_val(overrides, override);
  }
  return copy;
}

void lts_settings_free(LtsSettings *settings) {
  if (!settings)
    return;
  g_array_unref(settings->overrides);
  g_strfreev(settings->options);
  g_strfreev(settings->calls);
  g_free(settings);
}

double lts_settings_get(const LtsSettings *settings, LtsKnob knob) {
  return settings->is_set[knob] ? settings->values[knob] : lts_knob_get_info(knob)->usual;
}

void lts_settings_set(LtsSettings *settings, LtsKnob knob, double value) {
  settings->is_set[knob] = TRUE;
  settings->values[knob] = value;
}

void lts_settings_unset(LtsSettings *settings, LtsKnob knob) {
  settings->is_set[knob] = FALSE;
  settings->values[knob] = 0;
}

static gboolean is_about_imports(LtsOverrideKind kind) {
  return kind == LTS_OVERRIDE_FORCE_IMPORT || kind == LTS_OVERRIDE_FORBID_IMPORT;
}

/* A later what-if replaces an earlier one about the same decision. */
static gboolean assign_override(LtsSettings *settings, LtsOverrideKind kind, const char *target,
                                GError **error) {
  if (!target || *target == '\0' || *target == '@' || g_str_has_suffix(target, "@"))
    return lts_fail(error, LTS_ERROR_USAGE, _("write %s=FUNCTION or %s=FUNCTION@MODULE"),
                    override_names[kind], override_names[kind]);
  const char *at = strchrnul(target, '@');
  LtsOverride override = {kind, g_strndup(target, (gsize)(at - target)),
                          *at ? g_strdup(at + 1) : NULL};
  for (guint i = settings->overrides->len; i-- > 0;) {
    const LtsOverride *old = &g_array_index(settings->overrides, LtsOverride, i);
    if (is_about_imports(old->kind) == is_about_imports(kind) &&
        g_str_equal(old->function, override.function) &&
        g_strcmp0(old->module, override.module) == 0)
      g_array_remove_index(settings->overrides, i);
  }
  g_array_append_val(settings->overrides, override);
  return TRUE;
}

static gboolean assign_knob(LtsSettings *settings, LtsKnob knob, const char *text, GError **error) {
  const LtsKnobInfo *info = lts_knob_get_info(knob);
  if (!text && info->type == LTS_KNOB_TYPE_SWITCH)
    text = "true";
  if (!text || *text == '\0') {
    g_autofree char *usual = lts_knob_format_value(knob, info->usual);
    return lts_fail(error, LTS_ERROR_USAGE, _("%s needs a value, as in %s=%s or %s=unset"),
                    info->name, info->name, usual, info->name);
  }
  double value = 0;
  if (g_ascii_strcasecmp(text, "unset") == 0)
    lts_settings_unset(settings, knob);
  else if (lts_knob_parse_value(knob, text, &value, error))
    lts_settings_set(settings, knob, value);
  else
    return FALSE;
  return TRUE;
}

static const char *find_nearest_name(const char *name) {
  const char *names[LTS_N_KNOBS + G_N_ELEMENTS(override_names)];
  for (LtsKnob knob = 0; knob < LTS_N_KNOBS; knob++)
    names[knob] = lts_knob_get_info(knob)->name;
  memcpy((void *)(names + LTS_N_KNOBS), (const void *)override_names, sizeof override_names);
  return lts_nearest_word(name, names);
}

static gboolean fail_unknown(const char *name, GError **error) {
  if (g_str_equal(name, "mode"))
    return lts_fail(error, LTS_ERROR_USAGE, _("the mode is not a knob; choose it with --mode"));
  return lts_fail(error, LTS_ERROR_USAGE,
                  _("there is no knob “%s”, nor such an option of lld or LLVM; did you mean “%s”?"),
                  name, find_nearest_name(name));
}

/* People paste link flags, so `-mllvm=-inline-threshold=5` is `inline-threshold=5`. */
static const char *skip_flag_syntax(const char *text) {
  static const char *const wrappers[] = {"-", " ", "=", "mllvm", "plugin-opt"};
  for (gsize i = 0; i < G_N_ELEMENTS(wrappers);)
    if (g_str_has_prefix(text, wrappers[i])) {
      text += strlen(wrappers[i]);
      i = 0;
    } else {
      i++;
    }
  return text;
}

/* Sets `unknown` to the name, and changes nothing, if that is no knob's and no what-if's. */
static gboolean assign_known(LtsSettings *settings, const char *assignment, char **unknown,
                             GError **error) {
  g_autofree char *name = g_strdup(skip_flag_syntax(assignment));
  char *value = strchr(name, '=');
  if (value) {
    *value++ = '\0';
    g_strstrip(value);
  }
  g_strdelimit(g_strstrip(name), "_", '-');

  LtsKnob knob = 0;
  if (lts_knob_find(name, &knob))
    return assign_knob(settings, knob, value, error);
  for (LtsOverrideKind kind = 0; override_names[kind]; kind++)
    if (g_str_equal(name, override_names[kind]))
      return assign_override(settings, kind, value, error);
  if (!value && g_str_equal(name, "no-gc-sections"))
    return assign_knob(settings, LTS_KNOB_GC_SECTIONS, "false", error);
  const char *level = g_str_has_prefix(name, "lto-") ? name + strlen("lto-") : name;
  if (level[0] == 'O' && strlen(level) == (value ? 1 : 2))
    return assign_knob(settings, LTS_KNOB_LTO_O, value ? value : level, error);
  *unknown = g_steal_pointer(&name);
  return TRUE;
}

static void add_option(LtsSettings *settings, const char *word) {
  guint count = settings->options ? g_strv_length(settings->options) : 0;
  settings->options = g_renew(char *, settings->options, count + 2);
  settings->options[count] = g_strdup(word);
  settings->options[count + 1] = NULL;
}

void lts_settings_drop_option(LtsSettings *settings, guint position) {
  g_auto(GStrv) old = g_steal_pointer(&settings->options);
  for (guint i = 0; old && old[i]; i++)
    if (i != position)
      add_option(settings, old[i]);
}

static gboolean assign_option(LtsSettings *settings, const char *word, GError **error) {
  g_autofree char *unknown = NULL;
  /* lld's own -O is about its output, not about LTO. */
  if (!g_str_has_prefix(word, "-O") && !assign_known(settings, word, &unknown, error))
    return FALSE;
  if (!unknown && !g_str_has_prefix(word, "-O"))
    return TRUE;
  /* No option of theirs is that close to a knob with a long name. */
  if (unknown && strlen(unknown) > SHORT_NAME &&
      lts_edit_distance(unknown, find_nearest_name(unknown)) == 1)
    return fail_unknown(unknown, error);
  add_option(settings, word);
  return TRUE;
}

gboolean lts_settings_assign(LtsSettings *settings, const char *assignment, GError **error) {
  if (lts_assignment_is_about_calls(assignment))
    return lts_settings_assign_calls(settings, assignment, error);
  g_autofree char *unknown = NULL;
  if (!lts_link_options_are_addressed(assignment)) {
    gboolean is_right = assign_known(settings, assignment, &unknown, error);
    if (!unknown)
      return is_right;
  }
  g_autoptr(GError) mistake = NULL;
  g_auto(GStrv) words = lts_link_options_parse(assignment, &mistake);
  if (mistake) {
    g_propagate_error(error, g_steal_pointer(&mistake));
    return FALSE;
  }
  if (!words)
    return fail_unknown(unknown ? unknown : assignment, error);
  for (GStrv word = words; *word; word++)
    if (!assign_option(settings, *word, error))
      return FALSE;
  return TRUE;
}

char *lts_override_format(const LtsOverride *override) {
  return g_strconcat(override_names[override->kind], "=", override->function,
                     override->module ? "@" : NULL, override->module, NULL);
}

char *lts_settings_format(const LtsSettings *settings) {
  g_autoptr(GPtrArray) words = g_ptr_array_new_with_free_func(g_free);
  for (LtsKnob knob = 0; knob < LTS_N_KNOBS; knob++)
    if (settings->is_set[knob])
      g_ptr_array_add(words, lts_knob_dup_assignment(knob, settings->values[knob]));
  for (GStrv option = settings->options; option && *option; option++)
    g_ptr_array_add(words, lts_link_option_format(*option));
  for (guint i = 0; i < settings->overrides->len; i++)
    g_ptr_array_add(words,
                    lts_override_format(&g_array_index(settings->overrides, LtsOverride, i)));
  if (settings->calls && settings->wants_sites)
    g_ptr_array_add(words, g_strdup(LTS_SINGLE_CALLS "none"));
  for (GStrv rule = settings->calls; rule && *rule; rule++)
    g_ptr_array_add(words, g_strdup(*rule));
  g_ptr_array_add(words, NULL);
  return lts_shell_join((const char *const *)words->pdata);
}

char *lts_settings_describe(const LtsSettings *settings) {
  guint count = lts_settings_count_calls(settings);
  if (count == 0)
    return lts_settings_format(settings);
  LtsSettings rest = *settings;
  rest.calls = NULL;
  g_autofree char *knobs = lts_settings_format(&rest);
  return g_strchug(g_strdup_printf(lts_plural("%s + %u single call", "%s + %u single calls", count),
                                   knobs, count));
}

LtsSettings *lts_settings_parse(const char *text, LtsMode mode, GError **error) {
  g_autoptr(LtsSettings) settings = lts_settings_new();
  settings->mode = mode;
  g_auto(GStrv) words = NULL;
  if (text[strspn(text, " \t\n")] != '\0' && !g_shell_parse_argv(text, NULL, &words, error))
    return NULL;
  for (GStrv word = words; word && *word; word++)
    if (!lts_settings_assign(settings, *word, error))
      return NULL;
  return g_steal_pointer(&settings);
}

const char *lts_override_kind_get_name(LtsOverrideKind kind) {
  return override_names[kind];
}

const char *lts_mode_get_name(LtsMode mode) {
  g_assert(mode < LTS_N_MODES);
  return mode_names[mode];
}

gboolean lts_mode_parse(const char *name, LtsMode *mode, GError **error) {
  return lts_choose_word(name, mode_names, mode, error);
}

int lts_settings_get_inline_threshold(const LtsSettings *settings) {
  if (!settings->is_set[LTS_KNOB_INLINE_THRESHOLD] &&
      lts_settings_get(settings, LTS_KNOB_LTO_O) > 2)
    return 250;
  return (int)lts_settings_get(settings, LTS_KNOB_INLINE_THRESHOLD);
}

char *lts_settings_dup_value(const LtsSettings *settings, LtsKnob knob) {
  return lts_knob_format_value(knob, knob == LTS_KNOB_INLINE_THRESHOLD
                                         ? lts_settings_get_inline_threshold(settings)
                                         : lts_settings_get(settings, knob));
}

char *lts_knob_dup_llvm_option(LtsKnob knob, double value) {
  g_autofree char *text = lts_knob_format_value(knob, value);
  return g_strconcat("-", lts_knob_get_info(knob)->name, "=", text, NULL);
}

/* lld passes an option to LLVM in two ways, and they differ on a warm ThinLTO cache. An option
 * after -mllvm is part of every module's cache key; one after -plugin-opt= is not. Import lists are
 * in the key anyway, so import knobs take -plugin-opt= and rebuild only the modules that change.
 * Any other option needs -mllvm, or the cache would hand back the old code.
 *
 * Each flag is a single word, because CMake drops a word that repeats.
 */
char *lts_knob_dup_linker_flag(LtsKnob knob, double value) {
  LtsKnobGroup group = lts_knob_get_info(knob)->group;
  if (group == LTS_KNOB_GROUP_PARTITION)
    return NULL;
  if (knob == LTS_KNOB_GC_SECTIONS)
    return g_strdup(value != 0 ? "--gc-sections" : "--no-gc-sections");
  if (knob == LTS_KNOB_LTO_O)
    return g_strdup_printf("--lto-O%d", (int)value);
  g_autofree char *option = lts_knob_dup_llvm_option(knob, value);
  if (group == LTS_KNOB_GROUP_LINK)
    return g_strconcat("-", option, NULL);
  gboolean shapes_import_lists =
      group == LTS_KNOB_GROUP_IMPORT && knob != LTS_KNOB_DISABLE_THINLTO_FUNCATTRS;
  return g_strconcat(shapes_import_lists ? "-plugin-opt=" : "-mllvm=", option, NULL);
}

gboolean lts_settings_check_reproducible(const LtsSettings *settings, GError **error) {
  static const char *const remedies[] = {
      [LTS_OVERRIDE_FORCE_IMPORT] =
          N_("__attribute__((always_inline)) has a function imported whatever its size"),
      [LTS_OVERRIDE_FORBID_IMPORT] =
          N_("__attribute__((noinline)) keeps a function from being imported"),
      [LTS_OVERRIDE_FORCE_INLINE] = N_("give the function __attribute__((always_inline))"),
      [LTS_OVERRIDE_FORBID_INLINE] = N_("give the function __attribute__((noinline))"),
  };
  if (settings->mode != LTS_MODE_THIN)
    return lts_fail(error, LTS_ERROR_UNSUPPORTED,
                    _("no link flags reproduce the mode “%s”: lld links this bitcode only as "
                      "ThinLTO; choose a thin run"),
                    lts_mode_get_name(settings->mode));
  if (settings->calls)
    return lts_fail(error, LTS_ERROR_UNSUPPORTED,
                    _("lld needs the list of single calls in a file; “ltoscope flags RUN --calls "
                      "FILE” writes it, and prints the flags"));
  if (settings->overrides->len == 0)
    return TRUE;
  const LtsOverride *override = &g_array_index(settings->overrides, LtsOverride, 0);
  g_autofree char *what_if = lts_override_format(override);
  return lts_fail(error, LTS_ERROR_UNSUPPORTED,
                  _("no link flag reproduces the what-if %s; in the source, %s"), what_if,
                  _(remedies[override->kind]));
}
