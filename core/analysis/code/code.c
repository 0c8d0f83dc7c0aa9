#include "core/analysis/code/code.h"

#include "core/analysis/code/listing-text.h"
#include "core/analysis/code/source-file.h"
#include "core/analysis/lab.h"
#include "core/base/i18n.h"
#include "core/base/order.h"
#include "core/base/paths.h"

const char *const lts_pane_names[] = {"source", "ir-before", "ir-imported", "ir", "assembly", NULL};

LtsPane lts_pane_parse(const char *name) {
  LtsPane pane = 0;
  while (pane < LTS_N_PANES && g_strcmp0(lts_pane_names[pane], name) != 0)
    pane++;
  return pane;
}

static const char *keep_line(LtsCode *code, const char *text) {
  g_autofree char *shown = lts_line_dup_shown(text, strlen(text));
  return g_string_chunk_insert(code->text, shown);
}

static const LtsCodePlace *get_place(const LtsCode *code, guint32 number) {
  return number ? &code->places[number - 1] : NULL;
}

static gboolean add_places(LtsCode *code, const LtsCodeQuery *query, GError **error) {
  const LtsListing *listing = code->listing;
  code->files = g_new(LtsCodeFile, listing->files->len);
  for (guint i = 0; i < listing->files->len; i++) {
    const LtsListedFile *file = &g_array_index(listing->files, LtsListedFile, i);
    g_autofree char *folder = lts_path_resolve(query->scene->run->recipe->directory, file->folder);
    g_autofree char *path = lts_path_resolve(folder, file->name);
    g_autofree char *physical = lts_path_dup_physical(path);
    code->files[i] = (LtsCodeFile){g_string_chunk_insert(code->text, physical), file};
  }
  g_autoptr(GPtrArray) functions = g_ptr_array_new_with_free_func(g_free);
  for (guint i = 0; i < listing->places->len; i++)
    g_ptr_array_add(functions,
                    g_strdup(g_array_index(listing->places, LtsListedPlace, i).function));
  if (!lts_texts_demangle(functions, FALSE, query->scene->names, query->cancellable, error))
    return FALSE;
  code->places = g_new(LtsCodePlace, listing->places->len);
  for (guint i = 0; i < listing->places->len; i++) {
    const LtsListedPlace *place = &g_array_index(listing->places, LtsListedPlace, i);
    const LtsCodePlace *outer = get_place(code, place->outer);
    code->places[i] =
        (LtsCodePlace){place, &code->files[place->file], keep_line(code, functions->pdata[i]),
                       outer, outer ? outer->depth + 1 : 0};
  }
  code->file = listing->start ? get_place(code, listing->start)->file : NULL;
  return TRUE;
}

static LtsLineCount get_profile_count(const LtsListedLine *line) {
  return (LtsLineCount){line->is_counted ? LTS_COUNT_PROFILE : LTS_COUNT_NONE, line->count, 1};
}

static gboolean add_listed_lines(LtsCode *code, const LtsCodeQuery *query, GError **error) {
  gboolean is_assembly = code->pane == LTS_PANE_ASSEMBLY;
  const GArray *listed = is_assembly ? code->listing->assembly : code->listing->ir;
  g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);
  code->lines = g_new(LtsCodeLine, listed->len);
  for (guint i = 0; i < listed->len; i++) {
    const LtsListedLine *line = &g_array_index(listed, LtsListedLine, i);
    char *text = lts_listing_line_clean(line->text, is_assembly);
    if (!text)
      continue;
    g_ptr_array_add(texts, text);
    /* What is inlined into a function without debug info would pass for its own code. */
    code->lines[code->n_lines++] = (LtsCodeLine){
        NULL, line->text, code->file ? get_place(code, line->place) : NULL,
        line->callee_guid ? lts_index_find_symbol(query->scene->index, line->callee_guid)
                          : LTS_NONE,
        get_profile_count(line)};
  }
  if (!lts_texts_demangle(texts, TRUE, query->scene->names, query->cancellable, error))
    return FALSE;
  for (guint i = 0; i < code->n_lines; i++)
    code->lines[i].text = keep_line(code, texts->pdata[i]);
  code->last = MAX(code->n_lines, 1) - 1;
  return TRUE;
}

/* Puts the decisions on one call together, with the one that counts first. */
static int by_place(gconstpointer a, gconstpointer b) {
  const LtsInline *x = a, *y = b;
  int order =
      x->line != y->line ? LTS_COMPARE(x->line, y->line) : LTS_COMPARE(x->column, y->column);
  order = order ? order : LTS_COMPARE(x->callee_guid, y->callee_guid);
  return order ? order : LTS_COMPARE(x->verdict, y->verdict);
}

LtsLineCall lts_line_call_make(const LtsScene *scene, const LtsInline *decision) {
  LtsSymbolId callee = lts_index_find_symbol(scene->index, decision->callee_guid);
  return (LtsLineCall){decision, callee, lts_index_find_symbol(scene->index, decision->caller_guid),
                       decision->verdict == LTS_INLINE_NO_DEFINITION &&
                           (callee == LTS_NONE || lts_scene_get_body(scene, callee) == LTS_NONE)};
}

