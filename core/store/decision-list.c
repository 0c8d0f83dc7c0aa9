#include "core/store/decision-list.h"

#include "core/base/order.h"
#include "core/store/tables/sql.h"

#include <string.h>

/* A decision, or the first of a group. */
typedef struct {
  const LtsDecisionRow *row;
  guint64 rank; /* What it is sorted by. */
  guint group;  /* Its position among the groups, if they are listed. */
} Entry;

typedef struct {
  gint64 key;
  guint32 counts[LTS_RESULT_EXTERNAL + 1];
  gboolean has_calls;
} Group;

struct LtsDecisionList {
  LtsStore *store;
  LtsDecisionTable *table;
  const GArray *modules;
  gint64 run;
  LtsDecisionKind kind;
  GArray *entries;
  GArray *groups; /* Group, or none. */
  GArray *tallies;
};

#define NAME(id) "(SELECT coalesce(demangled, name) FROM names WHERE id = " id ")"
#define TEXT(id) "(SELECT text FROM texts WHERE id = " id ")"
#define NAMES "SELECT id, name, coalesce(demangled, name) AS shown FROM names"
#define TEXTS "SELECT id, text, text AS shown FROM texts"
#define NOT_IMPORTED "'not imported: ' || "
#define REASONS                                                   \
  "SELECT *, text AS shown FROM (SELECT id * 3, text FROM texts"  \
  " UNION ALL SELECT id * 3 + 1, " NOT_IMPORTED "text FROM texts" \
  " UNION ALL SELECT verdict * 3 + 2, word FROM verdicts)"
G_STATIC_ASSERT(LTS_REASON_NOT_IMPORTED == 1 && LTS_REASON_VERDICT == 2 && LTS_N_REASON_FORMS == 3);

/* All that a part can be: a number, the workspace's text, and that demangled. */
static const char *const choices[] = {NAMES, NAMES, TEXTS, REASONS, TEXTS};
G_STATIC_ASSERT(LTS_PART_CALLEE == 0 && LTS_PART_REASON == 3 && LTS_PART_PLACE == 4);

typedef struct {
  LtsDecisionList *list;
  const LtsDecisionQuery *query;
  /* By a part's number, and made on demand: whether it shows the text, and its place in order. */
  GHashTable *matches[LTS_PART_PLACE + 1];
  GHashTable *ranks[LTS_PART_PLACE + 1];
} Choosing;

static gpointer get_number(const Choosing *self, const LtsDecisionRow *row, LtsDecisionPart part) {
  return GUINT_TO_POINTER(
      part == LTS_PART_CALLEE   ? row->callee
      : part == LTS_PART_CALLER ? row->caller
      : part == LTS_PART_REASON ? row->reason
      : part == LTS_PART_PLACE
          ? row->place
          : g_array_index(self->list->modules, LtsDecisionModule, row->module).name);
}

static GHashTable *find_matches(const Choosing *self, LtsDecisionPart part) {
  const LtsDecisionQuery *query = self->query;
  GHashTable *matches = g_hash_table_new(NULL, NULL);
  LtsRows rows = lts_sql_query(self->list->store, choices[part]);
  const char *text, *demangled;
  for (guint32 number; lts_rows_next(&rows, &number, &text, &demangled);) {
    g_autofree char *shown =
        query->wording ? query->wording(part, text, query->wording_data) : NULL;
    if (strcasestr(shown ? shown : text, query->text) ||
        (part == LTS_PART_CALLEE &&
         (g_str_equal(text, query->text) || g_str_equal(demangled, query->text))))
      g_hash_table_add(matches, GUINT_TO_POINTER(number));
  }
  return matches;
}

static gboolean shows_text(Choosing *self, const LtsDecisionRow *row) {
  for (LtsDecisionPart part = 0; part <= LTS_PART_PLACE; part++) {
    LtsDecisionPart like = part == LTS_PART_CALLER ? LTS_PART_CALLEE : part;
    if (self->query->is_grouped && part != self->query->grouping)
      continue;
    if (!self->matches[like])
      self->matches[like] = find_matches(self, like);
    if (g_hash_table_contains(self->matches[like], get_number(self, row, part)))
      return TRUE;
  }
  return FALSE;
}

