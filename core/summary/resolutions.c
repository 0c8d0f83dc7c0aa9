#include "core/summary/resolutions.h"

#include "core/base/order.h"
#include "core/formats/bitcodes.h"
#include "core/formats/guid.h"

#include <string.h>

/* Our own records: a function's GUID with those of its last calls, and all LtsRemarkedCall. */
#define CALL_ORDER 1000
#define REMARKED_CALLS 1001
#define REMARKED_WORDS (sizeof(LtsRemarkedCall) / sizeof(guint64))
/* What follows the arguments of a constant result: its kind, its value, and its place. */
#define RESULT_WORDS 4

static const guint jump_codes[] = {[LTS_JUMP_TO_DEFINITION] = LTS_FS_CFI_DEFINITIONS,
                                   [LTS_JUMP_TO_DECLARATION] = LTS_FS_CFI_DECLARATIONS};

static void clear_slot(gpointer slot) {
  g_array_unref(((LtsSlotResolution *)slot)->results);
}

static void free_type(gpointer type) {
  g_array_unref(((LtsTypeResolution *)type)->slots);
  g_free(type);
}

static GArray *new_words(void) {
  return g_array_new(FALSE, FALSE, sizeof(guint64));
}

guint64 lts_merged_name_hash(const char *name) {
  g_autofree char *stem = g_strndup(name, strcspn(name, "."));
  return lts_guid_compute(stem, NULL);
}

LtsResolutions *lts_resolutions_new(void) {
  LtsResolutions resolutions = {
      .types = g_hash_table_new_full(NULL, NULL, NULL, free_type),
      .jumps = {g_hash_table_new(NULL, NULL), g_hash_table_new(NULL, NULL)},
      .call_orders = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref),
      .names = g_string_chunk_new(4096)};
  return g_memdup2(&resolutions, sizeof resolutions);
}

void lts_resolutions_free(LtsResolutions *resolutions) {
  g_hash_table_unref(resolutions->types);
  for (LtsJumpKind kind = 0; kind < LTS_N_JUMP_KINDS; kind++)
    g_hash_table_unref(resolutions->jumps[kind]);
  g_hash_table_unref(resolutions->call_orders);
  g_clear_pointer(&resolutions->remarked, g_array_unref);
  g_string_chunk_free(resolutions->names);
  g_free(resolutions);
}

typedef struct {
  LtsResolutions *resolutions;
  gboolean is_whole;
  const char *strings;
  gsize strings_size;
  GHashTable *guids;          /* From a value's number. */
  gboolean has_virtual_calls; /* The function whose record comes next. */
  const guint64 *next;        /* What is left of the current record. */
  const guint64 *end;
  gboolean damaged;
} Reader;

static guint64 take(Reader *reader) {
  reader->damaged |= reader->next == reader->end;
  return reader->damaged ? 0 : *reader->next++;
}

static const char *take_name(Reader *reader) {
  guint64 offset = take(reader);
  guint64 size = take(reader);
  reader->damaged |= offset > reader->strings_size || size > reader->strings_size - offset;
  g_autofree char *name =
      reader->damaged || !size ? NULL : g_strndup(reader->strings + offset, size);
  return name ? g_string_chunk_insert_const(reader->resolutions->names, name) : "";
}

static void skip(Reader *reader, guint64 count) {
  reader->damaged |= count > (guint64)(reader->end - reader->next);
  reader->next += reader->damaged ? 0 : count;
}

static LtsSlotResolution take_slot(Reader *reader) {
  LtsSlotResolution slot = {take(reader), .target = LTS_NONE, .results = new_words()};
  slot.kind = (LtsSlotKind)take(reader);
  slot.target_name = take_name(reader);
  const guint64 *results = reader->next;
  for (guint64 left = take(reader); left > 0 && !reader->damaged; left--) {
    skip(reader, take(reader));
    skip(reader, RESULT_WORDS);
  }
  g_array_append_vals(slot.results, results, (guint)(reader->next - results));
  return slot;
}

