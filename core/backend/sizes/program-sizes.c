#include "core/backend/sizes/program-sizes.h"

#include "core/base/codec.h"
#include "core/base/i18n.h"

static const LtsSchema row_schema = LTS_SCHEMA(
    LtsSizeRow, LTS_MEMBER(LtsSizeRow, section), LTS_MEMBER(LtsSizeRow, symbol),
    LTS_MEMBER(LtsSizeRow, twin), LTS_MEMBER(LtsSizeRow, guid), LTS_MEMBER(LtsSizeRow, bytes),
    LTS_MEMBER(LtsSizeRow, kind), LTS_MEMBER(LtsSizeRow, fate), LTS_MEMBER(LtsSizeRow, twin_guid));
static const LtsSchema rows_schema =
    LTS_SCHEMA(LtsSizeRows, LTS_MEMBER_ARRAY(LtsSizeRows, rows, LtsSizeRow, &row_schema));
static const LtsSchema input_schema =
    LTS_SCHEMA(LtsSizedInput, LTS_MEMBER(LtsSizedInput, name), LTS_MEMBER(LtsSizedInput, hash),
               LTS_MEMBER(LtsSizedInput, packed));
static const LtsSchema program_schema = LTS_SCHEMA(
    LtsProgramSizes, LTS_MEMBER_ARRAY(LtsProgramSizes, inputs, LtsSizedInput, &input_schema));

GBytes *lts_size_rows_pack(const GArray *rows) {
  return lts_encode(&rows_schema, &(LtsSizeRows){(GArray *)rows});
}

LtsSizeRows *lts_size_rows_unpack(GBytes *packed) {
  return lts_decode(&rows_schema, packed);
}

void lts_size_rows_free(LtsSizeRows *rows) {
  lts_decoded_free(rows);
}

GBytes *lts_program_sizes_pack(const GArray *inputs) {
  return lts_encode(&program_schema, &(LtsProgramSizes){(GArray *)inputs});
}

LtsProgramSizes *lts_program_sizes_unpack(GBytes *packed) {
  return lts_decode(&program_schema, packed);
}

void lts_program_sizes_free(LtsProgramSizes *sizes) {
  lts_decoded_free(sizes);
}

static void clear_input(gpointer data) {
  LtsSizedInput *input = data;
  g_free((char *)input->name);
  g_bytes_unref(input->packed);
}

GArray *lts_sized_inputs_new(void) {
  GArray *inputs = g_array_new(FALSE, FALSE, sizeof(LtsSizedInput));
  g_array_set_clear_func(inputs, clear_input);
  return inputs;
}

void lts_sized_inputs_add(GArray *inputs, const char *name, const GArray *rows) {
  GBytes *packed = lts_size_rows_pack(rows);
  g_array_append_val(inputs, ((LtsSizedInput){g_strdup(name), lts_hash_bytes(packed), packed}));
}

const char *lts_byte_kind_get_name(LtsByteKind kind) {
  static const char *const names[LTS_N_BYTE_KINDS] = {
      [LTS_BYTES_FUNCTION] = N_("function"),
      [LTS_BYTES_VARIABLE] = N_("variable"),
      [LTS_BYTES_TABLE] = N_("table"),
      [LTS_BYTES_STRING] = N_("string"),
      [LTS_BYTES_UNWIND] = N_("unwind entry"),
      [LTS_BYTES_EXCEPTIONS] = N_("exception table"),
      [LTS_BYTES_RELOCATION] = N_("relocation"),
      [LTS_BYTES_DYNAMIC_SYMBOL] = N_("dynamic symbol"),
      [LTS_BYTES_LINKAGE] = N_("PLT or GOT entry"),
      [LTS_BYTES_PADDING] = N_("padding"),
      [LTS_BYTES_OTHER] = N_("other"),
  };
  return names[kind];
}
