/* The sections that the linker makes itself. Each entry is charged to the symbol that needs it. */
#pragma once

#include "core/backend/sizes/ledger.h"
#include "core/backend/sizes/link-map.h"

/* One of them, in the program. */
typedef struct {
  const LtsPlacement *placement;
  const char *section; /* The program's. */
  const guint8 *data;  /* NULL if it takes no room in the file. */
} LtsLinkerTable;

/* Charges every byte of an array of LtsLinkerTable. The ledger has the marks of all objects. */
void lts_linker_tables_charge(const GArray *tables, LtsLedger *ledger);
