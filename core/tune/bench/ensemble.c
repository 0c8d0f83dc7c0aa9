/* All programs lie in one scratch folder, which comes first in LD_LIBRARY_PATH. Two things would
 * make the loader pass over it: an RPATH, and a needed library that is named by its path. Both are
 * mended in the copies, by a change to their dynamic sections alone. */
#include "core/tune/bench/ensemble.h"

#include "core/base/files.h"
#include "core/base/i18n.h"
#include "core/base/output.h"
#include "core/base/paths.h"
#include "core/base/shell.h"
#include "core/capture/command/build-system.h"
#include "core/engine/project.h"
#include "core/formats/elf.h"
#include "core/tune/bench/counter.h"

#include <glib/gstdio.h>

/* With its quotes, if it has any, and not a shell's ${VARIABLE}. */
#define PLACEHOLDER "(?<!\\$)(['\"]?)\\{([^{}\\n]*)\\}\\1"

struct LtsEnsemble {
  GPtrArray *targets;
  LtsCache *cache;
  LtsScratch *scratch;
  char *libraries; /* A folder of symbolic links. */
  LtsBenchSpec spec;
  guint lead; /* The target that `{}` stands for in `spec`. */
  gboolean has_unknown;
};

static const LtsTarget *get_target(const LtsEnsemble *ensemble, guint position) {
  return ensemble->targets->pdata[position];
}

static char *dup_place(const LtsEnsemble *ensemble, guint position) {
  g_autofree char *output = lts_recipe_dup_output(get_target(ensemble, position)->recipe);
  return g_strconcat(lts_scratch_get_path(ensemble->scratch), output, NULL);
}

static gboolean is_library(const LtsTarget *target) {
  g_autoptr(LtsLinkLine) line =
      lts_link_line_parse((const char *const *)target->recipe->arguments, NULL);
  return line && line->output_kind == LTS_OUTPUT_SHARED;
}

/* The one target that the name fits best, or LTS_NONE. */
static guint find_target(const LtsEnsemble *ensemble, const char *name) {
  guint found = LTS_NONE;
  LtsTargetMatch best = LTS_MATCH_NONE;
  for (guint i = 0; i < ensemble->targets->len; i++) {
    const LtsTarget *target = get_target(ensemble, i);
    LtsTargetMatch quality =
        *name
            ? lts_build_system_match_target(target->recipe, target->recipe->command_directory, name)
        : is_library(target) ? LTS_MATCH_NONE
                             : LTS_MATCH_NAME;
    if (quality >= best && quality != LTS_MATCH_NONE)
      found = quality > best ? i : LTS_NONE;
    best = MAX(best, quality);
  }
  return found;
}

static gboolean fill_in(const GMatchInfo *match, GString *command, gpointer data) {
  LtsEnsemble *ensemble = data;
  g_autofree char *whole = g_match_info_fetch(match, 0);
  g_autofree char *name = g_match_info_fetch(match, 2);
  guint position = find_target(ensemble, name);
  ensemble->has_unknown |= position == LTS_NONE && !*name;
  if (position == LTS_NONE) {
    g_string_append(command, whole);
    return FALSE;
  }
  ensemble->lead = ensemble->lead == LTS_NONE ? position : ensemble->lead;
  g_autofree char *place = dup_place(ensemble, position);
  g_autofree char *word = lts_shell_join((const char *[]){place, NULL});
  g_string_append(command, position == ensemble->lead ? "{}" : word);
  return FALSE;
}

static gboolean fail_to_name(const LtsEnsemble *ensemble, const char *command, GError **error) {
  g_autoptr(GString) names = g_string_new(NULL);
  for (guint i = 0; i < ensemble->targets->len; i++)
    g_string_append_printf(names, "\n  {%s}", get_target(ensemble, i)->name);
  return lts_fail(error, LTS_ERROR_USAGE,
                  _("the project has several programs, so the benchmark “%s” has to name those "
                    "that it runs, as one of:%s"),
                  command, names->str);
}

LtsEnsemble *lts_ensemble_new(const LtsBenchSpec *spec, GPtrArray *targets, LtsCache *cache,
                              GError **error) {
  LtsScratch *scratch = lts_scratch_new(cache, error);
  if (!scratch)
    return NULL;
  g_autoptr(LtsEnsemble) ensemble = g_new(LtsEnsemble, 1);
  *ensemble =
      (LtsEnsemble){targets, cache,
                    scratch, g_build_filename(lts_scratch_get_path(scratch), ".libraries", NULL),
                    *spec,   LTS_NONE};
  g_autoptr(GRegex) placeholder = g_regex_new(PLACEHOLDER, G_REGEX_RAW, 0, NULL);
  g_autofree char *command =
      g_regex_replace_eval(placeholder, spec->command, -1, 0, 0, fill_in, ensemble, NULL);
  g_autofree char *folder = g_shell_quote(ensemble->libraries);
  ensemble->spec.command = g_strdup_printf(
      "export LD_LIBRARY_PATH=%s${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}; %s", folder, command);
  if (strpbrk(ensemble->libraries, ":;"))
    lts_fail(error, LTS_ERROR_UNSUPPORTED,
             _("the loader cannot search %s; set XDG_CACHE_HOME to a path without “:” and “;”"),
             ensemble->libraries);
  else if ((ensemble->lead != LTS_NONE && !ensemble->has_unknown) ||
           fail_to_name(ensemble, spec->command, error))
    return g_steal_pointer(&ensemble);
  return NULL;
}

void lts_ensemble_free(LtsEnsemble *ensemble) {
  lts_scratch_free(ensemble->scratch);
  g_free(ensemble->libraries);
  g_free((char *)ensemble->spec.command);
  g_free(ensemble);
}

