/* The link of an exported folder is a copy of the run's stage. As in the engine, lld reads the
 * bitcode and resolves symbols as it always did, and its distributor hands it the finished objects:
 * a plain link of those would choose other members. */
#include "core/export/export.h"

#include "core/backend/link/lld-share.h"
#include "core/base/files.h"
#include "core/base/shell.h"
#include "core/capture/snapshot/stage.h"

#include <glib/gstdio.h>
#include <string.h>
#include <unistd.h>

/* Each is run by /bin/sh. lld names its requests STEM.TASK.PID.native.o.thinlto.bc. */
static const char distributor[] =
    "# lld's distributor. Its last argument lies among the plans that lld has written, and it\n"
    "# gets the object that is already built in place of each.\n"
    "top=$(dirname \"$0\")/../..\n"
    "for last; do :; done\n"
    "case $last in /*) last=$" LTS_STAGE_ROOT_VARIABLE "$last ;; *) last=./$last ;; esac\n"
    "folder=$(dirname \"$last\") line=0\n"
    "for task in $(ls -A \"$folder\" |\n"
    "  LC_ALL=C sed -n \"s/.*\\.\\([0-9]*\\)\\.$PPID\\.native\\.o\\.thinlto\\.bc$/\\1/p\" | sort "
    "-n); do\n"
    "  line=$((line + 1))\n"
    "  object=$(sed -n \"${line}p\" \"$top/" LTS_PLANS_LINK "/objects\")\n"
    "  end=$task.$PPID.native.o.thinlto.bc\n"
    "  for plan in \"$folder\"/*.\"$end\" \"$folder\"/.*.\"$end\"; do\n"
    "    [ ! -e \"$plan\" ] || cp \"$top/$object\" \"${plan%.thinlto.bc}\" || exit\n"
    "  done\n"
    "done\n";
static const char runner[] =
    "# run LLD PROGRAM: the recorded link, in a copy of its own folders. The preloaded library\n"
    "# makes that copy lld's file system.\n"
    "(cd %s && exec env %s \"$1\" @" LTS_STAGE_GUARD " @%s/arguments) && mv -f -- %s \"$2\"\n";

static char *dup_way_up(const char *below) {
  g_auto(GStrv) steps = g_strsplit(below, "/", -1);
  GString *up = g_string_new(".");
  for (GStrv step = steps; *step; step++)
    if (**step)
      g_string_append(up, "/..");
  return g_string_free(up, FALSE);
}

static gboolean write_file(const LtsOutputFolder *folder, const char *name, const char *data,
                           gsize size, GError **error) {
  g_autofree char *path = g_build_filename(LTS_PLANS_LINK, name, NULL);
  return lts_output_folder_add(folder, path, data, size, error);
}

static gboolean copy_tree(const char *stage, const char *below, const LtsOutputFolder *folder,
                          GError **error) {
  g_autofree char *from = g_strconcat(stage, below, NULL);
  g_autofree char *to = g_strconcat(folder->draft, "/" LTS_PLANS_LINK, below, NULL);
  g_autofree char *target = g_file_read_link(from, NULL);
  if (target && g_str_has_prefix(target, stage)) {
    g_autofree char *parent = g_path_get_dirname(below);
    g_autofree char *up = dup_way_up(parent);
    g_autofree char *relative = g_strconcat(up, target + strlen(stage), NULL);
    return symlink(relative, to) == 0 || lts_fail_errno(error, folder->path);
  }
  if (!g_file_test(from, G_FILE_TEST_IS_DIR)) {
    g_autoptr(GBytes) bytes = lts_file_map(from, error);
    gsize size = bytes ? g_bytes_get_size(bytes) : 0;
    return bytes &&
           write_file(folder, below, size ? g_bytes_get_data(bytes, NULL) : "", size, error);
  }
  if (g_mkdir_with_parents(to, 0777) != 0)
    return lts_fail_errno(error, folder->path);
  g_autoptr(GDir) listing = g_dir_open(from, 0, error);
  for (const char *name; listing && (name = g_dir_read_name(listing));) {
    g_autofree char *inner = g_strconcat(below, "/", name, NULL);
    if (!copy_tree(stage, inner, folder, error))
      return FALSE;
  }
  return listing != NULL;
}

static void add_arguments(GString *lines, const char *const *words) {
  for (; *words; words++) {
    g_autoptr(GString) line = g_string_new(*words);
    g_string_replace(line, "\\", "\\\\", 0);
    g_string_replace(line, "\"", "\\\"", 0);
    g_string_append_printf(lines, "\"%s\"\n", line->str);
  }
}

/* `up` is the top of the stage, from the link's directory. */
static gboolean write_arguments(const LtsRun *run, const LtsStage *stage, const char *up,
                                const LtsOutputFolder *folder, GError **error) {
  g_autoptr(LtsSettings) settings = lts_settings_dup_for_lld(run->info->settings, run->link->index);
  g_auto(GStrv) words = lts_link_line_rewrite((const char *const *)run->recipe->arguments, settings,
                                              LTS_KEEP_ESSENTIALS);
  g_autofree char *script = g_strconcat("--thinlto-distributor-arg=", up, "/hand-over", NULL);
  g_autoptr(GString) lines = g_string_new(NULL);
  add_arguments(lines, (const char *const *)words);
  add_arguments(lines, (const char *[]){"-o", stage->output_name,
                                        ("--thinlto-distributor=" LTS_STAGE_OUTSIDE "/bin/sh"),
                                        script, "--thinlto-remote-compiler=/bin/false", NULL});
  return write_file(folder, "arguments", lines->str, lines->len, error);
}

static char *dup_quoted_copy(const char *stage, const char *path) {
  g_autofree char *copy = g_strconcat(LTS_PLANS_LINK, path + strlen(stage), NULL);
  return lts_shell_join((const char *[]){copy, NULL});
}

gboolean lts_plans_export_link(const LtsRun *run, LtsCache *cache, const LtsOutputFolder *folder,
                               char **root, GError **error) {
  g_autoptr(LtsStage) stage = lts_stage_new(run->recipe, run->inputs, cache, error);
  if (!stage)
    return FALSE;
  const char *scratch = lts_scratch_get_path(stage->scratch);
  g_autofree char *up = dup_way_up(stage->directory + strlen(scratch));
  *root = g_strconcat(LTS_PLANS_LINK, stage->root + strlen(scratch), NULL);
  g_autofree char *directory = dup_quoted_copy(scratch, stage->directory);
  g_autofree char *variables = lts_shell_join((const char *const *)stage->variables);
  g_autofree char *output = dup_quoted_copy(scratch, stage->output);
  g_autofree char *script = g_strdup_printf(runner, directory, variables, up, output);
  return write_arguments(run, stage, up, folder, error) && copy_tree(scratch, "", folder, error) &&
         write_file(folder, "hand-over", distributor, strlen(distributor), error) &&
         write_file(folder, "run", script, strlen(script), error);
}
