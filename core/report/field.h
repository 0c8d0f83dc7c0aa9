/* The typed values of a document: each has one form for people and another for JSON.
 *
 * `key` names the value in a sentence's format and in JSON. A value whose key is NULL, or begins
 * with `_`, is for people only. The node that is given a field owns it, so a field is used once. */
#pragma once

#include "core/analysis/names/names.h"
#include "core/base/format.h"

#include <json-glib/json-glib.h>

typedef enum {
  LTS_FIELD_END,     /* Ends an array of fields. */
  LTS_FIELD_MISSING, /* null in JSON. A column that has nothing else is left out. */
  LTS_FIELD_TEXT,
  LTS_FIELD_FIGURE,
  LTS_FIELD_CODE, /* Something to type: never wrapped or cut. */
  LTS_FIELD_SYMBOL,
  LTS_FIELD_MODULE,
} LtsFieldType;

typedef struct {
  LtsFieldType type;
  const char *key; /* Must outlive the document. */
  char *text;      /* What people read. Any bytes. */
  char *whole;     /* What `text` is short for, or NULL. */
  char *label;     /* Of a module, in the window; or NULL. */
  JsonNode *json;
  double number; /* Of a figure, for sorting and for bars. */
  guint32 id;    /* What a symbol or a module links to in the run's index, or LTS_NONE. */
} LtsField;

LtsField lts_missing(const char *key);
LtsField lts_flag(const char *key, gboolean value);

/* In these, NULL makes a missing value. */
LtsField lts_text(const char *key, const char *text);
LtsField lts_code(const char *key, const char *text);
/* A member of an enumeration: `name` for JSON, and a translated `label` for people. */
LtsField lts_word(const char *key, const char *name, const char *label);
#define lts_kind(name) lts_text("kind", name)
/* An array in JSON. `texts` ends with NULL. */
LtsField lts_texts(const char *key, const char *const *texts);

LtsField lts_count(const char *key, gint64 count);   /* 1,234 */
LtsField lts_id(const char *key, gint64 number);     /* 1234: a run, a line, a knob's value. */
LtsField lts_change(const char *key, gint64 change); /* +1,234 */
/* In these, a negative number (LTS_UNMEASURED) makes a missing value. */
LtsField lts_measured(const char *key, gint64 count); /* 1,234 */
LtsField lts_bytes(const char *key, gint64 bytes);    /* 1.2 MB */
/* In these, NAN does. */
LtsField lts_number(const char *key, double number);               /* 0.7 */
LtsField lts_seconds(const char *key, double seconds);             /* 35 ms */
LtsField lts_percent(const char *key, double share);               /* 12.5%; 0.125 in JSON. */
LtsField lts_growth(const char *key, double before, double after); /* +12.5%; the same. */
/* A figure that the caller has formatted. It takes `json`, which is optional. */
LtsField lts_figure(const char *key, double number, const char *text, JsonNode *json);

/* People read the short name. A sentence in JSON has the whole one, and the member has what to
 * type for this symbol alone. LTS_NONE makes a missing value. */
LtsField lts_symbol(const char *key, const LtsNames *names, LtsSymbolId symbol);
/* The same by its linker's name, which need not be in the index. It links nowhere. */
LtsField lts_symbol_named(const char *key, const LtsNames *names, const char *name);
LtsField lts_module(const char *key, const LtsIndex *index, LtsModuleId module);
/* By its name. If `index`, which is optional, has it, the window shows its label there. */
LtsField lts_module_in(const char *key, const LtsIndex *index, const char *name);
/* For a file that is no module. */
LtsField lts_module_named(const char *key, const char *name);

void lts_field_clear(LtsField *field);
