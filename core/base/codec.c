/* Fields follow each other without gaps. A pointer begins with a count: zero for NULL, and else one
 * more than its length. A text that has come before is given by its number instead. */
#include "core/base/codec.h"

#include <string.h>

#define REPEATED_TEXT (G_GUINT64_CONSTANT(1) << 63)

typedef struct {
  GString *bytes;
  GHashTable *texts; /* Their numbers. */
} Encoder;

static void put_count(Encoder *encoder, guint64 count) {
  /* Seven bits a byte, with the rotation that makes a repeat's number short too. */
  count = count << 1 | count >> 63;
  for (; count >= 0x80; count >>= 7)
    g_string_append_c(encoder->bytes, (char)(count | 0x80));
  g_string_append_c(encoder->bytes, (char)count);
}

static void put_data(Encoder *encoder, const void *data, gsize size) {
  if (size > 0)
    g_string_append_len(encoder->bytes, data, (gssize)size);
}

static void put_text(Encoder *encoder, const char *text) {
  gpointer number;
  if (!text) {
    put_count(encoder, 0);
  } else if (g_hash_table_lookup_extended(encoder->texts, text, NULL, &number)) {
    put_count(encoder, REPEATED_TEXT | GPOINTER_TO_UINT(number));
  } else {
    g_hash_table_insert(encoder->texts, (gpointer)text,
                        GUINT_TO_POINTER(g_hash_table_size(encoder->texts)));
    put_count(encoder, strlen(text) + 1);
    put_data(encoder, text, strlen(text) + 1);
  }
}

static void put_struct(Encoder *encoder, const LtsSchema *schema, const char *value);

static void put_array(Encoder *encoder, const LtsCodecField *field, const GArray *array) {
  put_count(encoder, array ? (guint64)array->len + 1 : 0);
  if (array && !field->schema)
    put_data(encoder, array->data, array->len * field->size);
  for (guint i = 0; array && field->schema && i < array->len; i++)
    put_struct(encoder, field->schema, array->data + i * field->size);
}

