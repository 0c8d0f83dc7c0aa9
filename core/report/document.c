#include "core/report/document.h"

#include <string.h>

static void add_span(LtsDoc *node, const LtsField *field) {
  LtsField span = *field;
  span.text = g_strdup(field->text);
  span.whole = g_strdup(field->whole);
  span.label = g_strdup(field->label);
  span.json = NULL;
  g_array_append_val(node->spans, span);
}

static void add_words(LtsDoc *node, const char *text, gsize length) {
  LtsField span = {.type = LTS_FIELD_TEXT, .text = g_strndup(text, length), .id = LTS_NONE};
  g_array_append_val(node->spans, span);
}

/* `unnamed` is where the search for the next field without a key begins. */
static const LtsField *find_field(const LtsField *fields, const LtsField **unnamed, const char *key,
                                  gsize length) {
  for (const LtsField *field = length ? fields : *unnamed; field->type != LTS_FIELD_END; field++) {
    if (length == 0 && !field->key) {
      *unnamed = field + 1;
      return field;
    }
    if (field->key && strlen(field->key) == length && strncmp(field->key, key, length) == 0)
      return field;
  }
  return NULL;
}

/* Braces around anything but a key are words. */
static void fill_in(LtsDoc *node, const char *format, const LtsField *fields) {
  const LtsField *unnamed = fields;
  const char *words = format;
  for (const char *open = strchr(format, '{'); open; open = strchr(open + 1, '{')) {
    const char *close = strchr(open, '}');
    const LtsField *field =
        close ? find_field(fields, &unnamed, open + 1, (gsize)(close - open - 1)) : NULL;
    if (!field)
      continue;
    if (open > words)
      add_words(node, words, (gsize)(open - words));
    add_span(node, field);
    words = close + 1;
  }
  if (*words)
    add_words(node, words, strlen(words));
}

LtsDoc *lts_doc_extend(LtsDoc *node, const char *format, LtsField *fields) {
  if (format)
    fill_in(node, format, fields);
  for (LtsField *field = fields; field->type != LTS_FIELD_END; field++) {
    if (!format && node->type == LTS_DOC_ROW)
      add_span(node, field);
    if (field->key && *field->key != '_')
      json_object_set_member(node->members, field->key, g_steal_pointer(&field->json));
    lts_field_clear(field);
  }
  return node;
}

LtsDoc *lts_doc_add(LtsDoc *parent, LtsDocType type, const char *key, const char *label,
                    const char *format, LtsField *fields) {
  LtsDoc *node = g_new(LtsDoc, 1);
  *node = (LtsDoc){.key = key,
                   .media = LTS_IN_WORDS | LTS_IN_JSON,
                   .link = {LTS_NONE, LTS_NONE, LTS_NONE},
                   .type = type,
                   .label = g_strdup(label),
                   .spans = g_array_new(FALSE, FALSE, sizeof(LtsField)),
                   .members = json_object_new(),
                   .children = g_ptr_array_new_with_free_func((GDestroyNotify)lts_doc_free)};
  g_array_set_clear_func(node->spans, (GDestroyNotify)lts_field_clear);
  if (parent)
    g_ptr_array_add(parent->children, node);
  return lts_doc_extend(node, format, fields);
}

LtsDoc *lts_doc_add_table(LtsDoc *parent, const char *key, const char *const *headings) {
  LtsDoc *table = lts_doc_add(parent, LTS_DOC_TABLE, key, NULL, NULL, LTS_FIELDS());
  for (; *headings; headings++)
    add_words(table, *headings, strlen(*headings));
  return table;
}

LtsDoc *lts_doc_listing(LtsDoc *parent, const char *key, const char *text) {
  return lts_doc_add(parent, LTS_DOC_LISTING, key, NULL, "{}", LTS_FIELDS(lts_code(NULL, text)));
}

LtsDoc *lts_doc_offer(LtsDoc *parent, const char *label, const char *first, const char *second) {
  return lts_doc_only(lts_doc_add(parent, LTS_DOC_OFFER, NULL, label, second ? "{}{}" : "{}",
                                  LTS_FIELDS(lts_code(NULL, first), lts_code(NULL, second))),
                      LTS_IN_WINDOW);
}

LtsDoc *lts_doc_offer_all(LtsDoc *parent, const char *label, const char *const *assignments) {
  LtsDoc *offer = lts_doc_offer(parent, label, assignments[0], NULL);
  while (*++assignments)
    lts_doc_append(offer, "{}", lts_code(NULL, *assignments));
  return offer;
}

LtsDoc *lts_doc_only(LtsDoc *node, LtsMedia media) {
  node->media = media;
  return node;
}

LtsDoc *lts_doc_keyed(LtsDoc *node, const char *key) {
  node->key = key;
  return node;
}

LtsDoc *lts_doc_toned(LtsDoc *node, LtsTone tone) {
  node->tone = tone;
  return node;
}

LtsDoc *lts_doc_linked(LtsDoc *node, LtsSymbolId symbol, LtsSymbolId caller, LtsModuleId module) {
  node->link.symbol = symbol;
  node->link.caller = caller;
  node->link.module = module;
  return node;
}

void lts_doc_free(LtsDoc *document) {
  g_free(document->label);
  g_array_unref(document->spans);
  json_object_unref(document->members);
  g_ptr_array_unref(document->children);
  g_free(document);
}

char *lts_doc_dup_words(const LtsDoc *node, gboolean whole) {
  GString *text = g_string_new(NULL);
  for (guint i = 0; i < node->spans->len; i++) {
    const LtsField *span = lts_doc_get_span(node, i);
    g_string_append(text, whole && span->whole ? span->whole : span->text);
  }
  return g_string_free(text, FALSE);
}

gboolean lts_doc_is_shown(const LtsDoc *node, LtsMedia medium) {
  if (!(node->media & medium))
    return FALSE;
  gboolean is_frame =
      node->type == LTS_DOC_SECTION || node->type == LTS_DOC_LIST || node->type == LTS_DOC_TABLE;
  if (!is_frame && node->spans->len > 0)
    return TRUE;
  for (guint i = 0; i < node->children->len; i++)
    if (lts_doc_is_shown(node->children->pdata[i], medium))
      return TRUE;
  return FALSE;
}

LtsFieldType lts_doc_get_column_type(const LtsDoc *table, guint column, LtsMedia medium) {
  LtsFieldType type = LTS_FIELD_MISSING;
  for (guint i = 0; i < table->children->len && type != LTS_FIELD_FIGURE; i++) {
    const LtsDoc *row = table->children->pdata[i];
    g_assert(row->type == LTS_DOC_ROW && (column < row->spans->len || !(row->media & medium)));
    if (row->media & medium && *lts_doc_get_span(row, column)->text)
      type = lts_doc_get_span(row, column)->type;
  }
  return type;
}

gboolean lts_doc_has_headings(const LtsDoc *table) {
  g_autofree char *headings = lts_doc_dup_words(table, FALSE);
  return *headings != '\0';
}
