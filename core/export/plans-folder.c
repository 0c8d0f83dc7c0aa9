#include "core/export/export.h"

#include "core/backend/plan/plan.h"
#include "core/base/i18n.h"
#include "core/base/paths.h"
#include "core/base/shell.h"

#include <string.h>

#define MAX_STEM_BYTES 100
#define OBJECTS LTS_PLANS_PARTS "/objects"

typedef struct {
  const LtsRun *run;
  LtsOutputFolder *folder;
  LtsCache *cache;
  GString *ninja;
  GString *objects; /* One a line, in link order. */
  gboolean checks_includes;
} Export;

/* The rank makes the paths sort as lld's names do, which decides the order of importing. What
 * follows it needs no quoting, for Ninja or for a shell. */
static char *dup_stem(const LtsIndex *index, LtsModuleId id) {
  const LtsIndexModule *module = &index->modules[id];
  g_autofree char *source = g_path_get_basename(module->summary.source_file);
  g_strcanon(source, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS ".-", '_');
  int width = g_snprintf(NULL, 0, "%u", index->n_modules);
  return g_strdup_printf("%0*u-%.*s", width, module->module->rank, MAX_STEM_BYTES, source);
}

static char *dup_bitcode_path(LtsModuleId module, gpointer index) {
  g_autofree char *stem = dup_stem(index, module);
  return g_strconcat(LTS_PLANS_PARTS "/bitcode/", stem, ".bc", NULL);
}

static gboolean write_text(const Export *export, const char *name, const GString *text,
                           GError **error) {
  return lts_output_folder_add(export->folder, name, text->str, text->len, error);
}

static gboolean write_module(Export *export, const LtsPlan *plan, GError **error) {
  LtsIndex *index = plan->link->index;
  const LtsModule *module = index->modules[plan->module].module;
  g_autoptr(GBytes) bitcode = lts_module_load_bitcode(module, export->cache, error);
  if (!bitcode)
    return FALSE;
  g_autofree char *path = dup_bitcode_path(plan->module, index);
  g_autofree char *stem = dup_stem(index, plan->module);
  g_string_append_printf(export->objects, OBJECTS "/%s.o\n", stem);
  g_string_append_printf(export->ninja, "build " OBJECTS "/%s.o: backend %s | %s.thinlto.bc", stem,
                         path, path);
  g_autoptr(GString) imports = g_string_new(NULL);
  for (guint32 i = 0; i < plan->n_sources; i++) {
    g_autofree char *source = dup_bitcode_path(plan->sources[i].module, index);
    g_string_append_printf(imports, "%s\n", source);
    g_string_append_printf(export->ninja, " $\n    %s", source);
  }
  g_string_append(export->ninja,
                  export->checks_includes ? " || " LTS_PLANS_PARTS "/checked\n" : "\n");
  g_autoptr(GBytes) file = lts_plan_write(plan, dup_bitcode_path, index);
  g_autofree char *plan_path = g_strconcat(path, ".thinlto.bc", NULL);
  g_autofree char *imports_path = g_strconcat(path, ".imports", NULL);
  return lts_output_folder_add(export->folder, path, g_bytes_get_data(bitcode, NULL),
                               module->bitcode.size, error) &&
         lts_output_folder_add(export->folder, plan_path, g_bytes_get_data(file, NULL),
                               g_bytes_get_size(file), error) &&
         write_text(export, imports_path, imports, error);
}

static void add_variable(GString *ninja, const char *name, const char *value) {
  g_autoptr(GString) escaped = g_string_new(value);
  g_string_replace(escaped, "$", "$$", 0);
  g_string_append_printf(ninja, "%s = %s\n", name, escaped->str);
}

static void add_rules(GString *ninja, const char *launcher, const char *flags) {
  g_autofree char *clang = lts_paths_dup_llvm_tool("clang");
  g_autofree char *lld = lts_paths_dup_llvm_tool("ld.lld");
  add_variable(ninja, "launcher", launcher);
  add_variable(ninja, "clang", clang);
  add_variable(ninja, "lld", lld);
  add_variable(ninja, "flags", flags);
  g_string_append(ninja, "\nrule backend\n"
                         "  command = $launcher $clang $flags -c -x ir $in "
                         "-fthinlto-index=$in.thinlto.bc -o $out\n"
                         "  description = Compiling $in\n"
                         "\nrule link\n"
                         "  command = sh " LTS_PLANS_LINK "/run $lld $out\n"
                         "  description = Linking $out\n\n");
}

/* The assembler takes a file at its original path before it looks for the folder's copy. */
static gboolean add_include_check(Export *export, const char *root, GError **error) {
  g_autoptr(GString) script = g_string_new("check() {\n"
                                           "  [ ! -e \"$1\" ] || cmp -s -- \"$1\" \"$2\" ||\n"
                                           "    { echo \"$1 differs from the run's copy, $2, and "
                                           "would be used instead\" >&2; exit 1; }\n"
                                           "}\n");
  for (guint i = 0; i < export->run->inputs->len; i++) {
    const LtsInput *input = export->run->inputs->pdata[i];
    if (input->kind != LTS_INPUT_INCLUDED)
      continue;
    g_autofree char *path = lts_path_resolve(export->run->recipe->directory, input->path);
    g_autofree char *copy = g_strconcat(root, path, NULL);
    g_autofree char *line = lts_shell_join((const char *[]){"check", input->path, copy, NULL});
    g_string_append_printf(script, "%s\n", line);
    export->checks_includes = TRUE;
  }
  if (!export->checks_includes)
    return TRUE;
  g_string_append(export->ninja, "rule check\n  command = sh " LTS_PLANS_PARTS "/check-includes\n\n"
                                 "build " LTS_PLANS_PARTS "/checked: check\n\n");
  return write_text(export, LTS_PLANS_PARTS "/check-includes", script, error);
}

