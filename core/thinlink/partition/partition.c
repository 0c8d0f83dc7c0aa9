/* Partitioning, after GCC's WHOPR: from summaries alone, group the modules so that the groups are
 * of even size and few calls cross between them.
 *
 * Each partition grows from the heaviest module left, always by the module most tied to it for its
 * size, until it has its share. Then single modules move wherever that cuts fewer calls and keeps
 * the balance.
 */
#include "core/thinlink/partition/partition.h"

#include "core/thinlink/passes.h"

#define TOLERANCE 0.04
#define MAX_REFINEMENTS 8

/* How much it matters to keep a call of each hotness inside a partition. */
static const guint32 call_weights[] = {
    [LTS_HOTNESS_COLD] = 1, [LTS_HOTNESS_UNKNOWN] = 4,   [LTS_HOTNESS_NONE] = 4,
    [LTS_HOTNESS_HOT] = 40, [LTS_HOTNESS_CRITICAL] = 40,
};

typedef struct {
  LtsModuleId other;
  guint32 weight;
} Tie;

typedef struct {
  guint32 n_modules;
  guint32 n_partitions;
  guint64 *weights; /* Of each module. */
  GPtrArray *ties;  /* For each module, a Tie for each call to or from another. */
  guint32 *partition_of;
  guint64 *sizes; /* Of each partition. */
} Grouping;

gboolean lts_thin_link_emits(const LtsThinLink *link, LtsDefId def) {
  return link->symbols[link->index->defs[def].symbol].liveness != LTS_DEAD &&
         (lts_linkage_is_local(link->index->defs[def].linkage) ||
          link->index->symbols[link->index->defs[def].symbol].prevailing == def);
}

guint64 lts_thin_link_weigh_module(const LtsThinLink *link, LtsModuleId module) {
  const LtsIndexModule *own = &link->index->modules[module];
  guint64 weight = 0;
  for (LtsDefId def = own->first_def; def < own->first_def + own->summary.n_defs; def++)
    if (lts_thin_link_emits(link, def))
      weight += link->index->defs[def].instructions;
  return weight;
}

static GPtrArray *find_ties(const LtsThinLink *link) {
  const LtsIndex *index = link->index;
  GPtrArray *ties = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
  for (LtsModuleId module = 0; module < index->n_modules; module++)
    g_ptr_array_add(ties, g_array_new(FALSE, FALSE, sizeof(Tie)));
  for (LtsDefId id = 0; id < index->n_defs; id++) {
    const LtsDef *def = &index->defs[id];
    guint32 n_calls = lts_thin_link_emits(link, id) ? def->n_calls : 0;
    for (const LtsEdge *call = lts_index_get_calls(index, def); n_calls-- > 0; call++) {
      LtsDefId callee = index->symbols[call->target].prevailing;
      if (callee == LTS_NONE || index->defs[callee].module == def->module)
        continue;
      Tie outward = {index->defs[callee].module, call_weights[call->hotness]};
      Tie inward = {def->module, outward.weight};
      g_array_append_val(ties->pdata[inward.other], outward);
      g_array_append_val(ties->pdata[outward.other], inward);
    }
  }
  return ties;
}

static void place(Grouping *grouping, LtsModuleId module, guint32 partition) {
  if (grouping->partition_of[module] != LTS_NONE)
    grouping->sizes[grouping->partition_of[module]] -= grouping->weights[module];
  grouping->partition_of[module] = partition;
  grouping->sizes[partition] += grouping->weights[module];
}

/* The free module that pulls hardest for its size and fits; the heavier settles a tie. */
static LtsModuleId pick_module(const Grouping *grouping, const guint64 *pull, double room) {
  LtsModuleId best = LTS_NONE;
  double best_score = -1;
  for (LtsModuleId module = 0; module < grouping->n_modules; module++) {
    double weight = (double)grouping->weights[module];
    if (grouping->partition_of[module] != LTS_NONE || weight > room)
      continue;
    double score = (double)pull[module] / (weight + 1);
    if (score > best_score || (score == best_score && weight > (double)grouping->weights[best])) {
      best = module;
      best_score = score;
    }
  }
  return best;
}