static void read_type(Reader *reader) {
  LtsTypeResolution *type = g_new(LtsTypeResolution, 1);
  type->name = take_name(reader);
  type->guid = lts_guid_compute(type->name, NULL);
  for (guint i = 0; i < LTS_TYPE_TEST_WORDS; i++)
    type->test[i] = take(reader);
  type->slots = g_array_new(FALSE, FALSE, sizeof(LtsSlotResolution));
  g_array_set_clear_func(type->slots, clear_slot);
  while (reader->next < reader->end && !reader->damaged) {
    LtsSlotResolution slot = take_slot(reader);
    g_array_append_val(type->slots, slot);
  }
  g_hash_table_insert(reader->resolutions->types, GSIZE_TO_POINTER(type->guid), type);
}

static void read_jumps(Reader *reader, GHashTable *jumps) {
  while (reader->next < reader->end && !reader->damaged) {
    const char *name = take_name(reader);
    g_hash_table_insert(jumps, GSIZE_TO_POINTER(lts_guid_compute(name + (*name == '\1'), NULL)),
                        (gpointer)name);
  }
}

/* Takes `targets`. */
static void keep_call_order(Reader *reader, guint64 function, GArray *targets) {
  if (targets->len > 1)
    g_hash_table_insert(reader->resolutions->call_orders, GSIZE_TO_POINTER(function), targets);
  else
    g_array_unref(targets);
}

static guint64 take_guid(Reader *reader) {
  return GPOINTER_TO_SIZE(g_hash_table_lookup(reader->guids, GSIZE_TO_POINTER(take(reader))));
}

/* The calls that devirtualization has added are hot, and the last. */
static void read_function(Reader *reader) {
  enum {
    BEFORE_REF_COUNT = 5,
    AFTER_REF_COUNT = 2
  };
  guint64 function = take_guid(reader);
  skip(reader, BEFORE_REF_COUNT);
  skip(reader, take(reader));
  skip(reader, AFTER_REF_COUNT);
  GArray *targets = new_words();
  while (reader->next < reader->end && !reader->damaged) {
    guint64 target = take_guid(reader);
    if ((take(reader) & 7) == LTS_HOTNESS_HOT)
      g_array_append_val(targets, target);
    else
      g_array_set_size(targets, 0);
  }
  keep_call_order(reader, function, targets);
}

static void read_record(Reader *reader, const LtsBitEntry *record) {
  LtsResolutions *resolutions = reader->resolutions;
  guint64 code = record->code;
  if (code == REMARKED_CALLS && !resolutions->remarked)
    resolutions->remarked =
        g_array_append_vals(g_array_new(FALSE, FALSE, sizeof(LtsRemarkedCall)), record->operands,
                            record->n_operands / REMARKED_WORDS);
  if (record->n_operands == 0)
    return;
  reader->next = record->operands;
  reader->end = record->operands + record->n_operands;
  for (LtsJumpKind kind = 0; kind < LTS_N_JUMP_KINDS; kind++)
    if (code == jump_codes[kind])
      read_jumps(reader, resolutions->jumps[kind]);
  if (code == LTS_FS_TYPE_RESOLUTION) {
    read_type(reader);
  } else if (code == LTS_FS_FLAGS) {
    resolutions->index_flags = take(reader) & (LTS_INDEX_WHOLE_PROGRAM | LTS_INDEX_HOT_COLD_NEW);
  } else if (code == CALL_ORDER) {
    keep_call_order(reader, record->operands[0],
                    g_array_append_vals(new_words(), record->operands + 1, record->n_operands - 1));
  } else if (code == LTS_FS_VALUE_GUID && reader->is_whole && record->n_operands >= 3) {
    g_hash_table_insert(reader->guids, GSIZE_TO_POINTER(record->operands[0]),
                        GSIZE_TO_POINTER(record->operands[1] << 32 | record->operands[2]));
  } else if (code > LTS_FS_TYPE_TESTS && code <= LTS_FS_CHECKED_CONSTANT_CALL) {
    reader->has_virtual_calls = reader->is_whole;
  } else if (code == LTS_FS_PLANNED_FUNCTION && reader->has_virtual_calls) {
    reader->has_virtual_calls = FALSE;
    read_function(reader);
  }
}