/* Equal texts have one rank. */
static GHashTable *rank_texts(LtsStore *store, LtsDecisionPart part) {
  GHashTable *ranks = g_hash_table_new(NULL, NULL);
  g_autofree char *select = g_strconcat(choices[part], " ORDER BY shown",
                                        part <= LTS_PART_CALLER ? " COLLATE NOCASE" : "", NULL);
  LtsRows rows = lts_sql_query(store, select);
  g_autoptr(GString) former = g_string_new(NULL);
  const char *text, *shown;
  for (guint32 number, rank = 1; lts_rows_next(&rows, &number, &text, &shown);) {
    rank += !g_str_equal(former->str, shown);
    g_string_assign(former, shown);
    g_hash_table_insert(ranks, GUINT_TO_POINTER(number), GUINT_TO_POINTER(rank));
  }
  return ranks;
}

static guint64 rank_part(Choosing *self, const LtsDecisionRow *row, LtsDecisionPart part) {
  if (!self->ranks[part])
    self->ranks[part] = rank_texts(self->list->store, part);
  return GPOINTER_TO_UINT(g_hash_table_lookup(self->ranks[part], get_number(self, row, part)));
}

/* Equal for the decisions of a group. The row of an import has only its caller's name. */
static gint64 get_key(Choosing *self, const LtsDecisionRow *row) {
  const LtsThinLink *link = self->query->link;
  switch (self->query->grouping) {
  case LTS_PART_CALLEE:
    return row->callee_guid ? (gint64)row->callee_guid : row->callee;
  case LTS_PART_CALLER:
    if (self->query->kind == LTS_DECISIONS_IMPORTS && link &&
        row->module < link->index->n_modules &&
        row->position < link->imports[row->module].n_entries)
      return link->index->defs[link->imports[row->module].entries[row->position].caller].symbol;
    return row->caller_guid ? (gint64)row->caller_guid : row->caller;
  case LTS_PART_MODULE:
    return row->module;
  default:
    return GPOINTER_TO_UINT(get_number(self, row, self->query->grouping));
  }
}

static void tally(LtsDecisionList *list, GHashTable *numbers, const LtsDecisionRow *row) {
  LtsTally own = {.amount = row->amount, .taken = row->result == LTS_RESULT_TAKEN};
  gpointer key = GSIZE_TO_POINTER((guint64)(guint32)row->amount * 2 + own.taken);
  guint number = GPOINTER_TO_UINT(g_hash_table_lookup(numbers, key));
  if (!number) {
    number = g_array_append_val(list->tallies, own)->len;
    g_hash_table_insert(numbers, key, GUINT_TO_POINTER(number));
  }
  g_array_index(list->tallies, LtsTally, number - 1).count++;
}

static void add_to_group(Choosing *self, GHashTable *numbers, const LtsDecisionRow *row) {
  GArray *groups = self->list->groups;
  gint64 key = get_key(self, row);
  guint number = GPOINTER_TO_UINT(g_hash_table_lookup(numbers, GSIZE_TO_POINTER(key)));
  if (!number) {
    g_array_append_val(self->list->entries, ((Entry){row, .group = groups->len}));
    number = g_array_append_val(groups, ((Group){key}))->len;
    g_hash_table_insert(numbers, GSIZE_TO_POINTER(key), GUINT_TO_POINTER(number));
  }
  Group *group = &g_array_index(groups, Group, number - 1);
  group->counts[row->result]++;
  group->has_calls |= !row->is_by_reference;
}

static int by_amount(gconstpointer a, gconstpointer b) {
  return LTS_COMPARE(((const LtsTally *)a)->amount, ((const LtsTally *)b)->amount);
}

/* Makes an entry for each decision, or for the first of each group. */
static void choose_decisions(Choosing *self) {
  const LtsDecisionQuery *query = self->query;
  LtsDecisionList *list = self->list;
  gint64 symbol = lts_sql_run(list->store, "SELECT id FROM names WHERE name = ?", query->symbol);
  gint64 key = query->member_of ? g_ascii_strtoll(query->member_of, NULL, 10) : 0;
  g_autoptr(GHashTable) tallies = g_hash_table_new(NULL, NULL);
  g_autoptr(GHashTable) groups = g_hash_table_new(NULL, NULL);
  for (guint module = 0; module < list->modules->len && (symbol || !query->symbol); module++) {
    const GArray *rows = g_array_index(list->modules, LtsDecisionModule, module).rows[query->kind];
    for (guint i = 0; i < rows->len && (query->module == LTS_NONE || query->module == module);
         i++) {
      const LtsDecisionRow *row = &g_array_index(rows, LtsDecisionRow, i);
      if ((query->result && row->result != query->result) ||
          (symbol && row->callee != symbol && row->caller != symbol) ||
          (query->member_of && get_key(self, row) != key) ||
          (*query->text && !shows_text(self, row)))
        continue;
      if (row->has_amount)
        tally(list, tallies, row);
      if (lts_decision_query_lists_groups(query))
        add_to_group(self, groups, row);
      else
        g_array_append_val(list->entries, ((Entry){row}));
    }
  }
  g_array_sort(list->tallies, by_amount);
}

