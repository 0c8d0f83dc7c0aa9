/* lld says "always" to a listed call, past the inliner's checks, and ignores in silence an entry
 * that it does not meet. Our advisor does neither, so a build with the file's entries as rules
 * shows what has become of each. */
#include "core/export/replay.h"

#include "core/base/i18n.h"
#include "core/base/output.h"
#include "core/export/export.h"
#include "core/settings/link-options.h"

/* After the first entry's site. */
#define KNOBS_NOTE " tuned with "
/* A call that moves can bring others along, which the next build meets. */
#define MOST_BUILDS 6

static GBytes *format_list(const LtsRun *run, const LtsCallList *list) {
  LtsSettings knobs = *run->info->settings;
  knobs.options = knobs.calls = NULL;
  g_autofree char *note = lts_settings_format(&knobs);
  GString *text = g_string_new(NULL);
  for (guint i = 0; i < list->calls->len; i++) {
    const LtsListedCall *listed = list->calls->pdata[i];
    const LtsInline *call = listed->call;
    if (!listed->is_followed)
      continue;
    g_autofree char *file = g_strdelimit(g_path_get_basename(call->file), "' \r\n", '_');
    gboolean is_first = text->len == 0;
    g_string_append_printf(text, "%s:%u:%u: '%s' %sinlined into '%s' at callsite %s;%s%s\n", file,
                           call->line, call->column, listed->symbol,
                           lts_rule_inlines(listed->rule) ? "" : "will not be ", call->caller,
                           call->site, is_first ? KNOBS_NOTE : "", is_first ? note : "");
  }
  return g_string_free_to_bytes(text);
}

LtsSettings *lts_replay_write(LtsStore *store, const LtsRun *run, const LtsCallList *list,
                              const char *path, GError **error) {
  g_autoptr(LtsSettings) settings = lts_settings_copy(run->info->settings);
  g_clear_pointer(&settings->calls, g_strfreev);
  if (!lts_settings_check_reproducible(settings, error))
    return NULL;
  for (guint i = 0; i < list->calls->len; i++) {
    const LtsListedCall *listed = list->calls->pdata[i];
    if (lts_listed_call_is_unsafe(listed)) {
      lts_fail(error, LTS_ERROR_UNSUPPORTED,
               _("lld cannot follow %s: it would also inline a call that LLVM refuses (%s)"),
               listed->rule, listed->hazard);
      return NULL;
    }
  }
  g_autoptr(GBytes) text = format_list(run, list);
  g_auto(GStrv) inputs = lts_export_dup_input_paths(store, run);
  if (!lts_output_save(path, text, 0666, inputs, error))
    return NULL;
  /* lld's cache sees the options, but not into the file. Of two values the later counts, so the
   * first only puts the content into the cache's keys. */
  g_autofree char *digest =
      g_strdup_printf("=content-%.16s", lts_hash_format(lts_hash_bytes(text)).text);
  g_autofree char *absolute = g_canonicalize_filename(path, NULL);
  g_autofree char *file = g_strconcat("=", absolute, NULL);
  const char *const ends[] = {digest, file, "-scope=Module", "-format=LineColumn"};
  for (gsize i = 0; i < G_N_ELEMENTS(ends); i++) {
    g_autofree char *option = g_strconcat("-mllvm=-" LTS_REPLAY_OPTION, ends[i], NULL);
    g_autofree char *assignment = lts_link_option_format(option);
    if (!lts_settings_assign(settings, assignment, error))
      return NULL;
  }
  return g_steal_pointer(&settings);
}

gboolean lts_replay_convert_run(LtsStore *store, LtsRun *run, const char *path, GError **error) {
  g_autoptr(LtsCallList) list = lts_call_list_new(store, run, error);
  LtsSettings *settings = list ? lts_replay_write(store, run, list, path, error) : NULL;
  if (!settings)
    return FALSE;
  g_autoptr(LtsSettings) old = run->info->settings;
  g_autoptr(LtsRecipe) recipe = run->recipe;
  run->info->settings = settings;
  run->recipe = lts_recipe_extend(recipe, settings->options +
                                              (old->options ? g_strv_length(old->options) : 0));
  return TRUE;
}

