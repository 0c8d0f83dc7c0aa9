/* Each object has a stamp: the files that clang read for it, what clang said, and a key. The key
 * covers the command, those files and the object itself, so it holds whatever the clocks say and
 * whoever else has written the object. */
#include "core/playground/compile.h"

#include "core/base/files.h"
#include "core/base/i18n.h"
#include "core/base/output.h"
#include "core/base/parallel.h"
#include "core/base/paths.h"
#include "core/base/process.h"
#include "core/base/shell.h"
#include "core/cache/versions.h"
#include "core/capture/recording.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <sys/file.h>

#define DEADLINE_SECONDS 120
#define STAMP_TYPE "(saayay)"

/* One source on its way to its object. */
typedef struct {
  const char *source;
  GStrv command;
  char *stamp;    /* Its path. */
  char *messages; /* NULL until it is known to be up to date. */
  GError *error;
} Unit;

static void free_unit(gpointer data) {
  Unit *unit = data;
  g_strfreev(unit->command);
  g_free(unit->stamp);
  g_free(unit->messages);
  g_clear_error(&unit->error);
  g_free(unit);
}

static void hash_file(LtsHasher *hasher, const char *folder, const char *name) {
  g_autofree char *path = lts_path_resolve(folder, name);
  g_autofree char *content = NULL;
  gsize size = 0;
  if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
    g_file_get_contents(path, &content, &size, NULL);
  lts_hasher_add_text(hasher, content ? name : NULL);
  lts_hasher_add_data(hasher, content ? content : "", size);
}

static LtsHashText make_key(const LtsPlayground *playground, const Unit *unit,
                            const char *const *inputs) {
  LtsHasher *hasher = lts_hasher_new("object");
  lts_hasher_add_text(hasher, LTS_LLVM_VERSION);
  lts_hasher_add_text(hasher, playground->folder);
  /* clang does not list a profile or a response file among its inputs. */
  for (GStrv word = unit->command + 1; *word; word++) {
    const char *sign = strpbrk(*word, "=@");
    lts_hasher_add_text(hasher, *word);
    if (sign)
      hash_file(hasher, playground->folder, sign + 1);
  }
  for (; *inputs; inputs++)
    hash_file(hasher, playground->folder, *inputs);
  /* A new header can be found in place of another. */
  g_auto(GStrv) names = lts_source_set_list(playground->sources);
  for (GStrv name = names; *name; name++)
    if (lts_file_kind_of(*name) == LTS_FILE_HEADER)
      lts_hasher_add_text(hasher, *name);
  g_autofree char *object = lts_source_dup_object(unit->source);
  hash_file(hasher, playground->folder, object);
  return lts_hash_format(lts_hasher_finish(hasher));
}

/* Sets the unit's messages if its object is up to date. */
static void read_stamp(const LtsPlayground *playground, Unit *unit) {
  g_autoptr(GBytes) bytes = lts_file_map(unit->stamp, NULL);
  if (!bytes)
    return;
  g_autoptr(GVariant) stamp =
      g_variant_ref_sink(g_variant_new_from_bytes(G_VARIANT_TYPE(STAMP_TYPE), bytes, FALSE));
  const char *key, *messages;
  g_autofree const char **inputs = NULL;
  g_variant_get(stamp, "(&s^a&ay^&ay)", &key, &inputs, &messages);
  if (g_str_equal(key, make_key(playground, unit, inputs).text))
    unit->messages = g_strdup(messages);
}

/* The words after the colon of a rule for Make, with its escapes undone. */
static GStrv parse_rule(const char *rule) {
  g_autoptr(GStrvBuilder) words = g_strv_builder_new();
  g_autoptr(GString) word = g_string_new(NULL);
  const char *colon = strchr(rule, ':');
  for (const char *at = colon ? colon + 1 : ""; *at; at++) {
    if ((at[0] == '\\' && (at[1] == ' ' || at[1] == '#')) || (at[0] == '$' && at[1] == '$')) {
      g_string_append_c(word, *++at);
    } else if (!strchr(" \n", *at) && !g_str_has_prefix(at, "\\\n")) {
      g_string_append_c(word, *at);
    } else if (word->len > 0) {
      g_strv_builder_add(words, word->str);
      g_string_truncate(word, 0);
    }
  }
  return g_strv_builder_end(words);
}

typedef struct {
  const LtsPlayground *playground;
  GCancellable *cancellable;
  GPtrArray *due; /* Unit */
} Compilation;

/* If an input was written while clang ran, there is no telling which version the object has, and
 * it gets no stamp. */
