/* lld runs in a mirror of the link's directory, where relative paths need no change. Every
 * absolute path gets the same prefix, so modules' names sort as they do in the recorded link. */
#include "core/capture/snapshot/stage.h"

#include "core/base/files.h"
#include "core/base/i18n.h"
#include "core/base/paths.h"
#include "core/capture/command/link-line.h"
#include "core/capture/command/response-file.h"
#include "core/capture/command/script.h"
#include "core/capture/snapshot/mirror.h"
#include "core/formats/archive.h"
#include "core/formats/elf.h"
#include "core/settings/flags.h"

#include <string.h>
#include <sys/stat.h>

struct LtsStage {
  LtsMirror *mirror;
  GStrv arguments; /* For the mirror, and without knobs. */
  char *output;
  char *output_folder; /* As the recipe has it, with its slash; or empty. */
};

/* What it takes to set a stage. */
typedef struct {
  LtsMirror *mirror;
  LtsCache *cache;
  GArray *arguments;
  GHashTable *inputs; /* From path to LtsInput. */
} Setting;

/* A few inputs have to be read where they are, since their path goes into the program or stands in
 * a thin archive. */
static gboolean check_unchanged(const LtsInput *input, GError **error) {
  g_autofree char *data = NULL;
  gsize size;
  if (g_file_get_contents(input->path, &data, &size, NULL) &&
      lts_hash_equal(lts_hash_data(data, size), input->content))
    return TRUE;
  return lts_fail(error, LTS_ERROR_NOT_FOUND,
                  _("%s has changed, and lld has to read it in its own place; build again"),
                  input->path);
}

static gboolean check_members(const Setting *setting, const LtsInput *archive, GError **error) {
  g_autoptr(GBytes) bytes = lts_input_load(archive, setting->cache, error);
  g_autoptr(GArray) members = bytes ? lts_archive_read_members(bytes, archive->path, error) : NULL;
  for (guint i = 0; members && i < members->len; i++) {
    const char *name = g_array_index(members, LtsMember, i).name;
    const LtsInput *member = g_hash_table_lookup(setting->inputs, name);
    if (member && g_path_is_absolute(name) && !check_unchanged(member, error))
      return FALSE;
  }
  return members != NULL;
}

static gboolean has_soname(const LtsElf *elf) {
  Elf64_Shdr section;
  if (!lts_elf_find_section(elf, ".dynamic", &section))
    return FALSE;
  for (Elf64_Dyn entry; section.sh_size >= sizeof entry; section.sh_size -= sizeof entry) {
    memcpy(&entry, elf->data + section.sh_offset + section.sh_size - sizeof entry, sizeof entry);
    if (entry.d_tag == DT_SONAME)
      return TRUE;
  }
  return FALSE;
}

/* A program asks for such a library by the path that its link gave. */
static gboolean is_nameless_library(const LtsInput *input, LtsCache *cache) {
  if (input->kind != LTS_INPUT_SHARED)
    return FALSE;
  /* Mapped without the cache's check, which would read all of it. */
  g_autofree char *path = lts_cache_dup_file_path(cache, input->content);
  g_autoptr(GBytes) bytes = lts_file_map(path, NULL);
  LtsElf elf;
  return bytes && lts_elf_open(&elf, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes)) &&
         !has_soname(&elf);
}

static gboolean holds_input(const Setting *setting, const char *folder) {
  gsize length = strlen(folder);
  GHashTableIter iterator;
  g_hash_table_iter_init(&iterator, setting->inputs);
  for (gpointer key; g_hash_table_iter_next(&iterator, &key, NULL);) {
    const char *path = key;
    if (strncmp(path, folder, length) == 0 && (path[length] == '/' || folder[length - 1] == '/'))
      return TRUE;
  }
  return FALSE;
}

static gboolean is_mirrored(const char *path, gpointer data) {
  const Setting *setting = data;
  /* lld itself puts the sysroot, and so our prefix, before such a path. */
  const char *sysroot = lts_arguments_get_last(setting->arguments, "sysroot");
  g_autofree char *rooted = sysroot && *sysroot ? g_strconcat(sysroot, path, NULL) : NULL;
  if (rooted && g_hash_table_contains(setting->inputs, rooted))
    return FALSE;
  const LtsInput *input = g_hash_table_lookup(setting->inputs, path);
  return input ? !is_nameless_library(input, setting->cache) : holds_input(setting, path);
}

