/* Fills a fact's sentence in. Only what the sentence names is made, so JSON has just that. */
#include "core/report/why/words.h"

#include <string.h>

/* How people write an attribute of LLVM's. Where a language has no way, LLVM's name stands. */
typedef struct {
  const char *attribute;
  const char *in_c;
  const char *in_rust;
  const char *flag;    /* clang's flag that gives it to every function. */
  const char *at_call; /* In C and C++. */
} Spelling;

static const Spelling spellings[] = {
    {"noinline", "__attribute__((noinline))", "#[inline(never)]", "-fno-inline[-functions]",
     "[[clang::noinline]]"},
    {"alwaysinline", "__attribute__((always_inline))", "#[inline(always)]",
     .at_call = "[[clang::always_inline]]"},
    {"optnone", "__attribute__((optnone))", "#[optimize(none)]", "-O0"},
    {"weak", "__attribute__((weak))", "#[linkage]"},
    {"SemanticInterposition", .flag = "-fsemantic-interposition"},
    {"thinlto", "-flto=thin", "-Clinker-plugin-lto"},
    {"dbg", "-gline-tables-only", "-Cdebuginfo=line-tables-only"},
    {"target-features", "__attribute__((target(\"VALUE\")))", "-Ctarget-feature"},
    {"target-cpu", "-march", "-Ctarget-cpu"},
    {"no-builtins", "-fno-builtin, -ffreestanding", "#![no_builtins]"},
    {"sanitize_address", "-fsanitize=address", "-Zsanitizer=address"},
    {"sanitize_thread", "-fsanitize=thread", "-Zsanitizer=thread"},
    {"sanitize_memory", "-fsanitize=memory", "-Zsanitizer=memory"},
    {"sanitize_hwaddress", "-fsanitize=hwaddress", "-Zsanitizer=hwaddress"},
    {"safestack", "-fsanitize=safe-stack", "-Zsanitizer=safestack"},
    {"sanitize_type", "-fsanitize=type"},
    {"sanitize_numerical_stability", "-fsanitize=numerical"},
    {"sanitize_realtime", "-fsanitize=realtime"},
    {"use-sample-profile", "-fprofile-sample-use", "-Zprofile-sample-use"},
    {"noprofile", "__attribute__((no_profile_instrument_function))"},
    {"strictfp", "-ffp-model=strict"},
    {"denormal-fp-math", "-fdenormal-fp-math"},
};

static Spelling find_spelling(const LtsWhyFact *fact) {
  for (gsize i = 0; i < G_N_ELEMENTS(spellings); i++)
    if (g_str_equal(spellings[i].attribute, fact->attribute))
      return spellings[i];
  return (Spelling){0};
}

static LtsField spell(const char *key, const LtsWhyFact *fact) {
  const char *word = fact->language == LTS_LANGUAGE_C      ? find_spelling(fact).in_c
                     : fact->language == LTS_LANGUAGE_RUST ? find_spelling(fact).in_rust
                                                           : NULL;
  g_autoptr(GString) text = g_string_new(word ? word : fact->attribute);
  if (fact->value)
    g_string_replace(text, "VALUE", fact->value, 1);
  return lts_code(key, text->str);
}

/* In JSON, an object: "length", and the "symbols" that are kept of it. */
static LtsField show_path(const char *key, const LtsNames *names, const LtsWhyPath *path) {
  g_autoptr(GString) text = g_string_new(NULL);
  g_autoptr(JsonArray) symbols = json_array_new();
  for (guint i = 0; i < MIN(path->length, LTS_WHY_PATH_MOST); i++) {
    guint n_left_out = i == LTS_WHY_PATH_MOST / 2 ? MAX(path->length, 2 * i) - 2 * i : 0;
    if (n_left_out > 0)
      g_string_append_printf(g_string_append(text, " → "),
                             lts_plural("(%s more)", "(%s more)", n_left_out),
                             lts_format_count(n_left_out).text);
    g_string_append(g_string_append(text, i ? " → " : ""),
                    lts_names_get_short(names, path->symbols[i]));
    g_autofree char *unique = lts_names_dup_unique(names, path->symbols[i]);
    g_autofree char *valid = g_utf8_make_valid(unique, -1);
    json_array_add_string_element(symbols, valid);
  }
  g_autoptr(JsonObject) json = json_object_new();
  json_object_set_int_member(json, "length", path->length);
  json_object_set_array_member(json, "symbols", g_steal_pointer(&symbols));
  LtsField field =
      lts_figure(key, path->length, text->str, json_node_init_object(json_node_alloc(), json));
  field.type = LTS_FIELD_TEXT;
  return field;
}

/* People read the first few. JSON has them all. */
static LtsField show_symbols(const char *key, const LtsNames *names, const GArray *symbols) {
  const guint most_shown = 8;
  g_autoptr(GString) text = g_string_new(NULL);
  g_autoptr(JsonArray) all = json_array_new();
  for (guint i = 0; i < symbols->len; i++) {
    LtsSymbolId symbol = g_array_index(symbols, LtsSymbolId, i);
    if (i < most_shown)
      g_string_append(g_string_append(text, i ? ", " : ""), lts_names_get_distinct(names, symbol));
    g_autofree char *unique = lts_names_dup_unique(names, symbol);
    g_autofree char *valid = g_utf8_make_valid(unique, -1);
    json_array_add_string_element(all, valid);
  }
  if (symbols->len > most_shown)
    g_string_append_printf(g_string_append_c(text, ' '),
                           lts_plural("(%s more)", "(%s more)", symbols->len - most_shown),
                           lts_format_count(symbols->len - most_shown).text);
  LtsField field =
      lts_figure(key, symbols->len, text->str, json_node_init_array(json_node_alloc(), all));
  field.type = LTS_FIELD_TEXT;
  return field;
}

