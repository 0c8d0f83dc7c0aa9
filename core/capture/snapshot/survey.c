#include "core/capture/snapshot/survey.h"

#include "core/base/files.h"
#include "core/base/i18n.h"
#include "core/base/paths.h"
#include "core/capture/command/build-system.h"
#include "core/formats/archive.h"
#include "core/formats/bitcodes.h"
#include "core/formats/bitstream.h"
#include "core/formats/elf.h"

#include <string.h>

#define GCC_SLIM_SYMBOL "__gnu_lto_slim"

static void note_first(char **first, const char *name) {
  if (!*first)
    *first = g_strdup(name);
}

static void add_elf(LtsSurvey *survey, const char *name, const guint8 *data, gsize size) {
  LtsElf elf;
  Elf64_Shdr section;
  gboolean readable = lts_elf_open(&elf, data, size);
  gboolean foreign = size >= sizeof elf.header && elf.header.e_machine != EM_X86_64;
  if (foreign && !survey->trouble)
    lts_fail(&survey->trouble, LTS_ERROR_UNSUPPORTED,
             _("%s is for another architecture, and ltoscope builds only for x86-64; compile it "
               "for x86_64-linux-gnu"),
             name);
  else if (!readable && !survey->trouble)
    lts_fail(&survey->trouble, LTS_ERROR_INPUT, _("%s is truncated or damaged; compile it again"),
             name);
  else if (readable && lts_elf_find_section(&elf, ".gnu.lto_", &section) &&
           memmem(data, size, GCC_SLIM_SYMBOL, sizeof GCC_SLIM_SYMBOL))
    note_first(&survey->gcc_object, name);
}

/* The number in a producer's name, such as `LLVM22.1.8`. */
static guint read_llvm_version(const LtsBitEntry *block) {
  g_auto(LtsBitCursor) cursor = lts_bit_entry_open(block);
  g_auto(LtsBitEntry) record = {0};
  guint version = 0;
  if (block->code == LTS_BLOCK_IDENTIFICATION &&
      lts_bit_cursor_next(&cursor, &record) == LTS_BIT_RECORD)
    for (guint i = strlen("LLVM"); i < record.n_operands && g_ascii_isdigit(record.operands[i]);
         i++)
      version = version * 10 + (guint)(record.operands[i] - '0');
  return version;
}

static void add_bitcode(LtsSurvey *survey, const char *name, const guint8 *data, gsize size) {
  g_auto(LtsBitCursor) cursor = lts_bit_cursor_start(data, size);
  g_auto(LtsBitEntry) block = {0};
  gsize end = 0;
  while (lts_bit_cursor_next(&cursor, &block) == LTS_BIT_BLOCK) {
    guint version = read_llvm_version(&block);
    if (version > survey->newest_llvm) {
      g_free(survey->newest_object);
      survey->newest_object = g_strdup(name);
      survey->newest_llvm = version;
    }
    end = cursor.position / 8;
  }
  if (end > 0 && end < size && lts_input_identify(data + end, size - end) == LTS_INPUT_BITCODE)
    note_first(&survey->merged_object, name);
}

static void add_object(LtsSurvey *survey, const char *name, const guint8 *data, gsize size) {
  LtsInputKind kind = lts_input_identify(data, size);
  if (kind == LTS_INPUT_BITCODE || kind == LTS_INPUT_FAT) {
    guint64 offset = 0;
    guint64 length = size;
    lts_input_narrow_to_bitcode(data, &offset, &length);
    add_bitcode(survey, name, data + offset, length);
  }
  if (kind == LTS_INPUT_BITCODE)
    survey->has_bitcode = TRUE;
  else if (kind == LTS_INPUT_FAT)
    note_first(&survey->fat_object, name);
  else if (kind == LTS_INPUT_NATIVE || kind == LTS_INPUT_SHARED)
    add_elf(survey, name, data, size);
}