/* `depth` is how many blocks it is inside of. */
static void read_block(Reader *reader, LtsBitCursor inside, guint depth) {
  g_auto(LtsBitCursor) cursor = inside;
  g_auto(LtsBitEntry) entry = {0};
  static const guint path[] = {LTS_BLOCK_MODULE, LTS_BLOCK_THIN_SUMMARY};
  for (LtsBitEntryKind kind;
       !reader->damaged && (kind = lts_bit_cursor_next(&cursor, &entry)) != LTS_BIT_END;) {
    gboolean is_summary = depth == G_N_ELEMENTS(path);
    if (is_summary && kind == LTS_BIT_RECORD)
      read_record(reader, &entry);
    else if (!is_summary && kind == LTS_BIT_BLOCK && entry.code == path[depth])
      read_block(reader, entry.inside, depth + 1);
  }
  reader->damaged |= cursor.damaged;
}

static void find_strings(Reader *reader, LtsBitCursor top) {
  g_auto(LtsBitCursor) cursor = top;
  g_auto(LtsBitEntry) block = {0};
  g_auto(LtsBitEntry) record = {0};
  while (lts_bit_cursor_next(&cursor, &block) == LTS_BIT_BLOCK) {
    g_auto(LtsBitCursor) inside = block.inside;
    if (block.code == LTS_BLOCK_STRINGS &&
        lts_bit_cursor_next(&inside, &record) == LTS_BIT_RECORD) {
      reader->strings = (const char *)record.blob;
      reader->strings_size = record.blob_size;
    }
  }
}

gboolean lts_resolutions_read(LtsResolutions *resolutions, GBytes *file, gboolean is_whole) {
  gsize size;
  const guint8 *data = g_bytes_get_data(file, &size);
  if (size < 4 || memcmp(data, LTS_BITCODE_MAGIC, 4) != 0)
    return FALSE;
  g_autoptr(GHashTable) guids = g_hash_table_new(NULL, NULL);
  Reader reader = {resolutions, is_whole, .guids = guids};
  find_strings(&reader, lts_bit_cursor_start(data, size));
  read_block(&reader, lts_bit_cursor_start(data, size), 0);
  return !reader.damaged;
}

static void add_name(GArray *words, GString *strings, const char *name) {
  g_array_append_vals(words, (guint64[]){strings->len, strlen(name)}, 2);
  g_string_append(strings, name);
}

static void add_record(LtsBitWriter *writer, guint code, const GArray *words) {
  lts_bit_writer_add_record(writer, code, (const guint64 *)words->data, words->len);
}

void lts_type_resolution_write(const LtsTypeResolution *type, LtsBitWriter *writer,
                               GString *strings) {
  g_autoptr(GArray) words = new_words();
  add_name(words, strings, type->name);
  g_array_append_vals(words, type->test, LTS_TYPE_TEST_WORDS);
  for (guint i = 0; i < type->slots->len; i++) {
    const LtsSlotResolution *slot = &g_array_index(type->slots, LtsSlotResolution, i);
    g_array_append_vals(words, (guint64[]){slot->offset, slot->kind}, 2);
    add_name(words, strings, slot->target_name);
    g_array_append_vals(words, slot->results->data, slot->results->len);
  }
  add_record(writer, LTS_FS_TYPE_RESOLUTION, words);
}

static int compare_names(gconstpointer a, gconstpointer b) {
  return strcmp(*(const char *const *)a, *(const char *const *)b);
}

void lts_jumps_write(LtsJumpKind kind, GPtrArray *names, LtsBitWriter *writer, GString *strings) {
  g_autoptr(GArray) words = new_words();
  g_ptr_array_sort(names, compare_names);
  for (guint i = 0; i < names->len; i++)
    if (i == 0 || !g_str_equal(names->pdata[i], names->pdata[i - 1]))
      add_name(words, strings, names->pdata[i]);
  if (words->len > 0)
    add_record(writer, jump_codes[kind], words);
}

