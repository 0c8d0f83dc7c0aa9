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
  LtsSummary header;
  GError *failure;        /* The first. Reading stops there. */
  guint n_parts;          /* Modules met in the file so far. */
  guint32 first_value;    /* Of the one being read. */
  guint summarized_parts; /* What `n_parts` was at the last summary block: each has one. */
} LtsSummaryDraft;

void lts_draft_read_block(LtsSummaryDraft *draft, const LtsBitEntry *entry);
/* Returns `holds`. Otherwise the bitcode is damaged, and that is the draft's failure. */
gboolean lts_draft_expect(LtsSummaryDraft *draft, gboolean holds);