static const Group *get_group(const LtsDecisionList *list, const Entry *entry) {
  return list->groups->len ? &g_array_index(list->groups, Group, entry->group) : NULL;
}

static int by_interest(gconstpointer first, gconstpointer second, gpointer list) {
  const Group *a = get_group(list, first), *b = get_group(list, second);
  int order = (b->counts[LTS_RESULT_TAKEN] + b->counts[LTS_RESULT_REFUSED] > 0) -
              (a->counts[LTS_RESULT_TAKEN] + a->counts[LTS_RESULT_REFUSED] > 0);
  order = order ? order : b->has_calls - a->has_calls;
  for (LtsDecisionResult i = LTS_RESULT_TAKEN; !order && i <= LTS_RESULT_EXTERNAL; i++)
    order = LTS_COMPARE(b->counts[i], a->counts[i]);
  return order;
}

/* What has nothing to be sorted by comes last, either way. */
static guint64 rank_entry(Choosing *self, const Entry *entry) {
  const LtsDecisionRow *row = entry->row;
  const guint64 last = (guint64)1 << 63, reversal = self->query->descending ? last - 1 : 0;
  LtsDecisionOrder order = self->query->order;
  const Group *group = get_group(self->list, entry);
  switch (order) {
  case LTS_BY_CALLEE:
  case LTS_BY_CALLER:
  case LTS_BY_MODULE:
    return reversal ^ rank_part(self, row, (LtsDecisionPart)order);
  case LTS_BY_REASON:
    return reversal ^ ((guint64)(row->result != LTS_RESULT_TAKEN) << 32 |
                       rank_part(self, row, LTS_PART_REASON));
  case LTS_BY_AMOUNT:
  case LTS_BY_THRESHOLD:
    return row->has_amount
               ? reversal ^
                     (guint64)((gint64)(order == LTS_BY_AMOUNT ? row->amount : row->threshold) -
                               G_MININT32)
               : last;
  case LTS_BY_PLACE:
    return (row->place ? 0 : last) |
           (reversal ^ (rank_part(self, row, LTS_PART_PLACE) << 32 |
                        (self->query->kind == LTS_DECISIONS_IMPORTS ? row->position : row->line)));
  case LTS_BY_SEQUENCE:
    return (guint64)row->module << 33 | (guint64)row->is_by_reference << 32 | row->position;
  case LTS_BY_INTEREST:
    return row->has_amount
               ? (guint64)row->is_partial << 32 | (guint64)ABS((gint64)row->amount - row->threshold)
               : (guint64)1 << 33;
  default:
    return group ? reversal ^ (guint64)group->counts[order - LTS_BY_N_TAKEN + LTS_RESULT_TAKEN] : 0;
  }
}
G_STATIC_ASSERT((int)LTS_BY_CALLER == LTS_PART_CALLER && (int)LTS_BY_MODULE == LTS_PART_MODULE);

/* A stable radix sort, over the bytes in which the ranks differ. */
static void sort_entries(Choosing *self) {
  GArray *all = self->list->entries;
  Entry *entries = (Entry *)all->data;
  g_autofree Entry *former = g_new(Entry, all->len + 1);
  guint64 differences = 0;
  for (guint i = 0; i < all->len; i++) {
    entries[i].rank = rank_entry(self, &entries[i]);
    differences |= entries[i].rank ^ entries[0].rank;
  }
  for (guint shift = 0; shift < 64; shift += 8) {
    if (!(differences >> shift & 0xff))
      continue;
    guint starts[257] = {0};
    for (guint i = 0; i < all->len; i++) {
      former[i] = entries[i];
      starts[(former[i].rank >> shift & 0xff) + 1]++;
    }
    for (guint byte = 1; byte < 256; byte++)
      starts[byte] += starts[byte - 1];
    for (guint i = 0; i < all->len; i++)
      entries[starts[former[i].rank >> shift & 0xff]++] = former[i];
  }
}

