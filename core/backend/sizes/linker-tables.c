/* A table's entry names its symbol by number or by address. A symbol of a shared library has an
 * account under the linker. What is left of a table, such as its header, is the linker's own. */
#include "core/backend/sizes/linker-tables.h"

#include "core/formats/guid.h"

#include <string.h>

#define WORD 8
#define PLT_ENTRY 16
#define UNWIND_INDEX_HEADER 12

typedef struct {
  const GArray *tables;
  LtsLedger *ledger;
  GPtrArray *symbols;  /* The LtsAccount of each dynamic symbol; NULL for the first. */
  GArray *name_sizes;  /* guint64, of each. */
  GHashTable *slots;   /* From an address that a relocation fills for a symbol to its account. */
  GPtrArray *imported; /* The account of each entry of the PLT. */
} Program;

/* A table that is being charged. */
typedef struct {
  const LtsLinkerTable *table;
  LtsByteKind kind;
  guint64 left;
} Bill;

static void charge(Bill *bill, LtsAccount *account, guint64 bytes) {
  if (!account)
    return;
  bytes = MIN(bytes, bill->left);
  bill->left -= bytes;
  lts_ledger_charge(account, (LtsSizeRow){bill->table->section, .bytes = bytes, bill->kind});
}

static guint64 count_entries(const LtsLinkerTable *table, gsize size) {
  return table && table->data ? table->placement->size / size : 0;
}

#define READ_ENTRY(table, i, entry) \
  memcpy(&(entry), (table)->data + (i) * sizeof(entry), sizeof(entry))

static const LtsLinkerTable *find_table(const Program *program, const char *name) {
  for (guint i = 0; i < program->tables->len; i++) {
    const LtsLinkerTable *table = &g_array_index(program->tables, LtsLinkerTable, i);
    if (g_str_equal(table->placement->name.section, name))
      return table;
  }
  return NULL;
}

static void read_symbols(Program *program) {
  const LtsLinkerTable *symbols = find_table(program, ".dynsym");
  const LtsLinkerTable *names = find_table(program, ".dynstr");
  guint64 n_bytes = count_entries(names, 1);
  for (guint64 i = 0; n_bytes > 0 && i < count_entries(symbols, sizeof(Elf64_Sym)); i++) {
    Elf64_Sym symbol;
    READ_ENTRY(symbols, i, symbol);
    guint64 start = MIN(symbol.st_name, n_bytes);
    g_autofree char *name = g_strndup((const char *)names->data + start,
                                      strnlen((const char *)names->data + start, n_bytes - start));
    gboolean has_address = symbol.st_shndx != SHN_UNDEF && ELF64_ST_TYPE(symbol.st_info) != STT_TLS;
    LtsAccount *account = has_address ? lts_ledger_find(program->ledger, symbol.st_value) : NULL;
    if (account)
      account->is_unused = FALSE;
    if (*name && (!account || !*account->symbol))
      account = lts_ledger_open(program->ledger, "", name, lts_guid_compute(name, NULL));
    guint64 size = strlen(name) + 1;
    g_ptr_array_add(program->symbols, *name ? account : NULL);
    g_array_append_val(program->name_sizes, size);
  }
}

static LtsAccount *find_target(const Program *program, const Elf64_Rela *relocation) {
  guint64 symbol = ELF64_R_SYM(relocation->r_info), type = ELF64_R_TYPE(relocation->r_info);
  if (type == R_X86_64_RELATIVE || type == R_X86_64_IRELATIVE)
    return lts_ledger_find(program->ledger, (guint64)relocation->r_addend);
  return symbol < program->symbols->len ? program->symbols->pdata[symbol] : NULL;
}

/* A relocation is for the variable that it fills. A slot of the GOT, an entry of the list of
 * constructors and a copy of a library's variable are there for their target instead. */
