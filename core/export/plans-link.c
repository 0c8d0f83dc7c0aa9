/* The link of an exported folder is a copy of the run's stage, with every path into the stage made
 * relative. As in the engine, lld reads the bitcode and resolves symbols as it always did, and its
 * distributor hands it the finished objects: a plain link of those would choose other members. */
#include "core/export/plans-folder.h"

#include "core/base/files.h"
#include "core/base/shell.h"
#include "core/capture/command/response-file.h"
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
    "for plan in \"$(dirname \"$last\")\"/* \"$(dirname \"$last\")\"/.*; do\n"
    "  case $plan in *.$PPID.native.o.thinlto.bc) ;; *) continue ;; esac\n"
    "  task=${plan%.*.native.o.thinlto.bc}\n"
    "  object=$(sed -n \"${task##*.}p\" \"$top/" LTS_PLANS_LINK "/objects\")\n"
    "  cp \"$top/$object\" \"${plan%.thinlto.bc}\" || exit\n"
    "done\n";
static const char runner[] = "# run LLD PROGRAM: the recorded link, in a copy of its own folder.\n"
                             "(cd %s && \"$1\" @%s/arguments) && mv -f -- %s \"$2\"\n";

typedef struct {
  const char *stage; /* The scratch folder that is copied. */
  char *up;          /* That folder, from the link's directory. */
  const LtsOutputFolder *folder;
} Move;

static char *dup_way_up(const char *below) {
  g_auto(GStrv) steps = g_strsplit(below, "/", -1);
  GString *up = g_string_new(".");
  for (GStrv step = steps; *step; step++)
    if (**step)
      g_string_append(up, "/..");
  return g_string_free(up, FALSE);
}

static gboolean write_file(const Move *move, const char *name, const char *data, gsize size,
                           GError **error) {
  g_autofree char *path = g_build_filename(LTS_PLANS_LINK, name, NULL);
  return lts_output_folder_add(move->folder, path, data, size, error);
}

/* The only files that name the stage are the linker scripts that it rewrote. */
static gboolean copy_file(const Move *move, const char *from, const char *below, GError **error) {
  g_autoptr(GBytes) bytes = lts_file_map(from, error);
  if (!bytes)
    return FALSE;
  gsize size = g_bytes_get_size(bytes);
  const char *data = size ? g_bytes_get_data(bytes, NULL) : "";
  if (memchr(data, '\0', size))
    return write_file(move, below, data, size, error);
  g_autoptr(GString) text = g_string_new_len(data, (gssize)size);
  g_string_replace(text, move->stage, move->up, 0);
  return write_file(move, below, text->str, text->len, error);
}

static gboolean copy_tree(const Move *move, const char *below, GError **error) {
  g_autofree char *from = g_strconcat(move->stage, below, NULL);
  g_autofree char *to = g_strconcat(move->folder->draft, "/" LTS_PLANS_LINK, below, NULL);
  g_autofree char *target = g_file_read_link(from, NULL);
  if (target) {
    g_autofree char *parent = g_path_get_dirname(below);
    g_autofree char *up = dup_way_up(parent);
    g_autofree char *relative = g_strconcat(up, target + strlen(move->stage), NULL);
    return symlink(relative, to) == 0 || lts_fail_errno(error, move->folder->path);
  }
  if (!g_file_test(from, G_FILE_TEST_IS_DIR))
    return copy_file(move, from, below, error);
  if (g_mkdir_with_parents(to, 0777) != 0)
    return lts_fail_errno(error, move->folder->path);
  g_autoptr(GDir) listing = g_dir_open(from, 0, error);
  for (const char *name; listing && (name = g_dir_read_name(listing));) {
    g_autofree char *inner = g_strconcat(below, "/", name, NULL);
    if (!copy_tree(move, inner, error))
      return FALSE;
  }
  return listing != NULL;
}

static gboolean write_arguments(const Move *move, const LtsRun *run, LtsStage *stage,
                                GError **error) {
  g_autoptr(LtsSettings) settings = lts_settings_copy(run->info->settings);
  /* Where lld's plans go unused, level 0 spares it the work of choosing imports. */
  if (!run->info->planned_by_lld)
    lts_settings_set(settings, LTS_KNOB_LTO_O, 0);
  g_autofree char *script = g_strconcat("--thinlto-distributor-arg=", move->up, "/hand-over", NULL);
  const char *extra[] = {"--thinlto-distributor=/bin/sh", script,
                         "--thinlto-remote-compiler=/bin/false", NULL};
  g_auto(GStrv) command = lts_stage_dup_command(stage, settings, extra, error);
  g_auto(GStrv) words =
      command ? lts_response_files_expand((const char *const *)command + 1, "/", error) : NULL;
  if (!words)
    return FALSE;
  g_autoptr(GString) lines = g_string_new(NULL);
  for (GStrv word = words; *word; word++) {
    g_autoptr(GString) line = g_string_new(*word);
    g_string_replace(line, move->stage, move->up, 0);
    g_string_replace(line, "\\", "\\\\", 0);
    g_string_replace(line, "\"", "\\\"", 0);
    g_string_append_printf(lines, "\"%s\"\n", line->str);
  }
  return write_file(move, "arguments", lines->str, lines->len, error);
}

static char *dup_quoted_copy(const Move *move, const char *path) {
  g_autofree char *copy = g_strconcat(LTS_PLANS_LINK, path + strlen(move->stage), NULL);
  return lts_shell_join((const char *[]){copy, NULL});
}

gboolean lts_plans_export_link(const LtsRun *run, LtsCache *cache, const LtsOutputFolder *folder,
                               char **root, GError **error) {
  g_autoptr(LtsStage) stage = lts_stage_new(run->recipe, run->inputs, cache, error);
  if (!stage)
    return FALSE;
  const LtsMirror *mirror = lts_stage_get_mirror(stage);
  const char *scratch = lts_scratch_get_path(mirror->scratch);
  g_autofree char *up = dup_way_up(mirror->directory + strlen(scratch));
  Move move = {scratch, up, folder};
  *root = g_strconcat(LTS_PLANS_LINK, mirror->root + strlen(scratch), NULL);
  g_autofree char *directory = dup_quoted_copy(&move, mirror->directory);
  g_autofree char *output = dup_quoted_copy(&move, lts_stage_get_output(stage));
  g_autofree char *script = g_strdup_printf(runner, directory, up, output);
  return copy_tree(&move, "", error) && write_arguments(&move, run, stage, error) &&
         write_file(&move, "hand-over", distributor, strlen(distributor), error) &&
         write_file(&move, "run", script, strlen(script), error);
}