static void grow(Grouping *grouping, guint32 partition, double share) {
  g_autofree guint64 *pull = g_new0(guint64, grouping->n_modules);
  gboolean last = partition + 1 == grouping->n_partitions;
  for (LtsModuleId next = pick_module(grouping, pull, G_MAXDOUBLE); next != LTS_NONE;) {
    place(grouping, next, partition);
    const GArray *ties = grouping->ties->pdata[next];
    for (guint i = 0; i < ties->len; i++)
      pull[g_array_index(ties, Tie, i).other] += g_array_index(ties, Tie, i).weight;
    double size = (double)grouping->sizes[partition];
    if (size >= share && !last)
      break;
    next = pick_module(grouping, pull, last ? G_MAXDOUBLE : share * (1 + TOLERANCE) - size);
  }
}

static gboolean move_if_better(Grouping *grouping, LtsModuleId module, double share) {
  guint32 home = grouping->partition_of[module];
  double weight = (double)grouping->weights[module];
  if ((double)grouping->sizes[home] - weight < share * (1 - TOLERANCE))
    return FALSE;
  g_autofree guint64 *pull = g_new0(guint64, grouping->n_partitions);
  const GArray *ties = grouping->ties->pdata[module];
  for (const Tie *tie = (Tie *)ties->data, *end = tie + ties->len; tie < end; tie++)
    pull[grouping->partition_of[tie->other]] += tie->weight;
  guint32 best = home;
  for (guint32 other = 0; other < grouping->n_partitions; other++)
    if (pull[other] > pull[best] &&
        (double)grouping->sizes[other] + weight <= share * (1 + TOLERANCE))
      best = other;
  place(grouping, module, best);
  return best != home;
}

static void balance(const LtsThinLink *link, guint32 n_partitions, guint32 *partition_of) {
  guint32 n_modules = link->index->n_modules;
  g_autofree guint64 *weights = g_new(guint64, n_modules);
  g_autofree guint64 *sizes = g_new0(guint64, n_partitions);
  g_autoptr(GPtrArray) ties = find_ties(link);
  Grouping grouping = {n_modules, n_partitions, weights, ties, partition_of, sizes};
  guint64 total = 0;
  for (LtsModuleId module = 0; module < n_modules; module++) {
    total += weights[module] = lts_thin_link_weigh_module(link, module);
    partition_of[module] = LTS_NONE;
  }
  guint64 left = total;
  for (guint32 partition = 0; partition < n_partitions; left -= sizes[partition++])
    grow(&grouping, partition, (double)left / (n_partitions - partition));

  gboolean moved = TRUE;
  for (int round = 0; moved && round < MAX_REFINEMENTS; round++) {
    moved = FALSE;
    for (LtsModuleId module = 0; module < n_modules; module++)
      moved |= move_if_better(&grouping, module, (double)total / n_partitions);
  }
}

/* Numbers the partitions by their first modules, which leaves out any that stayed empty. */
static void renumber(LtsThinLink *link) {
  g_autofree guint32 *numbers = g_new0(guint32, link->index->n_modules + 1);
  for (LtsModuleId module = 0; module < link->index->n_modules; module++) {
    guint32 *number = &numbers[link->partition_of[module]];
    if (!*number)
      *number = ++link->n_partitions;
    link->partition_of[module] = *number - 1;
  }
}

void lts_form_partitions(LtsThinLink *link) {
  const LtsSettings *settings = link->settings;
  if (settings->mode != LTS_MODE_FULL && settings->mode != LTS_MODE_PARTITIONED)
    return;
  guint32 n_modules = link->index->n_modules;
  link->partition_of = g_new0(guint32, n_modules + 1);
  LtsPartitionStrategy strategy =
      settings->mode == LTS_MODE_FULL
          ? LTS_PARTITION_ONE
          : (LtsPartitionStrategy)lts_settings_get(settings, LTS_KNOB_PARTITION_STRATEGY);
  if (strategy == LTS_PARTITION_PER_MODULE)
    for (LtsModuleId module = 0; module < n_modules; module++)
      link->partition_of[module] = module;
  else if (strategy == LTS_PARTITION_BALANCED && n_modules > 0)
    balance(link, MIN((guint32)lts_settings_get(settings, LTS_KNOB_PARTITIONS), n_modules),
            link->partition_of);
  renumber(link);
}
