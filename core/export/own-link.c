/* The stage's library knows only how LLVM opens files. So this linker runs in the stage without it:
 * relative paths lead to the snapshot by themselves, and absolute ones are led there by name. */
#include "core/export/own-link.h"

#include "core/base/files.h"
#include "core/base/i18n.h"
#include "core/base/paths.h"
#include "core/capture/record/linker.h"
#include "core/capture/snapshot/stage.h"
#include "core/export/link-flags.h"

gboolean lts_own_linker_differs(const LtsRecipe *recipe) {
  LtsLinkerKind kind = lts_linker_get_kind(recipe);
  return kind != LTS_LINKER_OURS && kind != LTS_LINKER_UNKNOWN;
}

/* What would write elsewhere, or take old code from a cache. */
static gboolean is_left_out(const LtsArgument *argument) {
  if (g_str_has_prefix(argument->word + strspn(argument->word, "-"), "plugin") &&
      !g_str_has_prefix(argument->word + strspn(argument->word, "-"), "plugin-opt"))
    return FALSE;
  return lts_argument_is_incidental(argument) || g_str_equal(argument->name, "object-path");
}

static void add_argument(GStrvBuilder *words, const LtsArgument *argument, const LtsStage *stage) {
  gboolean is_folder = argument->role == LTS_ARGUMENT_FOLDER;
  gboolean is_written = g_str_equal(argument->name, "dwo-directory");
  const char *path = is_folder || is_written ? argument->value : lts_argument_get_path(argument);
  g_autofree char *place = path && *path == '/' ? lts_stage_dup_place(stage, path) : NULL;
  gboolean is_staged = place && (is_written || g_file_test(place, G_FILE_TEST_EXISTS));
  if (is_staged) {
    const char *last = argument->next_word ? argument->next_word : argument->word;
    g_autofree char *moved = g_strdup_printf("%.*s%s", (int)(path - last), last, place);
    g_strv_builder_add_many(words, argument->next_word ? argument->word : moved,
                            argument->next_word ? moved : NULL, NULL);
  }
  /* This linker may look for more in a folder than lld did. */
  if (!is_staged || is_folder)
    g_strv_builder_add_many(words, argument->word, argument->next_word, NULL);
}

/* GNU ld also reads the libraries that a shared input needs, which lld does not. */
static void add_library_folders(GStrvBuilder *words, const LtsRun *run) {
  for (guint i = 0; i < run->inputs->len; i++) {
    const LtsInput *input = run->inputs->pdata[i];
    g_autofree char *path = lts_path_resolve(run->recipe->directory, input->path);
    g_autofree char *folder = g_path_get_dirname(path);
    if (input->kind == LTS_INPUT_SHARED)
      g_strv_builder_add_many(words, "-rpath-link", folder, NULL);
  }
}

static GStrv dup_command(const LtsRun *run, const LtsLinkFlags *flags, const LtsStage *stage,
                         guint jobs, GError **error) {
  const LtsRecipe *recipe = run->recipe;
  /* The run's options come again among the flags, as this linker spells them. */
  GStrv options = run->info->settings->options;
  guint n_recorded = g_strv_length(recipe->arguments) - (options ? g_strv_length(options) : 0);
  g_autofree const char **recorded = g_new0(const char *, n_recorded + 1);
  memcpy((void *)recorded, (const void *)recipe->arguments, n_recorded * sizeof *recorded);
  g_autoptr(GArray) arguments = lts_arguments_split(recorded, error);
  if (!arguments)
    return NULL;
  g_autoptr(GStrvBuilder) words = g_strv_builder_new();
  g_strv_builder_add(words, recipe->linker);
  if (lts_linker_is_generic(recipe->linker))
    g_strv_builder_add_many(words, "-flavor", "gnu", NULL);
  for (const LtsArgument *argument = lts_arguments_begin(arguments); argument->word; argument++)
    if (!is_left_out(argument))
      add_argument(words, argument, stage);
  add_library_folders(words, run);
  g_strv_builder_addv(words, (const char **)flags->words);
  g_autofree char *threads = jobs ? g_strdup_printf("-plugin-opt=jobs=%u", jobs) : NULL;
  g_strv_builder_add_many(words, "-o", stage->output, threads, NULL);
  return lts_response_file_shorten(g_strv_builder_end(words), lts_scratch_get_path(stage->scratch),
                                   error);
}