static void add_source_calls(LtsCode *code, const LtsScene *scene) {
  GArray *decisions = code->outcome->inlines;
  g_array_sort(decisions, by_place);
  /* It never grows, so lines can point into it. */
  code->calls = g_array_sized_new(FALSE, FALSE, sizeof(LtsLineCall), decisions->len);
  const LtsInline *previous = NULL;
  for (guint i = 0; i < decisions->len; i++) {
    const LtsInline *decision = &g_array_index(decisions, LtsInline, i);
    if (decision->line == 0 || decision->line > code->n_lines ||
        !g_str_equal(decision->file, code->file->listed->name) ||
        (previous && previous->line == decision->line && previous->column == decision->column &&
         previous->callee_guid == decision->callee_guid))
      continue;
    previous = decision;
    LtsLineCall call = lts_line_call_make(scene, decision);
    g_array_append_val(code->calls, call);
    LtsCodeLine *line = &code->lines[decision->line - 1];
    if (line->n_calls++ == 0)
      line->calls = &g_array_index(code->calls, LtsLineCall, code->calls->len - 1);
  }
}

/* A source line runs as often as the busiest of its instructions, before the link copies any. */
static void add_source_counts(LtsCode *code) {
  for (guint i = 0; i < code->listing->ir->len; i++) {
    const LtsListedLine *listed = &g_array_index(code->listing->ir, LtsListedLine, i);
    for (const LtsCodePlace *place = get_place(code, listed->place); place; place = place->outer) {
      guint number = place->listed->line;
      if (number == 0 || number > code->n_lines ||
          !g_str_equal(place->file->path, code->file->path))
        continue;
      if (!place->outer)
        code->last = MAX(code->last, number - 1);
      LtsLineCount *count = &code->lines[number - 1].count;
      if (listed->is_counted && listed->count >= count->value &&
          place == get_place(code, listed->place))
        *count = get_profile_count(listed);
    }
  }
}

static gboolean add_source_lines(LtsCode *code, const LtsCodeQuery *query, LtsModuleId home,
                                 GError **error) {
  gboolean is_own =
      code->file && (!query->file || g_str_equal(query->file->path, code->file->path));
  code->is_own_file = is_own;
  if (!is_own && !(code->file = query->file))
    return TRUE;
  g_autofree char *text =
      lts_source_file_read(query, code->file, is_own ? home : LTS_NONE, &code->state, error);
  if (!text)
    return FALSE;
  g_auto(GStrv) lines = lts_text_split_lines(text);
  code->n_lines = g_strv_length(lines);
  code->lines = g_new(LtsCodeLine, code->n_lines);
  for (guint i = 0; i < code->n_lines; i++) {
    const char *line = g_string_chunk_insert(code->text, lines[i]);
    code->lines[i] = (LtsCodeLine){line, line, .callee = LTS_NONE};
  }
  guint start = is_own ? get_place(code, code->listing->start)->listed->line : 0;
  code->first = code->last = MAX(MIN(start, code->n_lines), 1) - 1;
  const LtsRun *run = query->scene->run;
  if (!lts_code_fits_run(code))
    return TRUE;
  add_source_counts(code);
  if (!lts_run_has_outcome(run, query->backend))
    return TRUE;
  code->outcome =
      lts_store_load_outcome(query->store, run, run->backends[query->backend].leader, error);
  if (code->outcome)
    add_source_calls(code, query->scene);
  return code->outcome != NULL;
}

/* The counted call that a line makes; of several, the busiest. Counts are of the calls that the
 * program has, so in the source only those that stayed can have one. */
static const LtsCountedCall *find_counted(const LtsCodeLine *line, const LtsCodeQuery *query) {
  const LtsCallCounts *counts = query->scene->counts;
  const LtsCountedCall *busiest =
      line->callee == LTS_NONE ? NULL : lts_call_counts_find(counts, query->symbol, line->callee);
  for (guint i = 0; i < line->n_calls; i++) {
    const LtsLineCall *call = &line->calls[i];
    const LtsCountedCall *counted = lts_inline_is_done(call->decision)
                                        ? NULL
                                        : lts_call_counts_find(counts, call->caller, call->callee);
    if (counted && (!busiest || counted->count > busiest->count))
      busiest = counted;
  }
  return busiest;
}

static void add_call_counts(LtsCode *code, const LtsCodeQuery *query) {
  g_autoptr(GHashTable) n_lines = g_hash_table_new(NULL, NULL);
  for (int pass = 0; pass < 2; pass++)
    for (guint i = 0; i < code->n_lines; i++) {
      const LtsCountedCall *counted = find_counted(&code->lines[i], query);
      guint n_sharing = GPOINTER_TO_UINT(g_hash_table_lookup(n_lines, counted));
      if (counted && pass == 0)
        g_hash_table_insert(n_lines, (gpointer)counted, GUINT_TO_POINTER(n_sharing + 1));
      else if (counted && code->lines[i].count.kind == LTS_COUNT_NONE)
        code->lines[i].count =
            (LtsLineCount){query->scene->counts->is_sampled ? LTS_COUNT_SAMPLES : LTS_COUNT_CALLS,
                           counted->count, n_sharing};
    }
}

