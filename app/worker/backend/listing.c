#include "app/worker/backend/listing.h"

#include "app/worker/inspect/facts.h"
#include "app/worker/llvm/counts.h"
#include "app/worker/requests.h"
#include "core/backend/workers/listing.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

/* Of a DIFile. */
enum {
  OPERAND_FILE_NAME,
  OPERAND_FOLDER,
  OPERAND_CHECKSUM,
  OPERAND_SOURCE,
};

/* The comment of a `.loc` spells a place as `FILE:LINE:COLUMN @[ OUTER PLACE ]`. */
#define OUTER_BEGINS " @[ "
#define OUTER_ENDS " ]"

/* What the IR says of a place, for the assembly. */
typedef struct {
  char *spelling;
  guint64 count;
  gboolean has_count;
  gboolean has_several; /* As where a loop was unrolled. */
} Note;

struct LtsLister {
  LtsListing listing;
  LtsRecorder *recorder;
  LLVMContextRef context;
  char *symbol;          /* LLVM's name of the definition, or NULL. */
  GArray *notes;         /* Note, for each place. */
  GHashTable *files;     /* From a DIFile to its number. */
  GHashTable *locations; /* These three lead to places: from a DILocation, */
  GHashTable *spellings; /* from a spelling, */
  GHashTable *siblings;  /* and from a file's name and an outer place. */
};

static LtsListedPlace *get_place(const LtsLister *lister, guint32 number) {
  return &g_array_index(lister->listing.places, LtsListedPlace, number - 1);
}

static Note *get_note(const LtsLister *lister, guint32 place) {
  return &g_array_index(lister->notes, Note, place - 1);
}

static guint32 add_file(LtsLister *lister, LLVMMetadataRef file) {
  gpointer number;
  if (g_hash_table_lookup_extended(lister->files, file, NULL, &number))
    return GPOINTER_TO_UINT(number);
  LLVMValueRef node = file ? LLVMMetadataAsValue(lister->context, file) : NULL;
  LtsListedFile listed = {lts_get_text(node, OPERAND_FOLDER), lts_get_text(node, OPERAND_FILE_NAME),
                          lts_get_text(node, OPERAND_CHECKSUM), lts_get_text(node, OPERAND_SOURCE)};
  g_hash_table_insert(lister->files, file, GUINT_TO_POINTER(lister->listing.files->len));
  return g_array_append_val(lister->listing.files, listed)->len - 1;
}

static char *dup_sibling_key(const char *file, guint32 outer) {
  return g_strdup_printf("%u %s", outer, file);
}

static guint32 add_place(LtsLister *lister, LtsListedPlace place) {
  const char *file = g_array_index(lister->listing.files, LtsListedFile, place.file).name;
  GString *spelling = g_string_new(file);
  g_string_append_printf(spelling, place.column ? ":%u:%u" : ":%u", place.line, place.column);
  if (place.outer)
    g_string_append_printf(spelling, OUTER_BEGINS "%s" OUTER_ENDS,
                           get_note(lister, place.outer)->spelling);
  Note note = {g_string_free(spelling, FALSE)};
  guint32 number = GPOINTER_TO_UINT(g_hash_table_lookup(lister->spellings, note.spelling));
  if (number && get_place(lister, number)->function == place.function &&
      get_place(lister, number)->outer == place.outer)
    return number;
  g_array_append_val(lister->notes, note);
  number = g_array_append_val(lister->listing.places, place)->len;
  g_hash_table_insert(lister->spellings, note.spelling, GUINT_TO_POINTER(number));
  g_hash_table_insert(lister->siblings, dup_sibling_key(file, place.outer),
                      GUINT_TO_POINTER(number));
  return number;
}

static guint32 add_location(LtsLister *lister, LLVMMetadataRef location) {
  g_autoptr(GPtrArray) inwards = g_ptr_array_new();
  for (; location && !g_hash_table_contains(lister->locations, location);
       location = LLVMDILocationGetInlinedAt(location))
    g_ptr_array_add(inwards, location);
  guint32 number = GPOINTER_TO_UINT(g_hash_table_lookup(lister->locations, location));
  for (guint i = inwards->len; i-- > 0;) {
    LLVMMetadataRef step = inwards->pdata[i];
    LLVMValueRef function = lts_find_subprogram(lister->context, step);
    number = add_place(
        lister,
        (LtsListedPlace){lts_get_subprogram_name(function),
                         LLVMDISubprogramGetLine(LLVMValueAsMetadata(function)),
                         add_file(lister, LLVMDIScopeGetFile(LLVMDILocationGetScope(step))),
                         LLVMDILocationGetLine(step), LLVMDILocationGetColumn(step), number});
    g_hash_table_insert(lister->locations, step, GUINT_TO_POINTER(number));
  }
  return number;
}

