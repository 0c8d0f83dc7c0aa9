/* A step for speed: of the calls that were refused for their cost alone, inline those with the most
 * executions for each byte, as far as there is room.
 *
 * callgrind counts by address, and the program's line tables lead from there to a site. Calls that
 * were merged have no line, so the refusals between their two functions share their count. */
#include "core/tune/calls/search.h"

#include "core/analysis/pair-key.h"
#include "core/base/order.h"
#include "core/base/paths.h"

#include <json-glib/json-glib.h>

/* Shares of the program's instructions and bytes. */
#define LEAST_GAIN 0.0001
#define MOST_STEP 0.03
/* Calls that are this many times less worth than the best wait, for that may bring better ones. */
#define MOST_SPREAD 25
/* A percent of size has to buy this many percent of instructions. */
#define LEAST_RATE 0.15
/* And this many, for one call that takes this share of the bytes and much of the room. */
#define SCARCE_RATE 0.5
#define LARGE_CALL 0.01
#define LEAST_BYTES 8
/* Calls that may save this share of the instructions get a build each, while the budget has time
 * for this many more. In a batch, one that does harm would be kept with the rest. */
#define MAJOR_GAIN 0.004
#define SPARE_BUILDS 15
/* A recursive function saves many registers even for the calls that end at once. */
#define RECURSION_BONUS 4

typedef struct {
  const LtsInline *call;
  double count;
  double bytes;
  gboolean is_recursive; /* LLVM gave up before it had a cost. */
} Site;

typedef struct {
  GPtrArray *sites;     /* Site */
  GHashTable *by_place; /* From the lines and columns of a site to a GPtrArray of Site. */
  GHashTable *by_pair;  /* The same from a caller and a callee. */
} Sites;

static void add_to(GHashTable *table, gpointer key, Site *site) {
  GPtrArray *sites = g_hash_table_lookup(table, key);
  sites = sites ? g_ptr_array_ref(sites) : g_ptr_array_new();
  g_ptr_array_add(sites, site);
  g_hash_table_insert(table, key, sites);
}

/* Names are left out: a symbolizer spells them otherwise. */
static char *dup_place(const LtsInline *call) {
  GString *place = g_string_new(NULL);
  g_string_printf(place, "%u", call->line);
  g_auto(GStrv) steps = g_strsplit(call->site, LTS_SITE_SEPARATOR, -1);
  for (GStrv step = steps; *step; step++) {
    LtsPlace own = lts_place_parse(*step);
    g_string_append_printf(place, " %u:%u", own.line, own.column);
  }
  return g_string_free(place, FALSE);
}

static char *dup_symbolized_place(JsonNode *answer) {
  JsonArray *frames = JSON_NODE_HOLDS_OBJECT(answer) &&
                              json_object_has_member(json_node_get_object(answer), "Symbol")
                          ? json_object_get_array_member(json_node_get_object(answer), "Symbol")
                          : NULL;
  GString *place = g_string_new(NULL);
  for (guint i = 0; frames && i < json_array_get_length(frames); i++) {
    JsonObject *frame = json_array_get_object_element(frames, i);
    gint64 line = json_object_get_int_member(frame, "Line");
    if (i == 0)
      g_string_printf(place, "%u", (guint)line);
    g_string_append_printf(place, " %u:%u",
                           (guint)(line - json_object_get_int_member(frame, "StartLine")),
                           (guint)json_object_get_int_member(frame, "Column"));
  }
  return g_string_free(place, FALSE);
}

static void list_sites(const LtsCallSearch *search, Sites *all) {
  const LtsRun *run = search->stand->run;
  const LtsIndex *index = run->link->index;
  const GArray *decisions = search->stand->list->decisions->items;
  for (guint i = 0; i < decisions->len; i++) {
    const LtsInline *call = &g_array_index(decisions, LtsDecision, i).call;
    gboolean is_recursive =
        call->verdict == LTS_INLINE_NEVER && g_str_equal(call->reason, "recursive");
    if (!(lts_call_is_by_cost(call) || is_recursive) || lts_inline_is_done(call) ||
        call->end != LTS_END_CALL_LEFT || !lts_call_is_listable(run, call))
      continue;
    double bytes =
        is_recursive ? (double)search->stand->sizes[lts_index_find_symbol(index, call->callee_guid)]
                     : MAX(call->cost, 0) * search->bytes_per_cost;
    Site *site = g_memdup2(&(Site){call, 0, bytes + LEAST_BYTES, is_recursive}, sizeof *site);
    g_ptr_array_add(all->sites, site);
    add_to(all->by_place, dup_place(call), site);
    add_to(all->by_pair,
           lts_pair_key(lts_index_find_symbol(index, call->caller_guid),
                        lts_index_find_symbol(index, call->callee_guid)),
           site);
  }
}

