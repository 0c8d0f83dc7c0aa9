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
#define ERROR_MARK "ld.lld: error: "
#define PRODUCER_MARK "Producer: 'LLVM"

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
  g_auto(LtsBitCursor) cursor = block->inside;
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
  survey->has_bitcode |= kind == LTS_INPUT_BITCODE;
  if (kind == LTS_INPUT_FAT)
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

LtsSurvey lts_survey_inputs(GPtrArray *inputs, LtsCache *cache) {
  LtsSurvey survey = {0};
  for (guint i = 0; i < inputs->len; i++) {
    const LtsInput *input = inputs->pdata[i];
    g_autoptr(GBytes) bytes = lts_input_load(input, cache, NULL);
    if (bytes)
      lts_survey_add(&survey, input->path, bytes);
  }
  return survey;
}

void lts_survey_clear(LtsSurvey *survey) {
  g_free(survey->fat_object);
  g_free(survey->gcc_object);
  g_free(survey->merged_object);
  g_free(survey->newest_object);
  g_clear_error(&survey->trouble);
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
  return lts_fail(error, LTS_ERROR_INPUT,
                  survey->has_bitcode
                      ? _("the link of %s takes none of the LLVM bitcode in its libraries. %s")
                      : _("the link of %s has no LLVM bitcode among its inputs. %s"),
                  output, lts_build_system_get_lto_advice(recipe));
}

typedef struct {
  const char *sign;
  LtsError code; /* LTS_ERROR_TOOL where lld has named the cause itself. */
  const char *remedy;
} Advice;

static const Advice advice[] = {
    {" is incompatible with ", LTS_ERROR_UNSUPPORTED,
     N_("That file is for another architecture, and ltoscope builds only for x86-64. Compile it "
        "for x86_64-linux-gnu.")},
    {"duplicate symbol: ", LTS_ERROR_TOOL,
     N_("Define the symbol in one of these files only, or make it static.")},
    {"unable to find library ", LTS_ERROR_TOOL,
     N_("Build or install the library, or add its folder to the link with -L and record it "
        "again.")},
    {"unknown argument ", LTS_ERROR_UNSUPPORTED,
     N_("ltoscope links with lld, which lacks this option. Take it out of --set, or out of the "
        "link and record again.")},
};

/* lld begins so when it cannot read a file: `a.o: …`, `lib.a(a.o): …` or `a.o:1: …`. A complaint
 * about a place in the code has a parenthesis after the colon. */
static const LtsInput *find_unreadable(const char *message, GPtrArray *inputs) {
  const char *subject = strstr(message, ERROR_MARK);
  if (!subject || strstr(subject, ":("))
    return NULL;
  subject += strlen(ERROR_MARK);
  for (guint i = 0; i < inputs->len; i++) {
    const LtsInput *input = inputs->pdata[i];
    gsize length = strlen(input->path);
    if (strncmp(subject, input->path, length) == 0 &&
        (subject[length] == ':' || subject[length] == '('))
      return input;
  }
  return NULL;
}

static Advice find_advice(const char *message, GPtrArray *inputs, const LtsSurvey *survey) {
  const char *producer = strstr(message, PRODUCER_MARK);
  if (producer && g_ascii_strtoull(producer + strlen(PRODUCER_MARK), NULL, 10) >
                      g_ascii_strtoull(LTS_LLVM_VERSION, NULL, 10))
    return (Advice){
        NULL, LTS_ERROR_UNSUPPORTED,
        N_("That bitcode is from a newer LLVM than ltoscope’s. Compile it with clang-22 or an "
           "older clang.")};
  if (survey->merged_object && strstr(message, survey->merged_object))
    return (Advice){
        NULL, LTS_ERROR_UNSUPPORTED,
        N_("That file holds several bitcode files end to end, as when GNU ld merges fat objects "
           "with -r, and lld reads only one. Link the objects that it was made from, or put them "
           "in an archive.")};
  const LtsInput *unreadable = find_unreadable(message, inputs);
  if (unreadable)
    return (Advice){
        NULL, LTS_ERROR_INPUT,
        unreadable->kind == LTS_INPUT_OTHER
            ? N_("That file is not an object, a library or a valid linker script. If it is "
                 "truncated or damaged, build it again.")
            : N_("That file is truncated or damaged. Compile it again.")};
  for (gsize i = 0; i < G_N_ELEMENTS(advice); i++)
    if (strstr(message, advice[i].sign))
      return advice[i];
  return (Advice){0};
}

void lts_survey_explain_failure(const LtsRecipe *recipe, GPtrArray *inputs, LtsCache *cache,
                                GError **error) {
  if (!error || !g_error_matches(*error, LTS_ERROR, LTS_ERROR_TOOL))
    return;
  g_auto(LtsSurvey) survey = lts_survey_inputs(inputs, cache);
  g_autoptr(GError) terse = g_steal_pointer(error);
  Advice found = find_advice(terse->message, inputs, &survey);
  if (!lts_survey_check(&survey, recipe, error))
    g_prefix_error(error, "%s\n", terse->message);
  else if (found.remedy)
    lts_fail(error, found.code, "%s\n%s", terse->message, _(found.remedy));
  else
    *error = g_steal_pointer(&terse);
}

gboolean lts_survey_is_duplicate(const GError *failure) {
  return g_error_matches(failure, LTS_ERROR, LTS_ERROR_TOOL) &&
         strstr(failure->message, "duplicate symbol: ");
}