static void charge_relocations(Program *program, Bill *bill) {
  for (guint64 i = 0; i < count_entries(bill->table, sizeof(Elf64_Rela)); i++) {
    Elf64_Rela relocation;
    READ_ENTRY(bill->table, i, relocation);
    LtsAccount *place = lts_ledger_find(program->ledger, relocation.r_offset);
    LtsAccount *target = place && *place->symbol ? NULL : find_target(program, &relocation);
    if (!place && target)
      g_hash_table_insert(program->slots, GSIZE_TO_POINTER(relocation.r_offset), target);
    if (ELF64_R_TYPE(relocation.r_info) == R_X86_64_JUMP_SLOT)
      g_ptr_array_add(program->imported, target);
    charge(bill, target ? target : place, sizeof relocation);
  }
}

/* An even word is an address. An odd one has a bit for each of the next 63 words, and is charged to
 * the first of them. */
static void charge_packed_relocations(Program *program, Bill *bill) {
  guint64 next = 0, word;
  for (guint64 i = 0; i < count_entries(bill->table, WORD); i++) {
    READ_ENTRY(bill->table, i, word);
    guint64 address =
        word > 1 && word & 1 ? next + WORD * (guint64)__builtin_ctzll(word >> 1) : word;
    next = word & 1 ? next + (guint64)63 * WORD : word + WORD;
    charge(bill, lts_ledger_find(program->ledger, address), WORD);
  }
}

static void charge_each(Bill *bill, const GPtrArray *accounts, guint first, guint64 bytes) {
  for (guint i = first; i < accounts->len; i++)
    charge(bill, accounts->pdata[i], bytes);
}

static void charge_symbols(Program *program, Bill *bill) {
  charge_each(bill, program->symbols, 0, sizeof(Elf64_Sym));
}

static void charge_versions(Program *program, Bill *bill) {
  charge_each(bill, program->symbols, 0, sizeof(Elf64_Half));
}

static void charge_names(Program *program, Bill *bill) {
  for (guint i = 0; i < program->symbols->len; i++)
    charge(bill, program->symbols->pdata[i], g_array_index(program->name_sizes, guint64, i));
}

/* lld gives each symbol a bucket and a link of a chain. */
static void charge_hashes(Program *program, Bill *bill) {
  charge_each(bill, program->symbols, 0, 2 * sizeof(Elf64_Word));
}

/* The second word is the first symbol that the table has. */
static void charge_gnu_hashes(Program *program, Bill *bill) {
  Elf64_Word first = G_MAXUINT32;
  if (count_entries(bill->table, sizeof first) > 1)
    READ_ENTRY(bill->table, 1, first);
  charge_each(bill, program->symbols, first, sizeof(Elf64_Word));
}

static void charge_stubs(Program *program, Bill *bill) {
  charge_each(bill, program->imported, 0, PLT_ENTRY);
}

/* A slot without a relocation holds an address already. */
static void charge_slots(Program *program, Bill *bill) {
  for (guint64 i = 0, word; i < count_entries(bill->table, WORD); i++) {
    READ_ENTRY(bill->table, i, word);
    LtsAccount *account = g_hash_table_lookup(
        program->slots, GSIZE_TO_POINTER(bill->table->placement->address + i * WORD));
    charge(bill, account ? account : lts_ledger_find(program->ledger, word), WORD);
  }
}

static void charge_copy(Program *program, Bill *bill) {
  const LtsPlacement *placement = bill->table->placement;
  charge(bill, g_hash_table_lookup(program->slots, GSIZE_TO_POINTER(placement->address)),
         placement->size);
}

/* After its header it has a function and an entry for each, both from the table's start. */
static void charge_unwind_index(Program *program, Bill *bill) {
  gint32 offset;
  for (guint64 i = UNWIND_INDEX_HEADER / sizeof offset;
       i < count_entries(bill->table, sizeof offset); i += 2) {
    READ_ENTRY(bill->table, i, offset);
    charge(bill, lts_ledger_find(program->ledger, bill->table->placement->address + offset),
           2 * sizeof offset);
  }
}

