/* A document: what a command or a view has to say, built once and rendered as text, JSON, HTML or
 * widgets. It copies what it is given, so it can outlive the run and cross threads.
 *
 *   g_autoptr(LtsDoc) doc = lts_doc_section(NULL, NULL, _("Run {id}"), lts_id("id", 3));
 *   lts_doc_say(doc, _("Size"), _("{text_bytes} bytes"), lts_count("text_bytes", 9120));
 *   LtsDoc *steps = lts_doc_list(doc, "steps", NULL);
 *   lts_doc_say(steps, _("Import"), _("{callee} is too large."), lts_kind("too_large"),
 *               lts_symbol("callee", names, symbol));
 *
 *   Run 3                            {"id": 3, "text_bytes": 9120,
 *   Size    9,120 bytes               "steps": [{"kind": "too_large", "callee": "_Z5parsev",
 *   Import  parse is too large.                  "sentence": "parse() is too large."}]}
 *
 * In a format, `{key}` stands for the field with that key, and `{}` for the next one without a key.
 * Fields that it does not name are for JSON alone. Never put a user's text into a format.
 *
 * JSON has the shape of the keys. A list or a table with a key is an array, whose elements are the
 * items, rows and sentences under it. A section or a row with a key is an object. Any other node
 * adds its fields to the object around it, so people's layout need not be JSON's. Lists of one key
 * in one object are one array. */
#pragma once

#include "core/base/i18n.h"
#include "core/report/field.h"

typedef enum {
  LTS_DOC_SECTION,
  LTS_DOC_LIST,
  LTS_DOC_ITEM,
  LTS_DOC_TABLE,
  LTS_DOC_ROW,
  LTS_DOC_SENTENCE,
  LTS_DOC_LISTING,
  LTS_DOC_OFFER,
} LtsDocType;

typedef enum {
  LTS_IN_TEXT = 1 << 0,
  LTS_IN_JSON = 1 << 1,
  LTS_IN_HTML = 1 << 2,
  LTS_IN_WINDOW = 1 << 3,
  LTS_IN_WORDS = LTS_IN_TEXT | LTS_IN_HTML | LTS_IN_WINDOW,
} LtsMedia;

typedef enum {
  LTS_TONE_PLAIN,
  LTS_TONE_QUIET,
  LTS_TONE_GOOD,
  LTS_TONE_BAD,
} LtsTone;

/* A node, and the document if it has no parent. The first group of members may be set freely. */
typedef struct {
  const char *key; /* Of a sentence: the member for its words; in an array, "sentence" if NULL. */
  LtsMedia media;  /* Where it and all under it appear; at first, everywhere. */
  LtsTone tone;
  int bar_column;   /* Of a table: the column that HTML also draws as bars, or 0. */
  double bar_start; /* Of a row: where its bar begins, for a timeline. */
  struct {
    LtsSymbolId symbol;
    LtsSymbolId caller;
    LtsModuleId module;
  } link; /* Of an item, a row or a sentence: what the window selects for it. LTS_NONE at first. */

  LtsDocType type;
  char *label;
  GArray *spans;       /* LtsField: a heading's or sentence's words; a table's or row's cells. */
  JsonObject *members; /* The keyed fields. */
  GPtrArray *children; /* LtsDoc */
} LtsDoc;

/* Each adds a node to `parent`, which owns it, and returns it. With a NULL parent it is a new
 * document. Keys, headings and labels are optional. People see no section, list or table that has
 * nothing in it. */
#define lts_doc_section(parent, key, heading, ...) \
  lts_doc_add(parent, LTS_DOC_SECTION, key, NULL, heading, LTS_FIELDS(__VA_ARGS__))
#define lts_doc_list(parent, key, heading, ...) \
  lts_doc_add(parent, LTS_DOC_LIST, key, NULL, heading, LTS_FIELDS(__VA_ARGS__))