static guint32 add_start(LtsLister *lister, LLVMValueRef global) {
  LLVMMetadataRef function = LLVMIsAFunction(global) ? LLVMGetSubprogram(global) : NULL;
  LLVMMetadataRef file = function ? LLVMDIScopeGetFile(function) : NULL;
  size_t n_entries = 0;
  LLVMValueMetadataEntry *entries =
      LLVMIsAGlobalVariable(global) ? LLVMGlobalCopyAllMetadata(global, &n_entries) : NULL;
  for (unsigned i = 0; i < n_entries && !file; i++) {
    LLVMMetadataRef node = LLVMValueMetadataEntriesGetMetadata(entries, i);
    if (LLVMGetMetadataKind(node) == LLVMDIGlobalVariableExpressionMetadataKind)
      file = LLVMDIVariableGetFile(LLVMDIGlobalVariableExpressionGetVariable(node));
  }
  if (!file)
    return 0;
  const char *name =
      function ? lts_get_subprogram_name(LLVMMetadataAsValue(lister->context, function)) : "";
  guint32 line = LLVMGetDebugLocLine(global);
  return add_place(lister, (LtsListedPlace){name, line, add_file(lister, file), line});
}

static LtsListedLine describe_instruction(LtsLister *lister, LLVMValueRef instruction,
                                          const uint64_t *count) {
  LtsListedLine line = {NULL, add_location(lister, LLVMInstructionGetDebugLoc(instruction)),
                        count != NULL, count ? *count : 0};
  LLVMValueRef callee = lts_is_call(instruction) ? LLVMGetCalledValue(instruction) : NULL;
  if (callee && LLVMIsAGlobalValue(callee))
    line.callee_guid = lts_recorder_identify(lister->recorder, lts_llvm_get_name(callee))->guid;
  if (count && line.place) {
    Note *note = get_note(lister, line.place);
    *note = (Note){note->spelling, *count, TRUE,
                   note->has_several || (note->has_count && note->count != *count)};
  }
  return line;
}

/* An LtsListedLine without a text for each instruction. */
static GArray *describe_instructions(LtsLister *lister, LLVMValueRef global) {
  GArray *described = g_array_new(FALSE, FALSE, sizeof(LtsListedLine));
  if (!LLVMIsAFunction(global))
    return described;
  g_autofree uint64_t *counts = g_new(uint64_t, LLVMCountBasicBlocks(global));
  gboolean is_counted = lts_llvm_count_blocks(global, counts);
  const uint64_t *count = counts;
  for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(global); block;
       block = LLVMGetNextBasicBlock(block), count++)
    for (LLVMValueRef next = LLVMGetFirstInstruction(block); next;
         next = LLVMGetNextInstruction(next)) {
      LtsListedLine line = describe_instruction(lister, next, is_counted ? count : NULL);
      g_array_append_val(described, line);
    }
  return described;
}

/* An instruction begins after two spaces, and its further lines after more. Under -g, the records
 * of where variables live outnumber the instructions, so they are left out. */
static void add_ir(LtsLister *lister, LLVMValueRef global) {
  g_autoptr(GArray) described = describe_instructions(lister, global);
  guint n_begun = 0;
  for (GStrv text = g_strsplit(g_strchomp(LLVMPrintValueToString(global)), "\n", -1); *text;
       text++) {
    gsize indent = strspn(*text, " ");
    if (g_str_has_prefix(*text + indent, "#dbg_"))
      continue;
    gboolean begins = indent == 2 && (*text)[indent] != ']' && n_begun < described->len;
    n_begun += begins;
    LtsListedLine line = {*text};
    if (indent > 0 && n_begun > 0)
      line.place = g_array_index(described, LtsListedLine, n_begun - 1).place;
    if (begins)
      line = g_array_index(described, LtsListedLine, n_begun - 1);
    if (g_str_has_prefix(*text, "define ") || **text == '@')
      line.place = lister->listing.start;
    line.text = *text;
    g_array_append_val(lister->listing.ir, line);
  }
}

