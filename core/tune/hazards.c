/* gc-sections keeps what relocations lead to. A program can also walk a section from __start_NAME
 * to __stop_NAME, and lld does not count that as a use of what lies between. A benchmark rarely
 * misses a lost entry, so such sections are held against the same link without gc-sections. */
#include "core/tune/trial.h"

#include "core/base/i18n.h"
#include "core/engine/project.h"
#include "core/formats/elf.h"

#define C_NAME "^[A-Za-z_]\\w*$"
/* What compilers and lld make by themselves. */
#define USUAL_NAME                                                                            \
  "^\\.(l?(text|data|rodata|bss)|t(data|bss)|eh_frame|gcc_except_table|sframe|got|i?plt|rel|" \
  "dyn|gnu|hash|tm_clone_table|note)"

/* A script can mark where a table begins and ends in ways that the program does not show. */
static gboolean has_layout_script(const LtsRecipe *recipe) {
  g_autoptr(GArray) arguments = lts_arguments_split((const char *const *)recipe->arguments, NULL);
  for (guint i = 0; arguments && i < arguments->len; i++) {
    const LtsArgument *argument = &g_array_index(arguments, LtsArgument, i);
    if (argument->role == LTS_ARGUMENT_SCRIPT && !g_str_equal(argument->name, "version-script"))
      return TRUE;
  }
  return FALSE;
}

/* The sections that have a __start_ or __stop_ symbol; NULL for a stripped program. */
static GHashTable *list_bounded(const LtsElf *elf) {
  Elf64_Shdr symbols;
  if (!lts_elf_find_section(elf, ".symtab", &symbols) || symbols.sh_link >= elf->n_sections)
    return NULL;
  Elf64_Shdr texts = lts_elf_get_section(elf, symbols.sh_link);
  GHashTable *names = g_hash_table_new(g_str_hash, g_str_equal);
  Elf64_Sym symbol;
  for (gsize i = 0; i < symbols.sh_size / sizeof symbol; i++) {
    memcpy(&symbol, elf->data + symbols.sh_offset + i * sizeof symbol, sizeof symbol);
    const char *name = lts_elf_get_string(elf, &texts, symbol.st_name);
    if (g_str_has_prefix(name, "__start_") || g_str_has_prefix(name, "__stop_"))
      g_hash_table_add(names, strchr(name + 2, '_') + 1);
  }
  return names;
}

static guint64 measure_section(const LtsElf *elf, const char *name) {
  guint64 bytes = 0;
  for (guint i = 0; i < elf->n_sections; i++) {
    Elf64_Shdr section = lts_elf_get_section(elf, i);
    if (g_str_equal(lts_elf_get_string(elf, &elf->names, section.sh_name), name))
      bytes += section.sh_size;
  }
  return bytes;
}

/* The first section of `whole` that the program may walk, and that is smaller in `collected`.
 * Without `collected`, the first that it may walk. */
static const char *find_walked_section(const LtsRecipe *recipe, GBytes *whole, GBytes *collected) {
  LtsElf before = {0};
  LtsElf after = {0};
  lts_elf_open(&before, g_bytes_get_data(whole, NULL), g_bytes_get_size(whole));
  if (collected)
    lts_elf_open(&after, g_bytes_get_data(collected, NULL), g_bytes_get_size(collected));
  g_autoptr(GHashTable) bounded = list_bounded(&before);
  gboolean has_script = has_layout_script(recipe);
  for (guint i = 0; i < before.n_sections; i++) {
    Elf64_Shdr section = lts_elf_get_section(&before, i);
    const char *name = lts_elf_get_string(&before, &before.names, section.sh_name);
    gboolean is_walked = has_script ? !g_regex_match_simple(USUAL_NAME, name, G_REGEX_RAW, 0)
                         : bounded  ? g_hash_table_contains(bounded, name)
                                    : g_regex_match_simple(C_NAME, name, G_REGEX_RAW, 0);
    if (is_walked && (section.sh_flags & SHF_ALLOC) &&
        measure_section(&after, name) < measure_section(&before, name))
      return name;
  }
  return NULL;
}

