#include "app/worker/backend/recorder.h"

#include "core/base/i18n.h"
#include "core/formats/elf.h"
#include "core/formats/guid.h"
#include "core/formats/promotion.h"

#include <stdlib.h>
#include <string.h>

struct LtsRecorder {
  LtsOutcome *outcome;
  GHashTable *source_files; /* By digits. */
  GHashTable *statics;      /* From a name to its source file. */
  GHashTable *originals;    /* From a name in LLVM to its LtsOriginal. */
};

LtsRecorder *lts_recorder_new(void) {
  LtsRecorder *recorder = g_new(LtsRecorder, 1);
  *recorder = (LtsRecorder){lts_outcome_new(), g_hash_table_new(NULL, NULL),
                            g_hash_table_new(g_str_hash, g_str_equal),
                            g_hash_table_new(g_str_hash, g_str_equal)};
  return recorder;
}

LtsOutcome *lts_recorder_get_outcome(const LtsRecorder *recorder) {
  return recorder->outcome;
}

static char *keep(LtsRecorder *recorder, const char *text) {
  return g_string_chunk_insert_const(recorder->outcome->text, text);
}

const char *lts_recorder_keep(LtsRecorder *recorder, const char *text) {
  return keep(recorder, text);
}

void lts_recorder_add_source(LtsRecorder *recorder, guint64 digits, const char *source_file) {
  g_hash_table_insert(recorder->source_files, GSIZE_TO_POINTER(digits),
                      keep(recorder, source_file));
}

void lts_recorder_add_statics(LtsRecorder *recorder, const char *const *names, guint64 digits,
                              const char *source_file) {
  for (; *names; names++) {
    char *name = keep(recorder, *names);
    g_hash_table_insert(recorder->statics, name, keep(recorder, source_file));
    /* Modules without a hash all have the digits 0, so those cannot tell whose a static is. */
    if (digits == 0)
      g_hash_table_insert(recorder->originals, lts_name_dup_promoted(name, 0),
                          g_memdup2(&(LtsOriginal){lts_guid_compute(name, source_file), name},
                                    sizeof(LtsOriginal)));
  }
}

gboolean lts_recorder_forget_static(LtsRecorder *recorder, const char *name) {
  return g_hash_table_remove(recorder->statics, name);
}

const LtsOriginal *lts_recorder_identify(LtsRecorder *recorder, const char *name) {
  LtsOriginal *original = g_hash_table_lookup(recorder->originals, name);
  if (original)
    return original;
  g_autoptr(GString) plain = g_string_new(name[0] == '\1' ? name + 1 : name);
  const char *source_file = g_hash_table_lookup(recorder->statics, plain->str);
  LtsPromotion promotion;
  if (!source_file && lts_name_find_promotion(plain->str, &promotion)) {
    source_file = g_hash_table_lookup(recorder->source_files, GSIZE_TO_POINTER(promotion.digits));
    if (source_file)
      g_string_erase(plain, promotion.stem_length,
                     promotion.rest - plain->str - promotion.stem_length);
  }
  original = g_new(LtsOriginal, 1);
  *original = (LtsOriginal){lts_guid_compute(plain->str, source_file), keep(recorder, plain->str)};
  g_hash_table_insert(recorder->originals, keep(recorder, name), original);
  return original;
}

LtsInline lts_recorder_name_call(LtsRecorder *recorder, const char *caller, const char *callee) {
  const LtsOriginal *from = lts_recorder_identify(recorder, caller);
  const LtsOriginal *to = callee ? lts_recorder_identify(recorder, callee) : &(LtsOriginal){0, ""};
  return (LtsInline){from->guid,
                     to->guid,
                     from->name,
                     to->name,
                     .reason = "",
                     .file = "",
                     .conflict = LTS_NO_CONFLICT,
                     .site = ""};
}

static void add_symbols(LtsRecorder *recorder, const LtsElf *elf, const Elf64_Shdr *table) {
  Elf64_Shdr names = lts_elf_get_section(elf, table->sh_link);
  for (guint64 at = 0; at + sizeof(Elf64_Sym) <= table->sh_size; at += sizeof(Elf64_Sym)) {
    Elf64_Sym symbol;
    memcpy(&symbol, elf->data + table->sh_offset + at, sizeof symbol);
    int type = ELF64_ST_TYPE(symbol.st_info);
    const char *name = lts_elf_get_string(elf, &names, symbol.st_name);
    if (symbol.st_shndx == SHN_UNDEF || g_str_has_prefix(name, ".L") ||
        (type != STT_FUNC && type != STT_OBJECT && type != STT_TLS))
      continue;
    const LtsOriginal *original = lts_recorder_identify(recorder, name);
    LtsEmitted emitted = {original->guid, original->name, symbol.st_size, type == STT_FUNC};
    g_array_append_val(recorder->outcome->emitted, emitted);
  }
}

gboolean lts_recorder_add_object(LtsRecorder *recorder, GBytes *object, GError **error) {
  LtsElf elf;
  if (!lts_elf_open(&elf, g_bytes_get_data(object, NULL), g_bytes_get_size(object)))
    return lts_fail(error, LTS_ERROR_TOOL, _("LLVM generated no ELF object"));
  LtsSizes sizes = lts_sizes_measure(&elf);
  recorder->outcome->text_bytes = sizes.text;
  recorder->outcome->data_bytes = sizes.data;
  recorder->outcome->bss_bytes = sizes.bss;
  for (guint i = 0; i < elf.n_sections; i++) {
    Elf64_Shdr section = lts_elf_get_section(&elf, i);
    if (section.sh_type == SHT_SYMTAB)
      add_symbols(recorder, &elf, &section);
  }
  return TRUE;
}