static GArray *read_members(LtsSurvey *survey, const char *name, GBytes *bytes, LtsInputKind kind) {
  if (lts_input_identify(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes)) != kind)
    return NULL;
  return lts_archive_read_members(bytes, name, survey->trouble ? NULL : &survey->trouble);
}

void lts_survey_add(LtsSurvey *survey, const char *name, GBytes *bytes) {
  const guint8 *data = g_bytes_get_data(bytes, NULL);
  add_object(survey, name, data, g_bytes_get_size(bytes));
  g_autoptr(GArray) members = read_members(survey, name, bytes, LTS_INPUT_ARCHIVE);
  for (guint i = 0; members && i < members->len; i++) {
    const LtsMember *member = &g_array_index(members, LtsMember, i);
    g_autofree char *member_name = g_strdup_printf("%s(%s)", name, member->name);
    add_object(survey, member_name, data + member->offset, member->size);
  }
}

static GBytes *add_mapped(LtsSurvey *survey, const char *directory, const char *path) {
  g_autofree char *place = lts_path_resolve(directory, path);
  GBytes *bytes = g_file_test(place, G_FILE_TEST_IS_REGULAR) ? lts_file_map(place, NULL) : NULL;
  if (!bytes)
    bytes = g_bytes_new(NULL, 0);
  lts_survey_add(survey, path, bytes);
  return bytes;
}

void lts_survey_add_file(LtsSurvey *survey, const char *directory, const char *path) {
  g_autoptr(GBytes) bytes = add_mapped(survey, directory, path);
  g_autoptr(GArray) members = read_members(survey, path, bytes, LTS_INPUT_THIN_ARCHIVE);
  for (guint i = 0; members && i < members->len; i++) {
    g_autofree char *member =
        lts_archive_dup_member_path(path, &g_array_index(members, LtsMember, i));
    g_bytes_unref(add_mapped(survey, directory, member));
  }
}

void lts_survey_add_input(LtsSurvey *survey, const LtsInput *input, LtsCache *cache) {
  g_autoptr(GBytes) bytes = lts_input_load(input, cache, NULL);
  if (bytes)
    lts_survey_add(survey, input->path, bytes);
}

void lts_survey_clear(LtsSurvey *survey) {
  g_free(survey->fat_object);
  g_free(survey->gcc_object);
  g_free(survey->merged_object);
  g_free(survey->newest_object);
  g_clear_error(&survey->trouble);
  *survey = (LtsSurvey){0};
}

gboolean lts_survey_check(const LtsSurvey *survey, const LtsRecipe *recipe, GError **error) {
  if (survey->trouble) {
    g_propagate_error(error, g_error_copy(survey->trouble));
    return FALSE;
  }
  return !survey->gcc_object ||
         lts_fail(error, LTS_ERROR_UNSUPPORTED,
                  _("%s was compiled by GCC with -flto, and only GCC can read that. %s"),
                  survey->gcc_object, lts_build_system_get_lto_advice(recipe));
}

gboolean lts_survey_fail_no_bitcode(const LtsSurvey *survey, const LtsRecipe *recipe,
                                    GError **error) {
  if (!lts_survey_check(survey, recipe, error))
    return FALSE;
  if (survey->fat_object && !survey->has_bitcode)
    return lts_fail(error, LTS_ERROR_INPUT,
                    _("%s is a fat object, and the link uses only its native code. Link with "
                      "-flto=thin -ffat-lto-objects -fuse-ld=lld."),
                    survey->fat_object);
  g_autofree char *output = lts_recipe_dup_output(recipe);
  if (survey->has_bitcode)
    return lts_fail(error, LTS_ERROR_INPUT,
                    _("the link of %s takes none of the LLVM bitcode in its libraries. %s"), output,
                    lts_build_system_get_lto_advice(recipe));
  return lts_fail(error, LTS_ERROR_INPUT,
                  _("the link of %s has no LLVM bitcode among its inputs. %s"), output,
                  lts_build_system_get_lto_advice(recipe));
}