/* Instances of a template have the same places, and icf gives one of them the others' calls. */
static void add_count(const Sites *all, const LtsIndex *index, const LtsCountedCall *counted,
                      const char *place) {
  const GPtrArray *there = g_hash_table_lookup(all->by_place, place);
  Site *best = NULL;
  int best_likeness = 0;
  for (guint i = 0; there && i < there->len; i++) {
    Site *site = there->pdata[i];
    int likeness = 2 * (site->call->callee_guid == index->symbols[counted->callee].guid) +
                   (site->call->caller_guid == index->symbols[counted->caller].guid);
    if (likeness > best_likeness) {
      best = site;
      best_likeness = likeness;
    }
  }
  if (best) {
    best->count += (double)counted->count;
    return;
  }
  const GPtrArray *pair =
      g_hash_table_lookup(all->by_pair, lts_pair_key(counted->caller, counted->callee));
  for (guint i = 0; pair && i < pair->len; i++)
    ((Site *)pair->pdata[i])->count += (double)counted->count / pair->len;
}

static gboolean count_sites(const LtsCallSearch *search, const Sites *all, GError **error) {
  const LtsStand *stand = search->stand;
  const LtsTrials *trials = search->tuner->trials;
  g_autoptr(GPtrArray) busy = g_ptr_array_new();
  GString *addresses = g_string_new(NULL);
  for (guint i = 0; i < stand->counts->calls->len; i++) {
    LtsCountedCall *call = &g_array_index(stand->counts->calls, LtsCountedCall, i);
    if ((double)call->count * LTS_INSTRUCTIONS_OF_A_CALL < stand->instructions * LEAST_GAIN / 4)
      continue;
    g_ptr_array_add(busy, call);
    g_string_append_printf(addresses, "0x%" G_GINT64_MODIFIER "x\n", call->address);
  }
  g_autoptr(GBytes) input = g_string_free_to_bytes(addresses);
  g_autofree char *symbolizer = lts_paths_dup_llvm_tool("llvm-symbolizer");
  g_autofree char *program = lts_cache_dup_file_path(trials->cache, stand->point->program);
  LtsProcessSpec spec = {(const char *[]){symbolizer, "--output-style=JSON", "--no-demangle",
                                          "--no-debuginfod", "--obj", program, NULL},
                         .input = input};
  g_auto(LtsProcessResult) result = {0};
  if (!lts_process_run(&spec, &result, trials->cancellable, error) ||
      !lts_process_check(&result, "llvm-symbolizer", error))
    return FALSE;
  g_auto(GStrv) answers = g_strsplit(result.output->str, "\n", -1);
  for (guint i = 0; i < busy->len && answers[i]; i++) {
    g_autoptr(JsonNode) answer = json_from_string(answers[i], NULL);
    g_autofree char *place = answer ? dup_symbolized_place(answer) : g_strdup("");
    add_count(all, stand->run->link->index, busy->pdata[i], place);
  }
  return TRUE;
}

static double get_weight(const Site *site) {
  return site->count * (site->is_recursive ? RECURSION_BONUS : 1);
}

static double get_worth(const Site *site) {
  return get_weight(site) / site->bytes;
}

static int best_first(gconstpointer first, gconstpointer second) {
  const Site *a = *(Site *const *)first, *b = *(Site *const *)second;
  return LTS_COMPARE(get_worth(b), get_worth(a));
}

/* The bytes that the limit leaves. */
static double get_room(const LtsTuner *tuner, const LtsTunePoint *point) {
  return (double)lts_tuner_get_point(tuner, 0)->bytes * (1 + tuner->request->max_growth) -
         (double)point->bytes;
}

/* A batch of the best major call alone, or an empty one. `sites` are sorted. */
static void choose_major(LtsCallSearch *search, const GPtrArray *sites, GHashTable *batch) {
  const LtsTuner *tuner = search->tuner;
  double each = tuner->progress.build_seconds + tuner->progress.bench_seconds;
  if (lts_tuner_get_seconds(tuner) + SPARE_BUILDS * each > tuner->request->budget_seconds)
    return;
  double room = get_room(tuner, search->stand->point);
  for (guint i = 0; i < sites->len && g_hash_table_size(batch) == 0; i++) {
    Site *site = sites->pdata[i];
    if (get_weight(site) * LTS_INSTRUCTIONS_OF_A_CALL < search->stand->instructions * MAJOR_GAIN)
      continue;
    g_autofree char *rule = lts_call_dup_rule(site->call, LTS_INLINE_CALL, "");
    if (site->bytes <= room && !g_hash_table_contains(search->tried, rule))
      g_hash_table_insert(batch, g_steal_pointer(&rule), site);
  }
}

