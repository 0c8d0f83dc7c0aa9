/* The ledger in which a program's bytes are charged to symbols. Private to this folder. */
#pragma once

#include "core/backend/sizes/pieces.h"

typedef struct LtsEntry LtsEntry;

/* A symbol of an input or, with an empty `symbol`, the input itself. */
struct LtsAccount {
  const char *symbol;
  guint64 guid;
  gboolean is_unused;
  LtsEntry *entries;
};

typedef struct LtsLedger LtsLedger;

LtsLedger *lts_ledger_new(void);
void lts_ledger_free(LtsLedger *ledger);

/* The one account of that input and GUID. It copies the names. */
LtsAccount *lts_ledger_open(LtsLedger *ledger, const char *input, const char *symbol, guint64 guid);
#define lts_ledger_open_input(ledger, input) lts_ledger_open(ledger, input, "", 0)

/* Adds `row.bytes` to the account's row that is like it. The row's texts are borrowed. */
void lts_ledger_charge(LtsAccount *account, LtsSizeRow row);

/* Notes who has these addresses, for what the linker's tables say by address. All marks come before
 * the first search. */
void lts_ledger_mark(LtsLedger *ledger, guint64 address, guint64 size, LtsAccount *account);
/* NULL if nobody has it. */
LtsAccount *lts_ledger_find(LtsLedger *ledger, guint64 address);

/* A packed LtsProgramSizes. An input's rows are in an order that only they themselves decide. */
GBytes *lts_ledger_pack(LtsLedger *ledger);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtsLedger, lts_ledger_free)