static LLVMValueRef find_global(LLVMModuleRef module, const char *name, guint64 guid,
                                LtsRecorder *recorder) {
  g_autoptr(GPtrArray) globals = lts_llvm_list_globals(module);
  for (guint i = 0; i < globals->len; i++) {
    LLVMValueRef global = globals->pdata[i];
    const LtsOriginal *original = lts_recorder_identify(recorder, lts_llvm_get_name(global));
    /* The recorder does not know whose a private one is. */
    if (!LLVMIsDeclaration(global) && g_str_equal(original->name, name) &&
        (!guid || guid == original->guid || LLVMGetLinkage(global) == LLVMPrivateLinkage))
      return global;
  }
  return NULL;
}

LtsLister *lts_lister_new(LLVMModuleRef module, const char *name, guint64 guid,
                          LtsRecorder *recorder) {
  LtsLister *lister = g_new(LtsLister, 1);
  *lister = (LtsLister){{g_array_new(FALSE, FALSE, sizeof(LtsListedFile)),
                         g_array_new(FALSE, FALSE, sizeof(LtsListedPlace)),
                         .ir = g_array_new(FALSE, FALSE, sizeof(LtsListedLine))},
                        recorder,
                        LLVMGetModuleContext(module),
                        .notes = g_array_new(FALSE, FALSE, sizeof(Note)),
                        .files = g_hash_table_new(NULL, NULL),
                        .locations = g_hash_table_new(NULL, NULL),
                        .spellings = g_hash_table_new(g_str_hash, g_str_equal),
                        .siblings = g_hash_table_new(g_str_hash, g_str_equal)};
  lister->listing.module_has_lines = LLVMGetNamedMetadataNumOperands(module, "llvm.dbg.cu") > 0;
  LLVMValueRef global = find_global(module, name, guid, recorder);
  if (global) {
    const char *symbol = lts_llvm_get_name(global);
    lister->symbol = g_strdup(symbol + (*symbol == '\1'));
    lister->listing.start = add_start(lister, global);
    add_ir(lister, global);
  }
  return lister;
}

static gboolean cut_number(char *text, guint32 *number) {
  char *colon = strrchr(text, ':');
  guint64 value;
  if (!colon || !g_ascii_string_to_unsigned(colon + 1, 10, 0, G_MAXUINT32, &value, NULL))
    return FALSE;
  *colon = '\0';
  *number = (guint32)value;
  return TRUE;
}

/* The code generator makes a few places of its own, within the functions that the IR has. */
static guint32 find_place(LtsLister *lister, const char *spelling) {
  guint32 known = GPOINTER_TO_UINT(g_hash_table_lookup(lister->spellings, spelling));
  if (known)
    return known;
  g_autofree char *file = g_strdup(spelling);
  char *rest = strstr(file, OUTER_BEGINS);
  guint32 outer = 0, line = 0, column = 0;
  if (rest && g_str_has_suffix(rest + strlen(OUTER_BEGINS), OUTER_ENDS)) {
    rest[strlen(rest) - strlen(OUTER_ENDS)] = '\0';
    *rest = '\0';
    if (!(outer = find_place(lister, rest + strlen(OUTER_BEGINS))))
      return 0;
  }
  if (cut_number(file, &column) && !cut_number(file, &line)) {
    line = column;
    column = 0;
  }
  g_autofree char *key = dup_sibling_key(file, outer);
  guint32 sibling = GPOINTER_TO_UINT(g_hash_table_lookup(lister->siblings, key));
  if (!sibling)
    return outer;
  LtsListedPlace place = *get_place(lister, sibling);
  place.line = line;
  place.column = column;
  return add_place(lister, place);
}

/* The symbol that `text` begins with, which may be in quotes. `end` gets what follows it. */
static char *dup_symbol(const char *text, const char **end) {
  if (*text != '"') {
    *end = text + strcspn(text, ":@ \t#(");
    return g_strndup(text, (gsize)(*end - text));
  }
  const char *last = text + 1;
  while (*last && *last != '"')
    last += last[0] == '\\' && last[1] ? 2 : 1;
  *end = last + (*last != '\0');
  g_autofree char *escaped = g_strndup(text + 1, (gsize)(last - text - 1));
  return g_strcompress(escaped);
}

static gboolean is_label_of(const char *line, const char *symbol) {
  const char *end;
  g_autofree char *label = *line == '\t' ? NULL : dup_symbol(line, &end);
  return label && *end == ':' && g_str_equal(label, symbol);
}

static guint64 find_callee(const LtsLister *lister, const char *line) {
  if (!g_str_has_prefix(line, "\tcall") &&
      !(g_str_has_prefix(line, "\tj") && strstr(line, "# TAIL")))
    return 0;
  const char *operand = line + 1 + strcspn(line + 1, "\t"), *end;
  g_autofree char *name = dup_symbol(operand + strspn(operand, "\t*"), &end);
  return lts_recorder_identify(lister->recorder, name)->guid;
}

