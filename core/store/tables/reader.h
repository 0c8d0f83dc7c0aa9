/* Reads the text that the large tables name by number: the counterpart of writer.h. Each is looked
 * up once, where a join would look it up for every row. */
#pragma once

#include "core/store/tables/sql.h"

typedef struct {
  GStringChunk *text; /* Borrowed. It holds what is read. */
  GHashTable *names;  /* By id. */
  GHashTable *texts;
} LtsReader;

/* It lives within one transaction. */
LtsReader lts_reader_start(GStringChunk *text);
void lts_reader_clear(LtsReader *reader);

/* Each reads the row's next column: the id of a symbol's name, or of other text. Empty for NULL. */
const char *lts_reader_name(LtsReader *reader, LtsRows *rows);
const char *lts_reader_text(LtsReader *reader, LtsRows *rows);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LtsReader, lts_reader_clear)