static int compare_keys(gconstpointer a, gconstpointer b) {
  return LTS_COMPARE(GPOINTER_TO_SIZE(a), GPOINTER_TO_SIZE(b));
}

static GList *list_guids(GHashTable *table) {
  return g_list_sort(g_hash_table_get_keys(table), compare_keys);
}

static void write_records(const LtsResolutions *resolutions, LtsBitWriter *writer,
                          GString *strings) {
  LTS_ADD_RECORD(writer, LTS_FS_FLAGS, resolutions->index_flags);
  if (resolutions->remarked)
    lts_bit_writer_add_record(writer, REMARKED_CALLS, (const guint64 *)resolutions->remarked->data,
                              resolutions->remarked->len * REMARKED_WORDS);
  g_autoptr(GList) types = list_guids(resolutions->types);
  for (const GList *next = types; next; next = next->next)
    lts_type_resolution_write(g_hash_table_lookup(resolutions->types, next->data), writer, strings);
  for (LtsJumpKind kind = 0; kind < LTS_N_JUMP_KINDS; kind++) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    g_autoptr(GList) values = g_hash_table_get_values(resolutions->jumps[kind]);
    for (const GList *next = values; next; next = next->next)
      g_ptr_array_add(names, next->data);
    lts_jumps_write(kind, names, writer, strings);
  }
  g_autoptr(GList) functions = list_guids(resolutions->call_orders);
  for (const GList *next = functions; next; next = next->next) {
    g_autoptr(GArray) words =
        g_array_copy(g_hash_table_lookup(resolutions->call_orders, next->data));
    add_record(writer, CALL_ORDER,
               g_array_prepend_vals(words, &(guint64){GPOINTER_TO_SIZE(next->data)}, 1));
  }
}

GBytes *lts_resolutions_write(const LtsResolutions *resolutions) {
  LtsBitWriter *writer = lts_bit_writer_new();
  g_autoptr(GString) strings = g_string_new(NULL);
  lts_bit_writer_begin_block(writer, LTS_BLOCK_MODULE);
  lts_bit_writer_begin_block(writer, LTS_BLOCK_THIN_SUMMARY);
  write_records(resolutions, writer, strings);
  lts_bit_writer_end_block(writer);
  lts_bit_writer_end_block(writer);
  lts_bit_writer_add_blob_block(writer, LTS_BLOCK_STRINGS, strings->str, strings->len);
  return lts_bit_writer_finish(writer);
}

static int compare_slots(gconstpointer a, gconstpointer b) {
  return LTS_COMPARE(((const LtsSlotResolution *)a)->offset,
                     ((const LtsSlotResolution *)b)->offset);
}

LtsSlotResolution *lts_resolutions_find_slot(const LtsResolutions *resolutions, guint64 type,
                                             guint64 offset) {
  const LtsTypeResolution *found =
      resolutions ? g_hash_table_lookup(resolutions->types, GSIZE_TO_POINTER(type)) : NULL;
  guint at;
  return found && g_array_binary_search(found->slots, &(LtsSlotResolution){offset}, compare_slots,
                                        &at)
             ? &g_array_index(found->slots, LtsSlotResolution, at)
             : NULL;
}

LtsResultKind lts_slot_find_result(const LtsSlotResolution *slot, const guint64 *arguments,
                                   guint n_arguments) {
  const guint64 *next = &g_array_index(slot->results, guint64, 1);
  for (guint64 left = g_array_index(slot->results, guint64, 0); left > 0; left--) {
    const guint64 *result = next + 1 + *next;
    if (*next == n_arguments && result[0] <= LTS_RESULT_IN_TABLE &&
        (n_arguments == 0 || memcmp(next + 1, arguments, n_arguments * sizeof *arguments) == 0))
      return (LtsResultKind)result[0];
    next = result + RESULT_WORDS;
  }
  return LTS_RESULT_UNKNOWN;
}