static LtsField show_product(const char *key, const LtsSettings *settings, const LtsWhyFact *fact) {
  g_autoptr(GString) text = g_string_new(NULL);
  const LtsKnob knobs[] = {LTS_KNOB_IMPORT_INSTR_LIMIT, LTS_KNOB_IMPORT_INSTR_EVOLUTION_FACTOR,
                           LTS_KNOB_IMPORT_HOT_EVOLUTION_FACTOR, fact->knob};
  for (gsize i = 0; i < G_N_ELEMENTS(knobs) && knobs[i] != LTS_N_KNOBS; i++) {
    guint power =
        (i == 0 || knobs[i] == fact->knob) + (fact->path ? fact->path->factors[knobs[i]] : 0);
    g_autofree char *value = lts_knob_format_value(knobs[i], lts_settings_get(settings, knobs[i]));
    if (power > 0)
      g_string_append_printf(text, "%s%s %s", i ? " × " : "", lts_knob_get_info(knobs[i])->name,
                             value);
    if (power > 1)
      g_string_append_printf(text, "^%u", power);
  }
  return lts_text(key, text->str);
}

LtsField lts_why_kind_name(const char *key, LtsWhyKind kind) {
  g_autofree char *name = kind ? g_ascii_strdown(lts_why_kinds[kind].name, -1) : NULL;
  return lts_text(key, name);
}

void lts_why_fact_word(const LtsWhyFact *fact, const LtsAnswer *answer, const LtsFlip *flip,
                       LtsDoc *node) {
  static const char *const origins[] = {
      [LTS_ORIGIN_SOURCE] = "source",     [LTS_ORIGIN_LIBRARY] = "standard library",
      [LTS_ORIGIN_COMPILER] = "compiler", [LTS_ORIGIN_FLAG] = "compile flag",
      [LTS_ORIGIN_LINKER] = "linker",     [LTS_ORIGIN_FLAG_OR_SOURCE] = "compile flag or source",
      [LTS_ORIGIN_WHAT_IF] = "what-if"};
  static const char *const languages[] = {[LTS_LANGUAGE_C] = "c", [LTS_LANGUAGE_RUST] = "rust"};
  const LtsIndex *index = answer->run->link->index;
  const char *format = answer->medium == LTS_IN_WINDOW ? lts_why_fact_get_window_format(fact)
                                                       : lts_why_fact_get_format(fact);
  LtsField fields[32] = {lts_why_kind_name("kind", fact->kind)};
  LtsField *next = fields + 1;
  if (fact->origin)
    *next++ = lts_text("origin", origins[fact->origin]);
  if (fact->language)
    *next++ = lts_text("language", languages[fact->language]);
#define IF_NAMED(key, make, ...) \
  (strstr(format, "{" key "}") ? (void)(*next++ = make(key, __VA_ARGS__)) : (void)0)
  if (fact->name)
    IF_NAMED("symbol", lts_symbol_named, answer->names, fact->name);
  else
    IF_NAMED("symbol", lts_symbol, answer->names, fact->symbol);
  IF_NAMED("symbols", show_symbols, answer->names, fact->symbols);
  IF_NAMED("class", lts_text, fact->class_name);
  IF_NAMED("slot", lts_id, fact->count);
  IF_NAMED("caller", lts_symbol_named, answer->names, fact->value);
  IF_NAMED("module", lts_module, index, fact->module);
  IF_NAMED("source", lts_text, index->modules[fact->module].summary.source_file);
  IF_NAMED("file", lts_code, fact->file);
  IF_NAMED("line", lts_id, fact->line);
  IF_NAMED("attribute", lts_text, fact->attribute);
  IF_NAMED("spelling", spell, fact);
  IF_NAMED("call_spelling", lts_code, find_spelling(fact).at_call);
  IF_NAMED("flag", lts_code, find_spelling(fact).flag);
  IF_NAMED("value", lts_text, fact->value);
  IF_NAMED("old_value", lts_text, fact->old_value);
  IF_NAMED("reason", lts_word, fact->value, _(fact->value));
  IF_NAMED("knob", lts_text, lts_knob_get_info(fact->knob)->name);
  IF_NAMED("set", lts_texts, flip->set);
  IF_NAMED("path", show_path, answer->names, fact->path);
  IF_NAMED("product", show_product, answer->run->link->settings, fact);
  IF_NAMED("count", lts_count, fact->count);
  IF_NAMED("size", lts_count, fact->size);
  IF_NAMED("bytes", lts_count, fact->bytes);
  IF_NAMED("cost", lts_count, fact->cost);
  IF_NAMED("threshold", lts_count, fact->threshold);
  IF_NAMED("bonus", lts_count, fact->bonus);
  IF_NAMED("before", lts_count, fact->before);
  IF_NAMED("after", lts_count, fact->after);
  IF_NAMED("change", lts_change, fact->after - fact->before);
  IF_NAMED("growth", lts_growth, (double)fact->before, (double)fact->after);
#undef IF_NAMED
  lts_doc_extend(node, format, fields);
}