static gboolean write_stamp(const LtsPlayground *playground, const Unit *unit, const char *rule,
                            GError **error) {
  g_auto(GStrv) inputs = parse_rule(rule);
  LtsHashText key = make_key(playground, unit, (const char *const *)inputs);
  g_autoptr(LtsSourceSet) now = lts_source_set_new();
  if (!lts_source_set_add_folder(now, playground->folder, error))
    return FALSE;
  gboolean is_sure = TRUE;
  for (GStrv input = inputs; *input; input++) {
    const char *name = *input + (g_str_has_prefix(*input, "./") ? 2 : 0);
    is_sure &= lts_source_sets_agree(playground->sources, now, name);
  }
  g_autoptr(GVariant) stamp =
      g_variant_ref_sink(g_variant_new("(s^aay^ay)", key.text, inputs, unit->messages));
  return !is_sure || g_file_set_contents_full(unit->stamp, g_variant_get_data(stamp),
                                              (gssize)g_variant_get_size(stamp),
                                              G_FILE_SET_CONTENTS_CONSISTENT, 0666, error);
}

static void compile_unit(guint item, guint thread, gpointer data) {
  const Compilation *compilation = data;
  Unit *unit = compilation->due->pdata[item];
  LtsProcessSpec spec = {.argv = (const char *const *)unit->command,
                         .directory = compilation->playground->folder,
                         .deadline_seconds = DEADLINE_SECONDS};
  g_auto(LtsProcessResult) result = {0};
  g_autofree char *name = lts_source_dup_object(unit->source);
  g_autofree char *object = g_build_filename(spec.directory, name, NULL);
  if (g_cancellable_set_error_if_cancelled(compilation->cancellable, &unit->error))
    return;
  g_unlink(unit->stamp);
  g_unlink(object);
  if (!lts_process_run(&spec, &result, compilation->cancellable, &unit->error) ||
      !lts_process_check(&result, "clang", &unit->error))
    return;
  unit->messages = g_strdup(result.errors->str);
  if (g_file_test(object, G_FILE_TEST_EXISTS))
    write_stamp(compilation->playground, unit, result.output->str, &unit->error);
  else
    lts_fail(&unit->error, LTS_ERROR_INPUT,
             _("with these flags clang does not write %s; leave out -o, -S, -E and their like"),
             name);
}

/* For use without ltoscope. It has the same commands in the same folder, since debug info can hold
 * both. */
static gboolean write_script(const char *folder, GPtrArray *units, GError **error) {
  g_autoptr(GString) script =
      g_string_new("#!/bin/sh\n# ltoscope writes this anew from " LTS_PLAYGROUND_FILE ".\n"
                   "set -e\ncd -P \"$(dirname \"$0\")\"\n");
  for (guint i = 0; i < units->len; i++) {
    g_autofree char *line = lts_shell_join((const char *const *)((Unit *)units->pdata[i])->command);
    g_string_append_printf(script, "%s >/dev/null\n", line);
  }
  g_autofree char *path = g_build_filename(folder, "compile", NULL);
  g_autoptr(GBytes) content = g_bytes_new_static(script->str, script->len);
  g_autoptr(GBytes) former = lts_file_map(path, NULL);
  return (former && g_bytes_equal(former, content)) ||
         lts_output_save(path, content, 0777, NULL, error);
}

static GPtrArray *list_units(const LtsPlayground *playground, GStrv sources, GError **error) {
  g_autoptr(GPtrArray) units = g_ptr_array_new_with_free_func(free_unit);
  for (GStrv source = sources; *source; source++) {
    g_auto(GStrv) plain = lts_playground_dup_compile_command(playground, *source, error);
    if (!plain)
      return NULL;
    g_autoptr(GStrvBuilder) command = g_strv_builder_new();
    g_strv_builder_addv(command, (const char **)plain);
    g_strv_builder_add_many(command, "-fno-color-diagnostics", "-MMD", "-MT", "object", "-MF", "-",
                            NULL);
    Unit unit = {
        *source, g_strv_builder_end(command),
        g_strdup_printf("%s/" LTS_PLAYGROUND_STATE "/%s.stamp", playground->folder, *source)};
    read_stamp(playground, &unit);
    g_ptr_array_add(units, g_memdup2(&unit, sizeof unit));
  }
  return g_steal_pointer(&units);
}

static gboolean keep_versions(const LtsSourceSet *sources, GError **error) {
  g_autoptr(LtsCache) cache = lts_cache_open(error);
  g_autoptr(GList) contents = g_hash_table_get_values(sources->files);
  for (const GList *content = contents; cache && content; content = content->next) {
    g_autofree char *md5 = g_compute_checksum_for_bytes(G_CHECKSUM_MD5, content->data);
    lts_version_keep(cache, md5, content->data);
  }
  return cache != NULL;
}