static gboolean mirror_script(Setting *setting, const LtsInput *script, GError **error) {
  g_autoptr(GBytes) text = lts_input_load(script, setting->cache, error);
  if (!text)
    return FALSE;
  g_autoptr(GString) moved =
      lts_script_move_paths(text, setting->mirror->root, is_mirrored, setting);
  if (moved->len == script->size)
    return TRUE;
  g_autofree char *place = lts_mirror_make_room(setting->mirror, script->path, error);
  return place && g_file_set_contents_full(place, moved->str, (gssize)moved->len,
                                           G_FILE_SET_CONTENTS_NONE, 0400, error);
}

/* Sees to the inputs that name other inputs. */
static gboolean mirror_references(Setting *setting, GPtrArray *inputs, GError **error) {
  g_autoptr(GHashTable) data_files = g_hash_table_new(g_str_hash, g_str_equal);
  for (guint i = 0; i < setting->arguments->len; i++) {
    const LtsArgument *argument = &g_array_index(setting->arguments, LtsArgument, i);
    const char *path = lts_argument_get_path(argument);
    if (path && argument->role != LTS_ARGUMENT_INPUT && argument->role != LTS_ARGUMENT_SCRIPT)
      g_hash_table_add(data_files, (gpointer)path);
  }
  for (guint i = 0; i < inputs->len; i++) {
    const LtsInput *input = inputs->pdata[i];
    if (g_hash_table_contains(data_files, input->path))
      continue;
    if ((input->kind == LTS_INPUT_OTHER && !mirror_script(setting, input, error)) ||
        (input->kind == LTS_INPUT_THIN_ARCHIVE && !check_members(setting, input, error)))
      return FALSE;
  }
  return TRUE;
}

static gboolean add_argument(const Setting *setting, const LtsArgument *argument,
                             GStrvBuilder *words, GError **error) {
  const char *path = lts_argument_get_path(argument);
  const LtsInput *input = path ? g_hash_table_lookup(setting->inputs, path) : NULL;
  const char *tail = input ? path : NULL;
  if (argument->role == LTS_ARGUMENT_FOLDER || argument->role == LTS_ARGUMENT_SYSROOT ||
      g_str_equal(argument->name, "dwo-directory"))
    tail = argument->value;
  if (tail && !g_path_is_absolute(tail))
    tail = NULL;
  gboolean in_place =
      input && tail &&
      (argument->role == LTS_ARGUMENT_BLOB || is_nameless_library(input, setting->cache));
  lts_argument_append(argument, in_place ? NULL : tail, setting->mirror->root, words);
  return !in_place || check_unchanged(input, error);
}

/* Without a soname, a version script's base version is named by the output's path as written. */
static gboolean is_output_named_inside(GArray *arguments) {
  return lts_arguments_get_last(arguments, "version-script") &&
         !lts_arguments_get_last(arguments, "soname");
}

static gboolean add_output(LtsStage *stage, GArray *arguments, GStrvBuilder *words,
                           GError **error) {
  const char *recorded = lts_arguments_get_output(arguments);
  g_autofree char *name = g_path_get_basename(recorded);
  const char *slash = strrchr(recorded, '/');
  stage->output_folder = g_strndup(recorded, slash ? (gsize)(slash + 1 - recorded) : 0);
  if (is_output_named_inside(arguments)) {
    const char *path = g_path_is_absolute(recorded) || strstr(recorded, "../") ? name : recorded;
    g_strv_builder_add_many(words, "-o", path, NULL);
    stage->output = lts_mirror_make_room(stage->mirror, path, error);
    return stage->output != NULL;
  }
  g_autofree char *folder =
      g_build_filename(lts_scratch_get_path(stage->mirror->scratch), "output", NULL);
  stage->output = g_build_filename(folder, name, NULL);
  g_strv_builder_add_many(words, "-o", stage->output, NULL);
  return mkdir(folder, 0700) == 0 || lts_fail_errno(error, folder);
}