/* An entry has its length, its CIE, and the way from there to its function. A CIE has 0 for the
 * second, and is the linker's. */
static void charge_unwind_entries(Program *program, Bill *bill) {
  struct {
    guint32 length, cie;
    gint32 function;
  } head;
  const LtsLinkerTable *table = bill->table;
  for (guint64 at = 0; at + sizeof head <= count_entries(table, 1);
       at += sizeof head.length + head.length) {
    memcpy(&head, table->data + at, sizeof head);
    guint64 function = table->placement->address + at + 2 * sizeof(guint32) + head.function;
    charge(bill, head.cie ? lts_ledger_find(program->ledger, function) : NULL,
           sizeof head.length + head.length);
  }
}

/* Relocations come first, as they say whose each slot is. */
static const struct {
  const char *name;
  LtsByteKind kind;
  void (*charge)(Program *program, Bill *bill);
} rules[] = {
    {".rela.dyn", LTS_BYTES_RELOCATION, charge_relocations},
    {".rela.plt", LTS_BYTES_RELOCATION, charge_relocations},
    {".relr.dyn", LTS_BYTES_RELOCATION, charge_packed_relocations},
    {".dynsym", LTS_BYTES_DYNAMIC_SYMBOL, charge_symbols},
    {".dynstr", LTS_BYTES_DYNAMIC_SYMBOL, charge_names},
    {".gnu.version", LTS_BYTES_DYNAMIC_SYMBOL, charge_versions},
    {".hash", LTS_BYTES_DYNAMIC_SYMBOL, charge_hashes},
    {".gnu.hash", LTS_BYTES_DYNAMIC_SYMBOL, charge_gnu_hashes},
    {".plt", LTS_BYTES_LINKAGE, charge_stubs},
    {".plt.sec", LTS_BYTES_LINKAGE, charge_stubs},
    {".iplt", LTS_BYTES_LINKAGE},
    {".got", LTS_BYTES_LINKAGE, charge_slots},
    {".got.plt", LTS_BYTES_LINKAGE, charge_slots},
    {".bss", LTS_BYTES_VARIABLE, charge_copy},
    {".bss.rel.ro", LTS_BYTES_VARIABLE, charge_copy},
    {".eh_frame_hdr", LTS_BYTES_UNWIND, charge_unwind_index},
    {".eh_frame", LTS_BYTES_UNWIND, charge_unwind_entries},
    {NULL, LTS_BYTES_OTHER},
};

void lts_linker_tables_charge(const GArray *tables, LtsLedger *ledger) {
  g_autoptr(GPtrArray) symbols = g_ptr_array_new();
  g_autoptr(GPtrArray) imported = g_ptr_array_new();
  g_autoptr(GArray) name_sizes = g_array_new(FALSE, FALSE, sizeof(guint64));
  g_autoptr(GHashTable) slots = g_hash_table_new(NULL, NULL);
  g_autofree gboolean *is_charged = g_new0(gboolean, tables->len + 1);
  Program program = {tables, ledger, symbols, name_sizes, slots, imported};
  read_symbols(&program);
  for (gsize rule = 0; rule < G_N_ELEMENTS(rules); rule++) {
    for (guint i = 0; i < tables->len; i++) {
      const LtsLinkerTable *table = &g_array_index(tables, LtsLinkerTable, i);
      if (is_charged[i] ||
          (rules[rule].name && !g_str_equal(rules[rule].name, table->placement->name.section)))
        continue;
      is_charged[i] = TRUE;
      Bill bill = {table, rules[rule].kind, table->placement->size};
      if (rules[rule].charge)
        rules[rule].charge(&program, &bill);
      charge(&bill, lts_ledger_open_input(ledger, ""), bill.left);
    }
  }
}