static void add_link(Export *export, const char *program) {
  g_autoptr(GString) target = g_string_new(program);
  g_string_replace(target, "$", "$$", 0);
  g_string_replace(target, " ", "$ ", 0);
  g_string_replace(target, ":", "$:", 0);
  g_string_append_printf(export->ninja, "\nbuild %s: link", target->str);
  g_auto(GStrv) objects = g_strsplit(export->objects->str, "\n", -1);
  for (GStrv object = objects; *object && **object; object++)
    g_string_append_printf(export->ninja, " $\n    %s", *object);
  g_string_append_printf(export->ninja, " | " LTS_PLANS_LINK "/arguments\n\ndefault %s\n",
                         target->str);
}

static const char *find_unsupported(const LtsRun *run) {
  const LtsBackendOptions *backend = &run->line->backend;
  const LtsSettings *settings = run->info->settings;
  for (guint i = 0; i < settings->overrides->len; i++) {
    LtsOverrideKind kind = g_array_index(settings->overrides, LtsOverride, i).kind;
    if (kind == LTS_OVERRIDE_FORCE_INLINE || kind == LTS_OVERRIDE_FORBID_INLINE)
      return kind == LTS_OVERRIDE_FORCE_INLINE ? "force-inline" : "forbid-inline";
  }
  if (run->link->partition_of)
    return settings->mode == LTS_MODE_FULL ? "--mode full" : "--mode partitioned";
  if (backend->passes)
    return "--lto-newpm-passes";
  return backend->alias_analyses ? "--lto-aa-pipeline" : NULL;
}

static gboolean check_request(const LtsRun *run, const char *program, const char *launcher,
                              GError **error) {
  const char *unsupported = find_unsupported(run);
  if (unsupported)
    return lts_fail(
        error, LTS_ERROR_UNSUPPORTED,
        _("run %d used %s, which stock clang cannot do; export another run, or use “build "
          "--hosts”"),
        (int)run->info->id, unsupported);
  if (run->info->planned_by_lld)
    return lts_fail(error, LTS_ERROR_UNSUPPORTED,
                    _("run %d is from an earlier release, which did not record what lld "
                      "devirtualized; build it again"),
                    (int)run->info->id);
  if (strpbrk(launcher, "\r\n"))
    return lts_fail(error, LTS_ERROR_USAGE, _("the launcher has to be one line"));
  if (strpbrk(program, "|\r\n") || g_str_equal(program, "build.ninja") ||
      g_str_equal(program, LTS_PLANS_PARTS))
    return lts_fail(error, LTS_ERROR_UNSUPPORTED, _("Ninja cannot build a file named “%s” here"),
                    program);
  return TRUE;
}

static LtsOutputFolder *open_empty_folder(const char *path, GError **error) {
  g_autoptr(LtsOutputFolder) folder = lts_output_folder_open(path, error);
  g_auto(GStrv) names = folder ? lts_output_folder_list(folder, error) : NULL;
  if (names && *names)
    lts_fail(error, LTS_ERROR_INPUT, _("%s is not empty; name a new folder"), path);
  return names && !*names ? g_steal_pointer(&folder) : NULL;
}

gboolean lts_plans_export(const LtsRun *run, const char *path, const char *launcher,
                          GCancellable *cancellable, GError **error) {
  launcher = launcher ? launcher : "";
  g_autofree char *program = g_path_get_basename(run->line->output);
  g_autoptr(LtsOutputFolder) folder =
      check_request(run, program, launcher, error) ? open_empty_folder(path, error) : NULL;
  g_autoptr(LtsCache) cache = folder ? lts_cache_open(error) : NULL;
  g_autoptr(GPtrArray) plans = cache ? lts_plans_new(run->link, g_get_num_processors()) : NULL;
  g_autoptr(GString) ninja = g_string_new(
      "# A ThinLTO build, exported by ltoscope. It needs clang and lld of LLVM " LTS_LLVM_VERSION
      ".\n");
  g_autoptr(GString) objects = g_string_new(NULL);
  Export export = {run, folder, cache, ninja, objects};
  g_autofree char *root = NULL;
  if (!plans || !lts_plans_export_link(run, cache, folder, &root, error) ||
      !add_include_check(&export, root, error))
    return FALSE;
  g_auto(GStrv) words = lts_plans_dup_clang_flags(run, root, export.checks_includes);
  g_autofree char *flags = lts_shell_join((const char *const *)words);
  add_rules(ninja, launcher, flags);
  for (LtsModuleId module = 0; module < plans->len; module++)
    if (lts_index_has_backend(run->link->index, module) &&
        (g_cancellable_set_error_if_cancelled(cancellable, error) ||
         !write_module(&export, plans->pdata[module], error)))
      return FALSE;
  add_link(&export, program);
  return write_text(&export, LTS_PLANS_LINK "/objects", objects, error) &&
         write_text(&export, "build.ninja", ninja, error) &&
         lts_output_folder_commit(folder, NULL, NULL, error);
}