/* Passes on the warnings, and joins the errors in the order of the files. */
static gboolean report(GPtrArray *units, const LtsBuild *build, GError **error) {
  g_autoptr(GString) failures = g_string_new(NULL);
  for (guint i = 0; i < units->len; i++) {
    Unit *unit = units->pdata[i];
    if (unit->error && !g_error_matches(unit->error, LTS_ERROR, LTS_ERROR_TOOL)) {
      g_propagate_prefixed_error(error, g_steal_pointer(&unit->error), "%s: ", unit->source);
      return FALSE;
    }
    if (unit->error)
      g_string_append_printf(failures, "%s%s", failures->len ? "\n" : "", unit->error->message);
    else if (*unit->messages && build->warn)
      build->warn(g_strchomp(unit->messages), build->data);
  }
  return failures->len == 0 || lts_fail(error, LTS_ERROR_TOOL, "%s", failures->str);
}

gboolean lts_playground_compile(const LtsPlayground *playground, const LtsBuild *build,
                                GCancellable *cancellable, GError **error) {
  if (!lts_playground_check_consent(playground, error))
    return FALSE;
  g_auto(GStrv) sources = lts_playground_list_sources(playground, error);
  g_autoptr(GPtrArray) units = sources ? list_units(playground, sources, error) : NULL;
  if (!units || !write_script(playground->folder, units, error))
    return FALSE;
  g_autoptr(GPtrArray) due = g_ptr_array_new();
  for (guint i = 0; i < units->len; i++)
    if (!((Unit *)units->pdata[i])->messages)
      g_ptr_array_add(due, units->pdata[i]);
  if (build->progress && due->len > 0)
    build->progress(&(LtsProgress){N_("compile")}, build->data);
  lts_parallel_for(due->len, build->jobs ? build->jobs : g_get_num_processors(), compile_unit,
                   &(Compilation){playground, cancellable, due});
  return !g_cancellable_set_error_if_cancelled(cancellable, error) && report(units, build, error) &&
         keep_versions(playground->sources, error);
}

static gboolean record_link(const LtsPlayground *playground, LtsStore *store,
                            GCancellable *cancellable, GError **error) {
  g_auto(GStrv) command = lts_playground_dup_link_command(playground, error);
  if (!command)
    return FALSE;
  g_autoptr(LtsRecipe) recorded = lts_store_load_recipe(store, NULL);
  if (recorded && recorded->command && g_str_equal(recorded->directory, playground->folder) &&
      g_strv_equal((const char *const *)recorded->command, (const char *const *)command))
    return TRUE;
  g_autoptr(LtsCache) cache = lts_cache_open(error);
  LtsRecordRequest request = {
      .command = {(const char *const *)command, playground->folder, .quiet = TRUE},
      .skip_link = TRUE};
  g_autoptr(GPtrArray) links =
      cache ? lts_record_command(&request, cache, cancellable, error) : NULL;
  LtsRecipe *recipe = links ? lts_record_choose(links, NULL, error) : NULL;
  g_autoptr(LtsRecording) recording =
      recipe ? lts_recording_new(recipe, cache, cancellable, error) : NULL;
  return recording && lts_store_save_recipe(store, recipe, error);
}

gboolean lts_playground_record(const char *folder, LtsStore *store, const LtsBuild *build,
                               GCancellable *cancellable, GError **error) {
  g_autofree char *state = g_build_filename(folder, LTS_PLAYGROUND_STATE, NULL);
  g_mkdir_with_parents(state, 0777);
  /* The window and a terminal take turns. */
  int lock = open(state, O_RDONLY | O_CLOEXEC);
  if (lock < 0)
    return lts_fail_errno(error, state);
  flock(lock, LOCK_EX);
  g_autoptr(LtsPlayground) playground = lts_playground_load(folder, error);
  gboolean is_recorded = playground &&
                         lts_playground_compile(playground, build, cancellable, error) &&
                         record_link(playground, store, cancellable, error);
  close(lock);
  return is_recorded;
}

LtsRecipe *lts_playground_load_recipe(LtsStore *store, gboolean trust, GError **error) {
  g_autoptr(LtsRecipe) recipe = lts_engine_load_recipe(store, trust, error);
  const char *folder = recipe ? lts_playground_find(recipe) : NULL;
  if (folder && trust && !lts_playground_trust(folder, error))
    return NULL;
  /* One that cannot be read is not compiled either, and that says why. */
  g_autoptr(LtsPlayground) playground = folder ? lts_playground_load(folder, NULL) : NULL;
  return !playground || lts_playground_check_consent(playground, error) ? g_steal_pointer(&recipe)
                                                                        : NULL;
}

LtsRecipe *lts_playground_update(LtsStore *store, gboolean trust, const LtsBuild *build,
                                 GCancellable *cancellable, GError **error) {
  g_autoptr(LtsRecipe) recipe = lts_playground_load_recipe(store, trust, error);
  const char *folder = recipe ? lts_playground_find(recipe) : NULL;
  if (!folder)
    return g_steal_pointer(&recipe);
  return lts_playground_record(folder, store, build, cancellable, error)
             ? lts_store_load_recipe(store, error)
             : NULL;
}