static gboolean has_own_list(const LtsLinkLine *line) {
  for (GStrv option = line->backend.llvm_options; option && *option; option++)
    if (g_str_has_prefix(*option + strspn(*option, "-"), LTS_REPLAY_OPTION "="))
      return TRUE;
  return FALSE;
}

/* Only knobs are taken from the file, and only those that the user has not changed. */
static LtsSettings *choose_settings(const LtsBuild *build, const GArray *entries, GError **error) {
  g_autoptr(LtsLinkLine) line =
      lts_link_line_parse((const char *const *)build->recipe->arguments, error);
  if (!line)
    return NULL;
  LtsSettings *settings = lts_settings_copy(build->settings);
  for (guint i = 0; i < entries->len && !has_own_list(line); i++) {
    const char *note = g_array_index(entries, LtsReplayEntry, i).note;
    g_autoptr(LtsSettings) noted =
        g_str_has_prefix(note, KNOBS_NOTE)
            ? lts_settings_parse(note + strlen(KNOBS_NOTE), LTS_MODE_THIN, NULL)
            : NULL;
    for (LtsKnob knob = 0; noted && knob < LTS_N_KNOBS; knob++)
      if (noted->is_set[knob] && settings->is_set[knob] == line->settings->is_set[knob] &&
          settings->values[knob] == line->settings->values[knob])
        lts_settings_set(settings, knob, noted->values[knob]);
  }
  return settings;
}

/* How many lines apart two sites in the same functions are; negative if the functions differ. */
static gint64 measure_move(const char *from, const char *to, gboolean *keeps_columns) {
  g_auto(GStrv) old = g_strsplit(from, LTS_SITE_SEPARATOR, -1);
  g_auto(GStrv) new = g_strsplit(to, LTS_SITE_SEPARATOR, -1);
  gint64 distance = g_strv_length(old) == g_strv_length(new) ? 0 : -1;
  *keeps_columns = TRUE;
  for (guint i = 0; distance >= 0 && old[i]; i++) {
    LtsPlace a = lts_place_parse(old[i]);
    LtsPlace b = lts_place_parse(new[i]);
    *keeps_columns &= a.column == b.column;
    distance = g_str_equal(old[i], new[i]) ? distance + ABS((gint64)a.line - b.line) : -1;
  }
  return distance;
}

/* The nearest free call of the same callee through the same functions: in the same columns, or else
 * the only one. */
static char *find_moved(const LtsReplayCheck *check, const char *rule, GHashTable *taken) {
  const char *call = lts_rule_get_call(rule);
  g_autofree char *callee = g_strndup(call, strcspn(call, "@"));
  const char *site = call + strlen(callee) + 1;
  const char *nearest = NULL, *any = NULL;
  gboolean is_alone = TRUE;
  gint64 least = G_MAXINT64;
  for (guint i = 0; i < check->list->decisions->items->len; i++) {
    const LtsInline *other = &g_array_index(check->list->decisions->items, LtsDecision, i).call;
    gboolean keeps_columns;
    gint64 distance = *other->site && g_str_equal(other->callee, callee) &&
                              !lts_rules_find(taken, callee, other->site)
                          ? measure_move(site, other->site, &keeps_columns)
                          : -1;
    if (distance < 0)
      continue;
    is_alone &= !any || g_str_equal(any, other->site);
    any = other->site;
    if (keeps_columns && distance < least) {
      least = distance;
      nearest = other->site;
    }
  }
  nearest = nearest || !is_alone ? nearest : any;
  return nearest ? g_strdup_printf("%.*s%s", (int)(site - rule), rule, nearest) : NULL;
}