LtsDecisionList *lts_decision_list_open(const char *path, const LtsDecisionQuery *query,
                                        GCancellable *cancellable, GError **error) {
  g_autoptr(LtsDecisionList) list = g_new(LtsDecisionList, 1);
  *list = (LtsDecisionList){lts_store_open(path, LTS_STORE_EXISTING, error),
                            query->table ? lts_decision_table_ref(query->table)
                                         : lts_decision_table_new(),
                            .run = query->run,
                            query->kind,
                            g_array_new(FALSE, FALSE, sizeof(Entry)),
                            g_array_new(FALSE, FALSE, sizeof(Group)),
                            g_array_new(FALSE, FALSE, sizeof(LtsTally))};
  if (!list->store || !(list->modules = lts_decision_table_read(
                            list->table, list->store, query->run, query->kind, cancellable, error)))
    return NULL;
  Choosing self = {list, query};
  lts_sql_begin(list->store, LTS_SQL_READ);
  choose_decisions(&self);
  if (lts_decision_query_lists_groups(query))
    g_array_sort_with_data(list->entries, by_interest, list);
  if (!lts_decision_query_lists_groups(query) || query->order != LTS_BY_INTEREST)
    sort_entries(&self);
  for (LtsDecisionPart part = 0; part <= LTS_PART_PLACE; part++) {
    g_clear_pointer(&self.matches[part], g_hash_table_unref);
    g_clear_pointer(&self.ranks[part], g_hash_table_unref);
  }
  return lts_sql_end(list->store, error) ? g_steal_pointer(&list) : NULL;
}

void lts_decision_list_close(LtsDecisionList *list) {
  g_clear_pointer(&list->store, lts_store_close);
  lts_decision_table_unref(list->table);
  g_array_unref(list->entries);
  g_array_unref(list->groups);
  g_array_unref(list->tallies);
  g_free(list);
}

guint lts_decision_list_get_length(const LtsDecisionList *list) {
  return list->entries->len;
}

const GArray *lts_decision_list_get_tallies(const LtsDecisionList *list) {
  return list->tallies;
}

static void read_entry(LtsDecisionList *list, const Entry *entry, LtsDecisionFunc func,
                       gpointer data) {
  static const char select[] = "SELECT " NAME("?2") ", " NAME("?3") ", " TEXT("?4") ", " TEXT(
      "?5") ", CASE ?6 % 3"
            " WHEN 0 THEN " TEXT("?6 / 3") " WHEN 1 THEN " NOT_IMPORTED TEXT(
                "?6 / 3") " ELSE (SELECT word FROM verdicts WHERE verdict = ?6 / 3) END FROM "
                          "run_rows WHERE id = ?1";
  const LtsDecisionRow *row = entry->row;
  const Group *group = get_group(list, entry);
  g_autofree char *key = group ? g_strdup_printf("%" G_GINT64_FORMAT, group->key) : NULL;
  LtsListedDecision decision = {.line = row->line,
                                .taken = row->result == LTS_RESULT_TAKEN,
                                .has_amount = row->has_amount,
                                .is_partial = row->is_partial,
                                .amount = row->has_amount ? row->amount : 0,
                                .threshold = row->threshold,
                                .backend = row->module,
                                .position = row->position,
                                .callee_guid =
                                    list->kind == LTS_DECISIONS_INLINES ? row->callee_guid : 0,
                                .caller_guid = row->caller_guid,
                                .key = group ? key : "",
                                .n_taken = group ? group->counts[LTS_RESULT_TAKEN] : 0,
                                .n_refused = group ? group->counts[LTS_RESULT_REFUSED] : 0,
                                .n_external = group ? group->counts[LTS_RESULT_EXTERNAL] : 0};
  LtsRows rows = lts_sql_query(list->store, select, list->run, row->callee, row->caller,
                               g_array_index(list->modules, LtsDecisionModule, row->module).name,
                               row->place, row->reason);
  if (lts_rows_next(&rows, &decision.callee, &decision.caller, &decision.module, &decision.place,
                    &decision.reason))
    func(&decision, data);
  else
    lts_sql_abort_deleted(list->store);
}

gboolean lts_decision_list_read(LtsDecisionList *list, guint first, guint count,
                                LtsDecisionFunc func, gpointer data, GError **error) {
  g_assert(first + count <= list->entries->len);
  lts_sql_begin(list->store, LTS_SQL_READ);
  for (guint i = first; i < first + count && !list->store->failure; i++)
    read_entry(list, &g_array_index(list->entries, Entry, i), func, data);
  return lts_sql_end(list->store, error);
}