/* A section that is one element of a list. The window makes it a card. */
#define lts_doc_item(list, heading, ...) \
  lts_doc_add(list, LTS_DOC_ITEM, NULL, NULL, heading, LTS_FIELDS(__VA_ARGS__))
/* The labels of a section's sentences make a column. */
#define lts_doc_say(parent, label, format, ...) \
  lts_doc_add(parent, LTS_DOC_SENTENCE, NULL, label, format, LTS_FIELDS(__VA_ARGS__))
/* A sentence that JSON leaves out, even in a list. */
#define lts_doc_note(parent, ...) lts_doc_only(lts_doc_say(parent, NULL, __VA_ARGS__), LTS_IN_WORDS)
/* Takes a heading for each column; if all are "", there is no line of headings. */
#define lts_doc_table(parent, key, ...) \
  lts_doc_add_table(parent, key, (const char *[]){__VA_ARGS__, NULL})
/* Takes a field for each column, and then any for JSON alone. Sentences can go under a row. */
#define lts_doc_row(table, ...) \
  lts_doc_add(table, LTS_DOC_ROW, NULL, NULL, NULL, LTS_FIELDS(__VA_ARGS__))
/* Lines of code, shown as they are. */
LtsDoc *lts_doc_listing(LtsDoc *parent, const char *key, const char *text);
/* A button of the window that makes one or two assignments, as `--set` does. */
LtsDoc *lts_doc_offer(LtsDoc *parent, const char *label, const char *first, const char *second);
/* The same for a list of them, which ends with NULL. */
LtsDoc *lts_doc_offer_all(LtsDoc *parent, const char *label, const char *const *assignments);

/* Adds words to a sentence or a heading or, with a NULL format, cells to a row. */
#define lts_doc_append(node, format, ...) lts_doc_extend(node, format, LTS_FIELDS(__VA_ARGS__))
/* Adds fields for JSON alone. */
#define lts_doc_data(node, ...) lts_doc_extend(node, "", LTS_FIELDS(__VA_ARGS__))

/* These set a member, and return the node. */
LtsDoc *lts_doc_only(LtsDoc *node, LtsMedia media);
LtsDoc *lts_doc_keyed(LtsDoc *node, const char *key);
LtsDoc *lts_doc_toned(LtsDoc *node, LtsTone tone);
LtsDoc *lts_doc_linked(LtsDoc *node, LtsSymbolId symbol, LtsSymbolId caller, LtsModuleId module);

void lts_doc_free(LtsDoc *document);

/* Lines of at most `width` columns, but for code. With 0, nothing is wrapped or cut. */
char *lts_doc_to_text(const LtsDoc *document, guint width);
JsonNode *lts_doc_to_json(const LtsDoc *document);
/* A page that stands alone, with no script. The document's heading is its title. */
char *lts_doc_to_html(const LtsDoc *document);
/* The node's own words in one line, with names short or whole. */
char *lts_doc_dup_words(const LtsDoc *node, gboolean whole);

/* For renderers. */
gboolean lts_doc_is_shown(const LtsDoc *node, LtsMedia medium);
/* LTS_FIELD_FIGURE if any row has a figure there, and LTS_FIELD_MISSING if none has anything. */
LtsFieldType lts_doc_get_column_type(const LtsDoc *table, guint column, LtsMedia medium);
gboolean lts_doc_has_headings(const LtsDoc *table);
#define lts_doc_get_span(node, i) (&g_array_index((node)->spans, LtsField, i))

/* For the macros above, and for fields in an array that ends with LTS_FIELD_END. */
#define LTS_FIELDS(...) ((LtsField[]){__VA_ARGS__ __VA_OPT__(, ){LTS_FIELD_END}})
LtsDoc *lts_doc_add(LtsDoc *parent, LtsDocType type, const char *key, const char *label,
                    const char *format, LtsField *fields);
LtsDoc *lts_doc_add_table(LtsDoc *parent, const char *key, const char *const *headings);
LtsDoc *lts_doc_extend(LtsDoc *node, const char *format, LtsField *fields);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtsDoc, lts_doc_free)