LtsBench *lts_ensemble_new_bench(const LtsEnsemble *ensemble, GError **error) {
  LtsBench *bench = lts_bench_new(&ensemble->spec, get_target(ensemble, ensemble->lead)->recipe,
                                  ensemble->cache, error);
  if (bench)
    lts_bench_count_everything(bench);
  return bench;
}

static void add_library(const LtsEnsemble *ensemble, const char *name, guint position) {
  g_autofree char *link = g_build_filename(ensemble->libraries, name, NULL);
  g_autofree char *place = dup_place(ensemble, position);
  g_unlink(link);
  G_GNUC_UNUSED int status = symlink(place, link);
}

/* A copy has left the libraries behind that it finds by $ORIGIN. The project's own replace them. */
static void add_neighbours(const LtsEnsemble *ensemble, const LtsRecipe *recipe,
                           const char *search) {
  g_autofree char *output = lts_recipe_dup_output(recipe);
  g_autofree char *origin = g_path_get_dirname(output);
  g_auto(GStrv) entries = g_strsplit(search, ":", -1);
  for (GStrv entry = entries; *entry; entry++) {
    g_autoptr(GString) folder = g_string_new(*entry);
    guint n_origins = g_string_replace(folder, "${ORIGIN}", origin, 0);
    n_origins += g_string_replace(folder, "$ORIGIN", origin, 0);
    g_auto(GStrv) names = n_origins ? lts_folder_list(folder->str, NULL) : NULL;
    for (GStrv name = names; name && *name; name++) {
      g_autofree char *path = g_build_filename(folder->str, *name, NULL);
      g_autofree char *link = g_build_filename(ensemble->libraries, *name, NULL);
      G_GNUC_UNUSED int status = strstr(*name, ".so") ? symlink(path, link) : 0;
    }
  }
}

/* The target that a needed library's path leads to, or LTS_NONE. */
static guint find_needed(const LtsEnsemble *ensemble, const LtsRecipe *recipe, const char *needed) {
  g_autofree char *path = lts_path_resolve(recipe->directory, needed);
  for (guint i = 0; i < ensemble->targets->len; i++) {
    g_autofree char *output = lts_recipe_dup_output(get_target(ensemble, i)->recipe);
    if (lts_file_is_same(path, output))
      return i;
  }
  return LTS_NONE;
}

static void mend(const LtsEnsemble *ensemble, guint position, guint8 *data, gsize size) {
  LtsElf elf;
  Elf64_Shdr dynamic;
  if (!lts_elf_open(&elf, data, size) || !lts_elf_find_section(&elf, ".dynamic", &dynamic) ||
      dynamic.sh_link >= elf.n_sections)
    return;
  const LtsRecipe *recipe = get_target(ensemble, position)->recipe;
  Elf64_Shdr texts = lts_elf_get_section(&elf, dynamic.sh_link);
  Elf64_Dyn entry;
  for (gsize i = 0; i < dynamic.sh_size / sizeof entry; i++) {
    guint8 *place = data + dynamic.sh_offset + i * sizeof entry;
    memcpy(&entry, place, sizeof entry);
    const char *text = lts_elf_get_string(&elf, &texts, entry.d_un.d_val);
    const char *slash = strrchr(text, '/');
    guint needed =
        entry.d_tag == DT_NEEDED && slash ? find_needed(ensemble, recipe, text) : LTS_NONE;
    if (needed != LTS_NONE) {
      add_library(ensemble, slash + 1, needed);
      entry.d_un.d_val += (guint64)(slash + 1 - text);
    } else if (entry.d_tag == DT_SONAME && !slash) {
      add_library(ensemble, text, position);
    } else if (entry.d_tag == DT_RPATH || entry.d_tag == DT_RUNPATH) {
      add_neighbours(ensemble, recipe, text);
      entry.d_tag = DT_RUNPATH;
    }
    memcpy(place, &entry, sizeof entry);
  }
}

gboolean lts_ensemble_install(LtsEnsemble *ensemble, LtsHash *program, GError **error) {
  g_autoptr(GArray) programs = lts_programs_load(ensemble->cache, *program);
  g_mkdir_with_parents(ensemble->libraries, 0700);
  for (guint i = 0; i < ensemble->targets->len; i++) {
    LtsHash content = programs->len == ensemble->targets->len ? g_array_index(programs, LtsHash, i)
                                                              : (LtsHash){0};
    if (ensemble->spec.score == LTS_SCORE_INSTRUCTIONS &&
        lts_cache_has_file(ensemble->cache, content) &&
        !lts_callgrind_prepare(ensemble->cache, content, &content, NULL, error))
      return FALSE;
    g_autoptr(GBytes) linked = lts_cache_load_file(ensemble->cache, content);
    if (!linked)
      return lts_fail_uncached(error, get_target(ensemble, i)->name);
    gsize size = g_bytes_get_size(linked);
    guint8 *data = g_memdup2(g_bytes_get_data(linked, NULL), size);
    mend(ensemble, i, data, size);
    g_autoptr(GBytes) copy = g_bytes_new_take(data, size);
    g_autofree char *place = dup_place(ensemble, i);
    g_autofree char *folder = g_path_get_dirname(place);
    g_mkdir_with_parents(folder, 0700);
    g_unlink(place);
    if (is_library(get_target(ensemble, i)))
      add_library(ensemble, strrchr(place, '/') + 1, i);
    if (!lts_output_save(place, copy, 0700, NULL, error) ||
        (i == ensemble->lead && !lts_cache_save_file(ensemble->cache, copy, program, error)))
      return FALSE;
  }
  return TRUE;
}