/* From each name to the bytes of its functions. A promoted static's digits are left out. */
static GHashTable *list_functions(GBytes *program) {
  GHashTable *sizes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  LtsElf elf;
  Elf64_Shdr symbols;
  if (!program || !lts_elf_open(&elf, g_bytes_get_data(program, NULL), g_bytes_get_size(program)) ||
      !lts_elf_find_section(&elf, ".symtab", &symbols) || symbols.sh_link >= elf.n_sections)
    return sizes;
  Elf64_Shdr texts = lts_elf_get_section(&elf, symbols.sh_link);
  Elf64_Sym symbol;
  for (gsize i = 0; i < symbols.sh_size / sizeof symbol; i++) {
    memcpy(&symbol, elf.data + symbols.sh_offset + i * sizeof symbol, sizeof symbol);
    if (ELF64_ST_TYPE(symbol.st_info) != STT_FUNC || symbol.st_size == 0)
      continue;
    const char *whole = lts_elf_get_string(&elf, &texts, symbol.st_name);
    char *name = g_strndup(whole, strcspn(whole, "."));
    gsize before = GPOINTER_TO_SIZE(g_hash_table_lookup(sizes, name));
    g_hash_table_insert(sizes, name, GSIZE_TO_POINTER(before + symbol.st_size));
  }
  return sizes;
}

static void count_functions(GBytes *ours, GBytes *theirs, LtsOwnLink *result) {
  g_autoptr(GHashTable) in_ours = list_functions(ours);
  g_autoptr(GHashTable) in_theirs = list_functions(theirs);
  result->n_functions = g_hash_table_size(in_theirs);
  GHashTableIter iterator;
  g_hash_table_iter_init(&iterator, in_ours);
  for (gpointer name, size; g_hash_table_iter_next(&iterator, &name, &size);) {
    result->n_functions += !g_hash_table_contains(in_theirs, name);
    result->n_alike += g_hash_table_lookup(in_theirs, name) == size;
  }
}

gboolean lts_own_link_run(const LtsRun *run, const LtsConsent *consent, guint jobs, LtsCache *cache,
                          LtsOwnLink *result, GCancellable *cancellable, GError **error) {
  g_autoptr(LtsLinkFlags) flags =
      lts_consent_require(consent, error)
          ? lts_link_flags_new(run->recipe, run->info->settings, LTS_FOR_CLANG, error)
          : NULL;
  if (!flags)
    return FALSE;
  if (flags->needs_lld)
    return lts_fail(error, LTS_ERROR_UNSUPPORTED, _("GNU ld has no icf"));
  g_autoptr(LtsStage) stage = lts_stage_new(run->recipe, run->inputs, cache, error);
  g_auto(GStrv) command = stage ? dup_command(run, flags, stage, jobs, error) : NULL;
  if (!command)
    return FALSE;
  g_autofree char *folder = g_path_get_dirname(stage->output);
  g_mkdir_with_parents(folder, 0700);
  g_auto(GStrv) environment = g_environ_unsetenv(g_get_environ(), "LLD_REPRODUCE");
  LtsProcessSpec spec = {(const char *const *)command, stage->directory,
                         (const char *const *)environment};
  g_auto(LtsProcessResult) ran = {0};
  g_autoptr(GBytes) theirs = lts_process_run(&spec, &ran, cancellable, error) &&
                                     lts_process_check(&ran, run->recipe->linker, error)
                                 ? lts_file_map(stage->output, error)
                                 : NULL;
  if (!theirs)
    return FALSE;
  LtsElf elf;
  if (!lts_elf_open(&elf, g_bytes_get_data(theirs, NULL), g_bytes_get_size(theirs)))
    return lts_fail(error, LTS_ERROR_UNSUPPORTED, _("%s wrote no ELF file"), run->recipe->linker);
  *result = (LtsOwnLink){.sizes = lts_sizes_measure(&elf)};
  g_autoptr(GBytes) ours = lts_cache_load_file(cache, run->info->program);
  count_functions(ours, theirs, result);
  return lts_cache_save_file(cache, theirs, &result->program, error);
}
