/* The records of a summary block. Private to the bitcode reader. */
#pragma once

#include "core/formats/bitstream.h"
#include "core/summary/summary.h"

/* A summary while it is being read. */
typedef struct {
  GArray *values; /* LtsValue */
  GArray *defs;   /* LtsSummaryDef */
  GArray *edges;  /* LtsEdge */
  GString *text;  /* Begins with an empty string. */
  gsize max_text;
  guint32 source_file;
  guint32 producer;
  guint32 flags;
  guint32 index_flags;
  guint64 n_blocks;
  guint64 hash;
  guint n_parts;          /* Modules met in the file so far. */
  guint32 first_value;    /* Of the one being read. */
  guint summarized_parts; /* What `n_parts` was at the last summary block: each has one. */
} LtsSummaryDraft;

gboolean lts_summary_draft_read_block(LtsSummaryDraft *draft, const LtsBitEntry *entry,
                                      GError **error);
gboolean lts_fail_damaged_bitcode(GError **error);
