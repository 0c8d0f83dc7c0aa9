/* Partitions: groups of modules that are merged and compiled as one. */
#pragma once

#include "core/thinlink/thinlink.h"

/* Whether the definition ends up as code: live, and the copy that the linker chose. */
gboolean lts_thin_link_emits(const LtsThinLink *link, LtsDefId def);
/* The instructions of those definitions of a module, which is what partitions balance. */
guint64 lts_thin_link_weigh_module(const LtsThinLink *link, LtsModuleId module);

/* Whether the symbol's definition is merged with the module, which then need not import it. */
static inline gboolean lts_partition_defines(const LtsThinLink *link, LtsModuleId module,
                                             LtsSymbolId symbol) {
  LtsDefId copy = link->partition_of ? link->index->symbols[symbol].prevailing : LTS_NONE;
  return copy != LTS_NONE &&
         link->partition_of[link->index->defs[copy].module] == link->partition_of[module];
}

typedef struct {
  LtsModuleId leader; /* Its first module, which has its backend in a run. */
  guint32 n_modules;
  guint64 instructions;
  guint32 n_inner_calls; /* Calls between two of its modules. */
  guint32 n_cut_calls;   /* Calls to another partition. */
} LtsPartition;

/* A call from one partition to another. */
typedef struct {
  LtsDefId caller;
  LtsDefId callee;
  LtsHotness hotness;
  gboolean imported; /* The caller's partition has a copy, so the call can still be inlined. */
} LtsCutCall;

typedef struct {
  GArray *partitions; /* LtsPartition */
  GArray *cut_calls;  /* LtsCutCall, the hottest first. */
  double imbalance;   /* How far the farthest partition is from an even share: 0.1 is 10%. */
} LtsPartitionReport;

/* NULL in a mode without partitions. */
LtsPartitionReport *lts_partition_report_new(const LtsThinLink *link);
void lts_partition_report_free(LtsPartitionReport *report);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtsPartitionReport, lts_partition_report_free)
