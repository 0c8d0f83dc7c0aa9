#include "core/backend/sizes/ledger.h"

#include "core/base/order.h"

struct LtsEntry {
  LtsSizeRow row;
  LtsEntry *next;
};

typedef struct {
  const char *name;
  GHashTable *accounts; /* By GUID. */
} Input;

typedef struct {
  guint64 address;
  guint64 size;
  LtsAccount *account;
} Mark;

struct LtsLedger {
  GPtrArray *inputs;
  GHashTable *by_name;
  GArray *marks;
  gboolean is_sorted;
  GStringChunk *text;
};

static void free_account(gpointer data) {
  LtsAccount *account = data;
  for (LtsEntry *entry = account->entries, *next; entry; entry = next) {
    next = entry->next;
    g_free(entry);
  }
  g_free(account);
}

static void free_input(gpointer input) {
  g_hash_table_unref(((Input *)input)->accounts);
  g_free(input);
}

LtsLedger *lts_ledger_new(void) {
  LtsLedger ledger = {g_ptr_array_new_with_free_func(free_input),
                      g_hash_table_new(g_str_hash, g_str_equal),
                      g_array_new(FALSE, FALSE, sizeof(Mark)), .text = g_string_chunk_new(1 << 16)};
  return g_memdup2(&ledger, sizeof ledger);
}

void lts_ledger_free(LtsLedger *ledger) {
  g_ptr_array_unref(ledger->inputs);
  g_hash_table_unref(ledger->by_name);
  g_array_unref(ledger->marks);
  g_string_chunk_free(ledger->text);
  g_free(ledger);
}

LtsAccount *lts_ledger_open(LtsLedger *ledger, const char *input, const char *symbol,
                            guint64 guid) {
  Input *found = g_hash_table_lookup(ledger->by_name, input);
  if (!found) {
    found = g_new(Input, 1);
    *found = (Input){g_string_chunk_insert(ledger->text, input),
                     g_hash_table_new_full(NULL, NULL, NULL, free_account)};
    g_ptr_array_add(ledger->inputs, found);
    g_hash_table_insert(ledger->by_name, (gpointer)found->name, found);
  }
  LtsAccount *account = g_hash_table_lookup(found->accounts, GSIZE_TO_POINTER(guid));
  if (!account) {
    account = g_new(LtsAccount, 1);
    *account = (LtsAccount){g_string_chunk_insert(ledger->text, symbol), guid};
    g_hash_table_insert(found->accounts, GSIZE_TO_POINTER(guid), account);
  }
  return account;
}

void lts_ledger_charge(LtsAccount *account, LtsSizeRow row) {
  if (row.bytes == 0)
    return;
  for (LtsEntry *entry = account->entries; entry; entry = entry->next) {
    if (entry->row.kind == row.kind && entry->row.fate == row.fate &&
        g_str_equal(entry->row.section, row.section)) {
      entry->row.bytes += row.bytes;
      return;
    }
  }
  row.symbol = account->symbol;
  row.guid = account->guid;
  row.twin = row.twin ? row.twin : "";
  account->entries = g_memdup2(&(LtsEntry){row, account->entries}, sizeof(LtsEntry));
}

void lts_ledger_mark(LtsLedger *ledger, guint64 address, guint64 size, LtsAccount *account) {
  g_array_append_val(ledger->marks, ((Mark){address, size, account}));
}

static int compare_marks(gconstpointer a, gconstpointer b) {
  return LTS_COMPARE(((const Mark *)a)->address, ((const Mark *)b)->address);
}

LtsAccount *lts_ledger_find(LtsLedger *ledger, guint64 address) {
  if (!ledger->is_sorted)
    g_array_sort(ledger->marks, compare_marks);
  ledger->is_sorted = TRUE;
  const Mark *marks = (const Mark *)ledger->marks->data;
  guint low = 0, high = ledger->marks->len;
  while (high - low > 1) {
    guint middle = (low + high) / 2;
    *(marks[middle].address <= address ? &low : &high) = middle;
  }
  return low < high && address - marks[low].address < marks[low].size ? marks[low].account : NULL;
}

static int compare_rows(gconstpointer first, gconstpointer second) {
  const LtsSizeRow *a = first, *b = second;
  if (a->guid != b->guid)
    return LTS_COMPARE(a->guid, b->guid);
  if (a->kind != b->kind)
    return LTS_COMPARE(a->kind, b->kind);
  return a->fate != b->fate ? LTS_COMPARE(a->fate, b->fate) : strcmp(a->section, b->section);
}

static void add_rows(gpointer guid, gpointer data, gpointer rows) {
  const LtsAccount *account = data;
  for (const LtsEntry *entry = account->entries; entry; entry = entry->next) {
    LtsSizeRow row = entry->row;
    if (account->is_unused && row.kind == LTS_BYTES_FUNCTION && row.fate == LTS_KEPT)
      row.fate = LTS_KEPT_UNUSED;
    g_array_append_val((GArray *)rows, row);
  }
}

GBytes *lts_ledger_pack(LtsLedger *ledger) {
  g_autoptr(GArray) inputs = lts_sized_inputs_new();
  g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(LtsSizeRow));
  for (guint i = 0; i < ledger->inputs->len; i++) {
    const Input *input = ledger->inputs->pdata[i];
    g_hash_table_foreach(input->accounts, add_rows, g_array_set_size(rows, 0));
    g_array_sort(rows, compare_rows);
    if (rows->len > 0)
      lts_sized_inputs_add(inputs, input->name, rows);
  }
  return lts_program_sizes_pack(inputs);
}