static const LtsRecipe *get_recipe(const LtsTrials *trials, guint target) {
  return ((const LtsTarget *)trials->targets->pdata[target])->recipe;
}

static GBytes *load_program(const LtsTrials *trials, LtsHash program, guint target) {
  g_autoptr(GArray) programs = lts_programs_load(trials->cache, program);
  return target < programs->len
             ? lts_cache_load_file(trials->cache, g_array_index(programs, LtsHash, target))
             : NULL;
}

static gboolean check_collection(LtsTrials *trials, guint target, LtsBuild build, LtsHash program,
                                 const LtsHash *known, char **failure, GError **error) {
  g_autoptr(GBytes) other = known ? load_program(trials, *known, target) : NULL;
  if (other && !find_walked_section(get_recipe(trials, target), other, NULL))
    return TRUE;
  g_autoptr(LtsSettings) settings = lts_settings_copy(build.settings);
  lts_settings_set(settings, LTS_KNOB_GC_SECTIONS, FALSE);
  build.settings = settings;
  build.fresh = FALSE;
  build.repeat_of = 0;
  g_autoptr(LtsRunInfo) run = NULL;
  if (!lts_trials_build(trials, &build, &run, failure, error) || !run)
    return *failure != NULL;
  g_autoptr(GBytes) whole = load_program(trials, run->program, target);
  g_autoptr(GBytes) collected = load_program(trials, program, target);
  if (!whole || !collected)
    return lts_fail_uncached(error, trials->line->output);
  const char *section = find_walked_section(get_recipe(trials, target), whole, collected);
  if (section)
    *failure = g_strdup_printf(
        has_layout_script(get_recipe(trials, target))
            ? _("gc-sections drops entries of the section “%s”, which the program may walk; "
                "KEEP in the linker script keeps them")
            : _("gc-sections drops entries of the section “%s”, which the program may walk from "
                "its __start_ symbol; -Wl,-z,nostart-stop-gc in your link keeps them"),
        section);
  return TRUE;
}

static gboolean adds(const LtsLinkLine *line, const LtsBuild *build, LtsKnob knob, double value) {
  return lts_settings_get(build->settings, knob) == value &&
         lts_settings_get(line->settings, knob) != value;
}

static gboolean check_link(LtsTrials *trials, guint target, const LtsBuild *build, LtsHash program,
                           const LtsHash *known, char **failure, GError **error) {
  g_autoptr(LtsLinkLine) line =
      lts_link_line_parse((const char *const *)get_recipe(trials, target)->arguments, error);
  if (!line)
    return FALSE;
  gboolean collects = adds(line, build, LTS_KNOB_GC_SECTIONS, TRUE);
  if (collects && line->output_kind == LTS_OUTPUT_RELOCATABLE)
    *failure = g_strdup(_("with -r, gc-sections drops code that a later link needs"));
  else if (collects && !trials->bench && has_layout_script(get_recipe(trials, target)))
    *failure = g_strdup(_("under a linker script, only a benchmark can show that gc-sections drops "
                          "nothing that the program needs"));
  else if (!trials->bench && adds(line, build, LTS_KNOB_ICF, LTS_ICF_ALL))
    *failure = g_strdup(_("icf=all can give two functions one address, and only a benchmark can "
                          "show that the program does not mind"));
  else if (collects)
    return check_collection(trials, target, *build, program, known, failure, error);
  return TRUE;
}

gboolean lts_trials_check_hazards(LtsTrials *trials, const LtsBuild *build, LtsHash program,
                                  const LtsHash *known, char **failure, GError **error) {
  for (guint target = 0; target < trials->targets->len && !*failure; target++)
    if (!check_link(trials, target, build, program, known, failure, error))
      return FALSE;
  return TRUE;
}