/* From each chosen rule to its Site. */
static GHashTable *choose_batch(LtsCallSearch *search, GPtrArray *sites) {
  const LtsStand *stand = search->stand;
  double size = (double)stand->point->bytes;
  double room = get_room(search->tuner, stand->point);
  double step = MIN(room * 0.6, size * MOST_STEP);
  GHashTable *batch = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  g_ptr_array_sort(sites, best_first);
  double least_worth = 0;
  g_autoptr(GHashTable) grown = g_hash_table_new(g_str_hash, g_str_equal);
  search->lacks_room = room < size * MOST_STEP;
  choose_major(search, sites, batch);
  if (g_hash_table_size(batch) > 0)
    return batch;
  for (guint i = 0; i < sites->len && g_hash_table_size(batch) < search->batch && step > 0; i++) {
    Site *site = sites->pdata[i];
    double gain = site->count * LTS_INSTRUCTIONS_OF_A_CALL / stand->instructions;
    if (get_worth(site) < least_worth)
      break;
    if (gain < LEAST_GAIN || gain < LEAST_RATE * site->bytes / size)
      continue;
    search->lacks_room |= site->bytes > room;
    /* Each copy of a recursive function makes the next one larger. */
    if (site->bytes > room ||
        (site->is_recursive && g_hash_table_contains(grown, site->call->callee)))
      continue;
    g_autofree char *rule = lts_call_dup_rule(site->call, LTS_INLINE_CALL, "");
    if (g_hash_table_contains(search->tried, rule) || g_hash_table_contains(batch, rule))
      continue;
    g_hash_table_insert(batch, g_steal_pointer(&rule), site);
    least_worth = MAX(least_worth, get_worth(site) / MOST_SPREAD);
    if (site->is_recursive)
      g_hash_table_add(grown, (gpointer)site->call->caller);
    room -= site->bytes;
    step -= site->bytes;
  }
  return batch;
}

static void note_prices(LtsCallSearch *search, GHashTable *batch, double saved, double added) {
  g_autoptr(GList) rules = g_hash_table_get_keys(batch);
  Site sum = {0};
  for (GList *rule = rules; rule; rule = rule->next) {
    const Site *site = g_hash_table_lookup(batch, rule->data);
    sum.count += site->count;
    sum.bytes += site->bytes;
  }
  for (GList *rule = rules; rule; rule = rule->next) {
    const Site *site = g_hash_table_lookup(batch, rule->data);
    LtsCallPrice price = {llround(site->count), llround(saved * site->count / sum.count),
                          llround(added * site->bytes / sum.bytes)};
    g_hash_table_insert(search->prices, g_strdup(rule->data), g_memdup2(&price, sizeof price));
  }
  search->bytes_per_cost *= CLAMP(added / sum.bytes, 0.8, 1.25);
}

LtsCallStep lts_call_search_step_hot(LtsCallSearch *search, GError **error) {
  g_autoptr(GPtrArray) sites = g_ptr_array_new_with_free_func(g_free);
  g_autoptr(GHashTable) by_place =
      g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
  g_autoptr(GHashTable) by_pair =
      g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
  Sites all = {sites, by_place, by_pair};
  list_sites(search, &all);
  if (!count_sites(search, &all, error))
    return LTS_CALL_STEP_ERROR;
  g_autoptr(GHashTable) batch = choose_batch(search, sites);
  guint n_rules = 0;
  g_autofree const char **rules = (const char **)g_hash_table_get_keys_as_array(batch, &n_rules);
  if (n_rules == 0)
    return LTS_CALL_STEP_NONE_LEFT;
  g_autoptr(LtsSettings) settings = lts_stand_dup_settings(search->stand);
  for (guint i = 0; i < n_rules; i++)
    lts_settings_assign(settings, rules[i], NULL);
  g_autoptr(LtsStand) next = NULL;
  if (!lts_stand_try(search, settings, &next, error))
    return LTS_CALL_STEP_ERROR;
  LtsStand *last = search->stand;
  double saved = next ? last->instructions - next->instructions : 0;
  double added = next ? (double)next->point->bytes - (double)last->point->bytes : 0;
  double growth = added / (double)last->point->bytes;
  gboolean crowds_out =
      n_rules == 1 && growth > LARGE_CALL && added > get_room(search->tuner, last->point) / 3;
  if (saved > 0 && get_room(search->tuner, next->point) >= 0 &&
      saved / last->instructions >= (crowds_out ? SCARCE_RATE : LEAST_RATE / 2) * growth) {
    note_prices(search, batch, saved, added);
    search->batch = MAX(search->batch, 2 * n_rules);
    search->stand = next;
    next = last;
  } else if (n_rules > 2) {
    search->batch = n_rules / 2;
  } else {
    for (guint i = 0; i < n_rules; i++)
      g_hash_table_add(search->tried, g_strdup(rules[i]));
    search->batch = MAX(search->batch, 8);
  }
  return LTS_CALL_STEP_TRIED;
}