static gboolean stage_arguments(LtsStage *stage, const Setting *setting, GError **error) {
  g_autoptr(GStrvBuilder) words = g_strv_builder_new();
  for (guint i = 0; i < setting->arguments->len; i++) {
    const LtsArgument *argument = &g_array_index(setting->arguments, LtsArgument, i);
    LtsKnob knob;
    const char *value;
    if (!lts_argument_is_incidental(argument) &&
        !lts_link_line_find_knob(argument, &knob, &value) &&
        !add_argument(setting, argument, words, error))
      return FALSE;
  }
  if (!add_output(stage, setting->arguments, words, error))
    return FALSE;
  stage->arguments = g_strv_builder_end(words);
  return TRUE;
}

LtsStage *lts_stage_new(const LtsRecipe *recipe, GPtrArray *inputs, LtsCache *cache,
                        GError **error) {
  g_autoptr(GArray) arguments = lts_arguments_split((const char *const *)recipe->arguments, error);
  LtsMirror *mirror = arguments ? lts_mirror_new(recipe->directory, inputs, cache, error) : NULL;
  if (!mirror)
    return NULL;
  g_autoptr(LtsStage) stage = g_new0(LtsStage, 1);
  stage->mirror = mirror;
  g_autoptr(GHashTable) by_path = lts_input_array_index(inputs);
  Setting setting = {.mirror = mirror, .cache = cache, .arguments = arguments, .inputs = by_path};
  if (!mirror_references(&setting, inputs, error) || !stage_arguments(stage, &setting, error))
    return NULL;
  return g_steal_pointer(&stage);
}

void lts_stage_free(LtsStage *stage) {
  lts_mirror_free(stage->mirror);
  g_strfreev(stage->arguments);
  g_free(stage->output);
  g_free(stage->output_folder);
  g_free(stage);
}

const LtsMirror *lts_stage_get_mirror(const LtsStage *stage) {
  return stage->mirror;
}

const char *lts_stage_get_directory(const LtsStage *stage) {
  return stage->mirror->directory;
}

const char *lts_stage_get_output(const LtsStage *stage) {
  return stage->output;
}

GStrv lts_stage_dup_command(LtsStage *stage, const LtsSettings *settings, const char *const *extra,
                            GError **error) {
  g_autofree char *lld = lts_paths_dup_llvm_tool("ld.lld");
  g_auto(GStrv) knobs = lts_settings_dup_linker_flags(settings);
  g_autoptr(GStrvBuilder) command = g_strv_builder_new();
  g_strv_builder_add(command, lld);
  g_strv_builder_addv(command, (const char **)stage->arguments);
  g_strv_builder_addv(command, (const char **)knobs);
  if (extra)
    g_strv_builder_addv(command, (const char **)extra);
  return lts_response_file_shorten(g_strv_builder_end(command),
                                   lts_scratch_get_path(stage->mirror->scratch), error);
}

/* g_string_replace() moves the rest of the text at every match, and a map is long. */
static char *dup_replaced(const char *text, const char *old, const char *new) {
  g_auto(GStrv) parts = g_strsplit(text, old, -1);
  return g_strjoinv(new, parts);
}

/* As lld writes a path into a dependency file. */
static char *dup_quoted_for_make(const char *path) {
  GString *quoted = g_string_new(path);
  g_string_replace(quoted, " ", "\\ ", 0);
  g_string_replace(quoted, "#", "\\#", 0);
  g_string_replace(quoted, "$", "$$", 0);
  return g_string_free(quoted, FALSE);
}

char *lts_stage_restore_paths(const LtsStage *stage, const char *messages) {
  g_autofree char *outputs =
      g_strconcat(lts_scratch_get_path(stage->mirror->scratch), "/output/", NULL);
  g_autofree char *quoted_root = dup_quoted_for_make(stage->mirror->root);
  g_autofree char *with_outputs = dup_replaced(messages, outputs, stage->output_folder);
  g_autofree char *with_inputs = dup_replaced(with_outputs, stage->mirror->root, "");
  return dup_replaced(with_inputs, quoted_root, "");
}