static void judge_entry(const LtsReplayCheck *check, const LtsReplayEntry *entry,
                        LtsEntryCheck *own) {
  gboolean has_moved = !g_str_equal(own->rule, entry->rule);
  own->state = LTS_ENTRY_GONE;
  for (guint i = 0; i < check->list->calls->len && !own->hazard; i++) {
    const LtsListedCall *listed = check->list->calls->pdata[i];
    if (!g_str_equal(listed->rule, own->rule))
      continue;
    own->hazard = g_strdup(listed->hazard);
    if (own->hazard)
      own->state = LTS_ENTRY_UNSAFE;
    else if (has_moved)
      own->state = LTS_ENTRY_MOVED;
    else if (own->state != LTS_ENTRY_MATCHES)
      own->state =
          g_str_equal(listed->symbol, entry->symbol) ? LTS_ENTRY_MATCHES : LTS_ENTRY_RENAMED;
  }
}

/* Returns whether the rules have changed. An entry that is found unsafe stays so. */
static gboolean judge_entries(LtsReplayCheck *check, gboolean may_move) {
  gboolean has_changed = FALSE;
  g_autoptr(GHashTable) taken =
      lts_rules_index((const char *const *)check->run->info->settings->calls);
  for (guint i = 0; i < check->entries->len; i++) {
    LtsEntryCheck *own = &check->checks[i];
    if (own->hazard)
      continue;
    judge_entry(check, &g_array_index(check->entries, LtsReplayEntry, i), own);
    char *moved =
        may_move && own->state == LTS_ENTRY_GONE ? find_moved(check, own->rule, taken) : NULL;
    if (moved) {
      g_free(own->rule);
      own->rule = moved;
      g_hash_table_insert(taken, (gpointer)lts_rule_get_call(moved), moved);
    }
    has_changed |= moved || own->hazard;
  }
  return has_changed;
}

static gboolean build_rules(LtsReplayCheck *check, LtsStore *store, const LtsBuild *build,
                            LtsSettings *settings, GCancellable *cancellable, GError **error) {
  lts_settings_assign(settings, LTS_SINGLE_CALLS "none", NULL);
  for (guint i = 0; i < check->entries->len; i++)
    if (!check->checks[i].hazard && !lts_settings_assign(settings, check->checks[i].rule, error))
      return FALSE;
  LtsBuild own = *build;
  own.settings = settings;
  own.label = "calls";
  gint64 id = lts_engine_build(store, &own, cancellable, error);
  g_clear_pointer(&check->list, lts_call_list_free);
  g_clear_pointer(&check->run, lts_run_unref);
  return id && (check->run = lts_store_load_run(store, id, error)) &&
         (check->list = lts_call_list_new(store, check->run, error));
}

LtsReplayCheck *lts_replay_check(LtsStore *store, const LtsBuild *build, const char *path,
                                 GCancellable *cancellable, GError **error) {
  GArray *entries = lts_replay_file_read(path, error);
  if (!entries)
    return NULL;
  g_autoptr(LtsReplayCheck) check = g_new(LtsReplayCheck, 1);
  *check = (LtsReplayCheck){entries, g_new0(LtsEntryCheck, entries->len + 1)};
  for (guint i = 0; i < entries->len; i++)
    check->checks[i].rule = g_strdup(g_array_index(entries, LtsReplayEntry, i).rule);
  g_autoptr(LtsSettings) settings = choose_settings(build, entries, error);
  guint n_builds = 0;
  do {
    if (!settings || !build_rules(check, store, build, settings, cancellable, error))
      return NULL;
  } while (judge_entries(check, ++n_builds < MOST_BUILDS));
  if (entries->len > 0 && !lts_call_list_check_lines(check->list, error))
    return NULL;
  for (guint i = 0; i < entries->len; i++)
    check->counts[check->checks[i].state]++;
  return g_steal_pointer(&check);
}

void lts_replay_check_free(LtsReplayCheck *check) {
  for (guint i = 0; i < check->entries->len; i++) {
    g_free(check->checks[i].rule);
    g_free(check->checks[i].hazard);
  }
  g_free(check->checks);
  g_array_unref(check->entries);
  g_clear_pointer(&check->list, lts_call_list_free);
  g_clear_pointer(&check->run, lts_run_unref);
  g_free(check);
}