static void add_entry_count(LtsCode *code, const LtsCallCounts *counts) {
  LtsLineCount count = {counts->is_sampled ? LTS_COUNT_SAMPLES : LTS_COUNT_CALLS};
  for (guint i = 0; i < counts->calls->len; i++) {
    const LtsCountedCall *call = &g_array_index(counts->calls, LtsCountedCall, i);
    count.value += call->callee == code->symbol ? call->count : 0;
  }
  gboolean is_source = code->pane == LTS_PANE_SOURCE;
  guint line = code->first;
  while (!is_source && line < code->n_lines && *code->lines[line].text == ';')
    line++;
  if (count.value > 0 && line < code->n_lines && code->lines[line].count.kind == LTS_COUNT_NONE &&
      (!is_source || (code->is_own_file && lts_code_fits_run(code))))
    code->lines[line].count = count;
}

static LtsListing *list(const LtsCodeQuery *query, LtsPane pane, LtsDefId def, GError **error) {
  const LtsRun *run = query->scene->run;
  g_autoptr(LtsLab) lab = lts_lab_new(run, query->consent, query->cancellable);
  if (pane <= LTS_PANE_IR_BEFORE)
    return lts_lab_read_listing(lab, def, error);
  /* One compile serves the last two panes, unless it is the code generator that fails. */
  LtsPoint point = pane == LTS_PANE_IR_IMPORTED ? LTS_POINT_IMPORTED
                   : pane == LTS_PANE_IR && !lts_run_has_outcome(run, query->backend)
                       ? LTS_POINT_OPTIMIZED
                       : LTS_POINT_ASSEMBLY;
  return lts_lab_make_listing(lab, query->backend, point, query->symbol, error);
}

LtsCode *lts_code_load(const LtsCodeQuery *query, LtsPane pane, GError **error) {
  const LtsScene *scene = query->scene;
  LtsDefId def = lts_scene_get_body(scene, query->symbol);
  if (def == LTS_NONE) {
    lts_fail(error, LTS_ERROR_NOT_FOUND, _("no bitcode defines “%s”"),
             lts_names_get_short(scene->names, query->symbol));
    return NULL;
  }
  LtsModuleId home = scene->index->defs[def].module;
  LtsCodeQuery settled = *query;
  settled.symbol = scene->index->defs[def].symbol;
  settled.backend = query->backend == LTS_NONE ? home : query->backend;
  g_autoptr(LtsCode) code = g_new(LtsCode, 1);
  *code = (LtsCode){pane, settled.symbol, settled.backend, .text = g_string_chunk_new(1 << 16)};
  if (!(code->listing = list(&settled, pane, def, error)) || !add_places(code, &settled, error) ||
      !(pane == LTS_PANE_SOURCE ? add_source_lines(code, &settled, home, error)
                                : add_listed_lines(code, &settled, error)))
    return NULL;
  if (pane == LTS_PANE_SOURCE || pane >= LTS_PANE_IR) {
    add_call_counts(code, &settled);
    add_entry_count(code, scene->counts);
  }
  code->texts = g_new0(const char *, code->n_lines + 1);
  for (guint i = 0; i < code->n_lines; i++) {
    LtsLineCount count = code->lines[i].count;
    code->texts[i] = code->lines[i].text;
    code->largest_counts[count.kind] = MAX(code->largest_counts[count.kind], count.value);
  }
  return g_steal_pointer(&code);
}

void lts_code_free(LtsCode *code) {
  g_clear_pointer(&code->listing, lts_decoded_free);
  g_clear_pointer(&code->outcome, lts_outcome_free);
  g_clear_pointer(&code->calls, g_array_unref);
  g_string_chunk_free(code->text);
  g_free(code->files);
  g_free(code->places);
  g_free(code->lines);
  g_free((void *)code->texts);
  g_free(code);
}

static gboolean begins_with(const char *text, const char *part) {
  while (*part) {
    gsize n_spaces = strspn(part, " \t");
    if (n_spaces ? *text != ' ' && *text != '\t' : *text != *part)
      return FALSE;
    text += n_spaces ? strspn(text, " \t") : 1;
    part += MAX(n_spaces, 1);
  }
  return TRUE;
}

static gboolean contains(const char *text, const char *part) {
  while (*text && !begins_with(text, part))
    text++;
  return *text != '\0';
}

gboolean lts_code_line_has(const LtsCodeLine *line, const char *text) {
  return contains(line->text, text) || (line->raw != line->text && contains(line->raw, text));
}

guint lts_code_find(const LtsCode *code, const char *text, guint start) {
  for (guint i = start; i < code->n_lines; i++)
    if (lts_code_line_has(&code->lines[i], text))
      return i;
  return LTS_NO_LINE;
}