/* Unwind and line tables, and the labels that only they use, would bury the instructions. */
static gboolean is_noise(const char *line) {
  static const char *const prefixes[] = {"\t.cfi_", "\t.loc",   "\t.file",    ".Ltmp",
                                         ".Lfunc_", "\t#DEBUG", "\t.prologue"};
  for (gsize i = 0; i < G_N_ELEMENTS(prefixes); i++)
    if (g_str_has_prefix(line, prefixes[i]))
      return TRUE;
  return FALSE;
}

void lts_lister_add_assembly(LtsLister *lister, const char *assembly, GBytes *outcome) {
  lister->listing.assembly = g_array_new(FALSE, FALSE, sizeof(LtsListedLine));
  lister->listing.outcome = outcome;
  GStrv text = g_strsplit(lister->symbol ? assembly : "", "\n", -1);
  while (*text && !is_label_of(*text, lister->symbol))
    text++;
  for (guint32 place = lister->listing.start; *text && !g_str_has_prefix(*text, "\t.size");
       text++) {
    const char *comment = g_str_has_prefix(*text, "\t.loc\t") ? strstr(*text, "# ") : NULL;
    if (comment)
      place = find_place(lister, comment + strlen("# "));
    if (is_noise(*text))
      continue;
    gboolean is_instruction = **text == '\t' && g_ascii_isalpha((*text)[1]);
    LtsListedLine line = {*text, is_instruction || !lister->listing.assembly->len ? place : 0,
                          .callee_guid = find_callee(lister, *text)};
    const Note *note = is_instruction && place ? get_note(lister, place) : &(Note){0};
    line.is_counted = note->has_count && !note->has_several && get_place(lister, place)->line > 0;
    line.count = note->count;
    g_array_append_val(lister->listing.assembly, line);
  }
}

GBytes *lts_lister_encode(const LtsLister *lister) {
  return lts_encode(&lts_listing_schema, &lister->listing);
}

static guint32 find_last_line(LLVMValueRef function, LLVMMetadataRef file) {
  guint32 last = LLVMGetDebugLocLine(function);
  for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block;
       block = LLVMGetNextBasicBlock(block))
    for (LLVMValueRef next = LLVMGetFirstInstruction(block); next;
         next = LLVMGetNextInstruction(next)) {
      LLVMMetadataRef location = LLVMInstructionGetDebugLoc(next);
      while (location && LLVMDILocationGetInlinedAt(location))
        location = LLVMDILocationGetInlinedAt(location);
      if (location && LLVMDIScopeGetFile(LLVMDILocationGetScope(location)) == file)
        last = MAX(last, LLVMDILocationGetLine(location));
    }
  return last;
}

static void add_neighbours(LtsLister *lister, LLVMModuleRef module) {
  lister->listing.neighbours = g_array_new(FALSE, FALSE, sizeof(LtsListedExtent));
  for (LLVMValueRef function = lister->listing.start ? LLVMGetFirstFunction(module) : NULL;
       function; function = LLVMGetNextFunction(function)) {
    LLVMMetadataRef own = LLVMIsDeclaration(function) ? NULL : LLVMGetSubprogram(function);
    gpointer file = NULL;
    if (!own ||
        !g_hash_table_lookup_extended(lister->files, LLVMDIScopeGetFile(own), NULL, &file) ||
        GPOINTER_TO_UINT(file) != get_place(lister, lister->listing.start)->file)
      continue;
    LtsListedExtent extent = {
        lts_recorder_identify(lister->recorder, lts_llvm_get_name(function))->guid,
        LLVMDISubprogramGetLine(own), find_last_line(function, LLVMDIScopeGetFile(own))};
    g_array_append_val(lister->listing.neighbours, extent);
  }
}

gboolean lts_serve_list(gconstpointer data, gpointer answer, GError **error) {
  const LtsListRequest *request = data;
  LLVMModuleRef module = lts_load_bitcode(request->bitcode, error);
  if (!module)
    return FALSE;
  LtsRecorder *recorder = lts_recorder_new();
  g_auto(GStrv) statics = lts_llvm_list_statics(module);
  lts_recorder_add_statics(recorder, (const char *const *)statics, 0, request->source_file);
  LtsLister *lister = lts_lister_new(module, request->name, 0, recorder);
  add_neighbours(lister, module);
  ((LtsBlob *)answer)->bytes = lts_lister_encode(lister);
  return TRUE;
}