static void put_field(Encoder *encoder, const LtsCodecField *field, const void *member) {
  switch (field->kind) {
  case LTS_CODEC_PLAIN:
    put_data(encoder, member, field->size);
    break;
  case LTS_CODEC_TEXT:
    put_text(encoder, *(const char *const *)member);
    break;
  case LTS_CODEC_TEXTS: {
    GStrv texts = *(const GStrv *)member;
    put_count(encoder, texts ? (guint64)g_strv_length(texts) + 1 : 0);
    for (; texts && *texts; texts++)
      put_text(encoder, *texts);
    break;
  }
  case LTS_CODEC_BYTES: {
    GBytes *bytes = *(GBytes *const *)member;
    put_count(encoder, bytes ? g_bytes_get_size(bytes) + 1 : 0);
    if (bytes)
      put_data(encoder, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
    break;
  }
  case LTS_CODEC_STRUCT:
    put_struct(encoder, field->schema, member);
    break;
  case LTS_CODEC_ARRAY:
    put_array(encoder, field, *(const GArray *const *)member);
  }
}

static void put_struct(Encoder *encoder, const LtsSchema *schema, const char *value) {
  for (gsize i = 0; i < schema->n_fields; i++)
    put_field(encoder, &schema->fields[i], value + schema->fields[i].offset);
}

GBytes *lts_encode(const LtsSchema *schema, gconstpointer value) {
  g_autoptr(GHashTable) texts = g_hash_table_new(g_str_hash, g_str_equal);
  Encoder encoder = {g_string_new(NULL), texts};
  put_struct(&encoder, schema, value);
  return g_string_free_to_bytes(encoder.bytes);
}

/* What stands before a decoded struct in memory. Its texts point into `source`. */
typedef struct {
  GBytes *source;
  GSList *lists; /* Of texts. */
  GSList *arrays;
  GSList *slices;
} Holder;

typedef struct {
  Holder *holder;
  const char *next;
  const char *end;
  GPtrArray *texts;
  gboolean damaged;
} Decoder;

/* NULL if there is not that much. */
static const char *take_data(Decoder *decoder, guint64 size) {
  decoder->damaged |= size > (gsize)(decoder->end - decoder->next);
  if (decoder->damaged)
    return NULL;
  decoder->next += size;
  return decoder->next - size;
}

static guint64 take_count(Decoder *decoder) {
  guint64 count = 0;
  const char *byte;
  for (guint shift = 0; shift < 64 && (byte = take_data(decoder, 1)); shift += 7) {
    count |= (guint64)(*byte & 0x7f) << shift;
    if (!(*byte & 0x80))
      break;
  }
  return count >> 1 | count << 63;
}

/* Whether a pointer is there. Each of its `length` parts takes `least` bytes or more. */
static gboolean take_length(Decoder *decoder, gsize least, gsize *length) {
  guint64 count = take_count(decoder);
  *length = count - 1;
  decoder->damaged |= count > 0 && *length > (gsize)(decoder->end - decoder->next) / least;
  return count > 0 && !decoder->damaged;
}

static const char *take_text(Decoder *decoder) {
  guint64 count = take_count(decoder);
  if (count == 0)
    return NULL;
  if ((count ^ REPEATED_TEXT) < decoder->texts->len)
    return decoder->texts->pdata[count ^ REPEATED_TEXT];
  const char *text = take_data(decoder, count);
  decoder->damaged |= text && text[count - 1] != '\0';
  g_ptr_array_add(decoder->texts, (gpointer)text);
  return text;
}

static const char **take_texts(Decoder *decoder) {
  gsize length;
  if (!take_length(decoder, 1, &length))
    return NULL;
  const char **texts = g_new0(const char *, length + 1);
  decoder->holder->lists = g_slist_prepend(decoder->holder->lists, (gpointer)texts);
  for (gsize i = 0; i < length; i++)
    texts[i] = take_text(decoder);
  return texts;
}

static GBytes *take_bytes(Decoder *decoder) {
  gsize length;
  if (!take_length(decoder, 1, &length))
    return NULL;
  Holder *holder = decoder->holder;
  const char *start = g_bytes_get_data(holder->source, NULL);
  GBytes *slice =
      g_bytes_new_from_bytes(holder->source, (gsize)(take_data(decoder, length) - start), length);
  holder->slices = g_slist_prepend(holder->slices, slice);
  return slice;
}

static void take_struct(Decoder *decoder, const LtsSchema *schema, char *value);

static GArray *take_array(Decoder *decoder, const LtsCodecField *field) {
  gsize length;
  if (!take_length(decoder, field->schema ? field->schema->n_fields : field->size, &length))
    return NULL;
  GArray *array = g_array_new(FALSE, TRUE, (guint)field->size);
  decoder->holder->arrays = g_slist_prepend(decoder->holder->arrays, array);
  if (!field->schema)
    return g_array_append_vals(array, take_data(decoder, length * field->size), (guint)length);
  g_array_set_size(array, (guint)length);
  for (gsize i = 0; i < length; i++)
    take_struct(decoder, field->schema, array->data + i * field->size);
  return array;
}

/* A copy of a known size is one instruction, and a large outcome has millions. */
static void take_plain(Decoder *decoder, gsize size, void *member) {
  const char *data = take_data(decoder, size);
  if (data && size == sizeof(guint32))
    memcpy(member, data, sizeof(guint32));
  else if (data && size == sizeof(guint64))
    memcpy(member, data, sizeof(guint64));
  else if (data)
    memcpy(member, data, size);
}

static void take_field(Decoder *decoder, const LtsCodecField *field, void *member) {
  switch (field->kind) {
  case LTS_CODEC_PLAIN:
    take_plain(decoder, field->size, member);
    break;
  case LTS_CODEC_TEXT:
    *(const char **)member = take_text(decoder);
    break;
  case LTS_CODEC_TEXTS:
    *(const char ***)member = take_texts(decoder);
    break;
  case LTS_CODEC_BYTES:
    *(GBytes **)member = take_bytes(decoder);
    break;
  case LTS_CODEC_STRUCT:
    take_struct(decoder, field->schema, member);
    break;
  case LTS_CODEC_ARRAY:
    *(GArray **)member = take_array(decoder, field);
  }
}

static void take_struct(Decoder *decoder, const LtsSchema *schema, char *value) {
  for (gsize i = 0; i < schema->n_fields; i++)
    take_field(decoder, &schema->fields[i], value + schema->fields[i].offset);
}

gpointer lts_decode(const LtsSchema *schema, GBytes *bytes) {
  if (!bytes || g_bytes_get_size(bytes) == 0)
    return NULL;
  Holder *holder = g_malloc0(sizeof(Holder) + schema->size);
  holder->source = g_bytes_ref(bytes);
  const char *start = g_bytes_get_data(bytes, NULL);
  g_autoptr(GPtrArray) texts = g_ptr_array_new();
  Decoder decoder = {holder, start, start + g_bytes_get_size(bytes), texts};
  take_struct(&decoder, schema, (char *)(holder + 1));
  if (!decoder.damaged && decoder.next == decoder.end)
    return holder + 1;
  lts_decoded_free(holder + 1);
  return NULL;
}

void lts_decoded_free(gpointer value) {
  if (!value)
    return;
  Holder *holder = (Holder *)value - 1;
  g_slist_free_full(holder->lists, g_free);
  g_slist_free_full(holder->arrays, (GDestroyNotify)g_array_unref);
  g_slist_free_full(holder->slices, (GDestroyNotify)g_bytes_unref);
  g_bytes_unref(holder->source);
  g_free(holder);
}
