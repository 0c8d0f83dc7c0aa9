/* One symbol's bytes, both ways: what went into it, and where its copies went. */
#include "core/report/sizes/sizes.h"

#include "core/base/order.h"
#include "core/report/amounts.h"
#include "core/report/sizes/functions.h"

static void add_size(LtsDoc *section, const LtsSizeReport *report) {
  const LtsFootprint *own = &report->code->footprint;
  guint64 total = 0;
  guint n_kinds = 0;
  for (LtsByteKind kind = 0; kind < LTS_N_BYTE_KINDS; kind++) {
    total += own->bytes[kind];
    n_kinds += own->bytes[kind] > 0;
  }
  lts_doc_data(section, lts_count("bytes", (gint64)total), lts_describe_body(own));
  LtsDoc *kinds = lts_doc_only(lts_doc_table(section, "kinds", "", ""), LTS_IN_JSON);
  /* The window's totals have the code. */
  guint64 told = report->medium == LTS_IN_WINDOW ? own->bytes[LTS_BYTES_FUNCTION] : 0;
  if (total == told)
    return;
  LtsDoc *sentence =
      lts_doc_say(section, _("Size"), told ? _("Bytes besides its code") : _("{} in the program"),
                  lts_count_bytes(NULL, (gint64)total));
  for (LtsByteKind kind = 0; kind < LTS_N_BYTE_KINDS; kind++) {
    const char *name = lts_byte_kind_get_name(kind);
    if (own->bytes[kind] == 0 || (told && kind == LTS_BYTES_FUNCTION))
      continue;
    if (n_kinds > 1)
      lts_doc_append(sentence, kinds->children->len == 0 ? ": {} {}" : ", {} {}",
                     lts_text(NULL, _(name)), lts_count(NULL, (gint64)own->bytes[kind]));
    lts_doc_row(kinds, lts_text("kind", name), lts_count("bytes", (gint64)own->bytes[kind]));
  }
  lts_doc_append(sentence, ".");
}

static void add_removals(LtsDoc *section, const LtsSizeReport *report) {
  const LtsFootprint *own = &report->code->footprint;
  const GPtrArray *folded = report->code->folded;
  gulong removed = own->removed_bytes;
  if (own->fate == LTS_DROPPED)
    lts_doc_say(section, _("Dropped"),
                lts_plural("gc-sections dropped its {removed_bytes} byte.",
                           "gc-sections dropped its {removed_bytes} bytes.", removed),
                lts_count("removed_bytes", (gint64)removed));
  if (own->fate == LTS_FOLDED)
    lts_doc_say(
        section, _("Folded"),
        *own->twin ? lts_plural("icf folded its {removed_bytes} byte into {folded_into}.",
                                "icf folded its {removed_bytes} bytes into {folded_into}.", removed)
                   : lts_plural("icf folded its {removed_bytes} byte into an identical section.",
                                "icf folded its {removed_bytes} bytes into an identical section.",
                                removed),
        lts_count("removed_bytes", (gint64)removed),
        lts_symbol_named("folded_into", report->names, *own->twin ? own->twin : NULL));
  if (folded->len > 0)
    lts_doc_say(section, _("Folded"),
                folded->len == 1 ? _("icf folded {_first} into it.")
                                 : _("icf folded {_first} and {_others} more into it."),
                lts_symbol_named("_first", report->names, folded->pdata[0]),
                lts_count("_others", folded->len - 1), lts_count("folded", folded->len));
}

/* What came with a callee came when it did. */
static void add_contents(LtsDoc *section, const GArray *tree) {
  guint64 at_link = 0, before_link = 0;
  for (guint i = 0, outermost = 0; i < tree->len; i++) {
    const LtsInlineNode *node = &g_array_index(tree, LtsInlineNode, i);
    outermost = node->depth <= outermost ? 0 : outermost;
    outermost = !outermost && node->at_link ? node->depth : outermost;
    if (node->depth > 0)
      *(outermost ? &at_link : &before_link) += node->own_bytes;
  }
  if (tree->len > 0)
    lts_doc_say(
        section, _("Contents"),
        before_link ? _("Its own code is {own_bytes}; the link inlined {inlined_at_link}, and the "
                        "compiler {inlined_before_link}.")
                    : _("Its own code is {own_bytes}, and the link inlined {inlined_at_link}."),
        lts_count_bytes("own_bytes", (gint64)g_array_index(tree, LtsInlineNode, 0).own_bytes),
        lts_count("inlined_at_link", (gint64)at_link),
        lts_count("inlined_before_link", (gint64)before_link));
}

static const char *word_body(const LtsFootprint *body) {
  if (body->fate == LTS_KEPT_UNUSED)
    return _("Nothing refers to its own body, so gc-sections could drop that.");
  return body->bytes[LTS_BYTES_FUNCTION] > 0 ? _("Its own body is still needed.")
                                             : _("Its own body is gone.");
}

static void add_copies_sentence(LtsDoc *sentence, const char *format, guint64 copies,
                                guint64 bytes) {
  lts_doc_append(sentence, format, lts_count(NULL, (gint64)copies),
                 lts_count_bytes(NULL, (gint64)bytes));
  lts_doc_append(sentence, " ");
}

/* The window has the link's copies among its totals, and says of a body that is gone why. */
static void add_copies(LtsDoc *section, const LtsInlinedCode *code, gboolean in_window) {
  const LtsCalleeCost *cost = &code->copies;
  lts_doc_data(section, lts_count("copies", (gint64)cost->copies),
               lts_count("copies_bytes", (gint64)cost->bytes),
               lts_count("copies_before_link", (gint64)cost->early_copies),
               lts_count("copies_before_link_bytes", (gint64)cost->early_bytes),
               lts_count("importers", cost->n_importers));
  if (cost->early_copies == 0 &&
      (cost->copies == 0 || (in_window && code->footprint.fate != LTS_KEPT_UNUSED)))
    return;
  LtsDoc *sentence = lts_doc_say(section, _("Copies"), NULL);
  if (cost->copies > 0 && !in_window)
    add_copies_sentence(sentence,
                        lts_plural("{} copy from the link takes {}.",
                                   "{} copies from the link take {} in all.", cost->copies),
                        cost->copies, cost->bytes);
  if (cost->early_copies > 0)
    add_copies_sentence(sentence,
                        lts_plural("{} copy from before the link takes {}.",
                                   "{} copies from before the link take {} in all.",
                                   cost->early_copies),
                        cost->early_copies, cost->early_bytes);
  if (cost->n_importers > 0 && !in_window)
    lts_doc_append(
        sentence, lts_plural("{} module imports it. ", "{} modules import it. ", cost->n_importers),
        lts_count(NULL, cost->n_importers));
  if (!in_window || code->footprint.fate == LTS_KEPT_UNUSED)
    lts_doc_append(sentence, word_body(&code->footprint));
}

static void add_frame(LtsDoc *section, const LtsInlinedCode *code) {
  gboolean is_known = code->has_rows && code->footprint.bytes[LTS_BYTES_FUNCTION] > 0;
  gboolean is_told = FALSE;
  for (guint i = 0; i < code->effects->len; i++) {
    const LtsEffect *effect = &g_array_index(code->effects, LtsEffect, i);
    is_told |= effect->kind == LTS_EFFECT_LARGE_FRAME && effect->guid == code->code.guid;
  }
  lts_doc_data(section, lts_measured("stack_bytes", is_known ? (gint64)code->code.stack : -1));
  if (code->code.stack > 0 && !is_told)
    lts_doc_say(section, _("Stack"), _("Its frame takes {} bytes."),
                lts_count(NULL, (gint64)code->code.stack));
}

void lts_report_symbol_totals(LtsDoc *parent, const LtsSizeReport *report) {
  const LtsInlinedCode *code = report->code;
  LtsDoc *section = lts_doc_section(parent, "size", NULL);
  if (code->has_rows) {
    add_size(section, report);
    add_removals(section, report);
  }
  gboolean in_window = report->medium == LTS_IN_WINDOW;
  if (!in_window)
    add_contents(section, code->tree);
  add_copies(section, code, in_window);
  if (!in_window)
    add_frame(section, code);
  lts_report_effects(section, NULL, code->effects, report->names, report->limit);
  if (code->tree->len + code->hosts->len > 0)
    lts_report_tree_method(section, _("Method"), report);
}

static int largest_first(gconstpointer a, gconstpointer b) {
  return LTS_COMPARE(*(const guint64 *)b, *(const guint64 *)a);
}

/* The smallest node that is among the `limit` largest. No node is larger than its parent. */
static guint64 find_least_bytes(const GArray *tree, guint limit) {
  g_autoptr(GArray) sizes = g_array_new(FALSE, FALSE, sizeof(guint64));
  for (guint i = 1; i < tree->len; i++)
    g_array_append_val(sizes, g_array_index(tree, LtsInlineNode, i).bytes);
  g_array_sort(sizes, largest_first);
  return sizes->len > limit && limit > 0 ? g_array_index(sizes, guint64, limit - 1) : 0;
}

/* The window says how they were taken only further down. */
static LtsField show_bytes(const LtsSizeReport *report, guint64 bytes) {
  if (report->medium != LTS_IN_WINDOW || bytes == 0)
    return lts_count("bytes", (gint64)bytes);
  return lts_figure(
      NULL, (double)bytes,
      lts_report_amount((gint64)bytes, lts_inlined_code_is_estimate(report->code)).text, NULL);
}

static LtsField indent(LtsField name, guint depth) {
  GString *text = g_string_new(NULL);
  for (guint i = 1; i < depth; i++)
    g_string_append(text, "· ");
  g_autofree char *brief = name.text;
  name.text = g_string_free(g_string_append(text, brief), FALSE);
  return name;
}

static void add_rest(LtsDoc *section, guint count) {
  if (count > 0)
    lts_doc_note(section, _("And {} more."), lts_count(NULL, count));
}

static void add_tree(LtsDoc *parent, const LtsSizeReport *report) {
  const GArray *tree = report->code->tree;
  LtsDoc *section = lts_doc_section(parent, NULL, _("What went into it"));
  LtsDoc *table =
      lts_doc_table(section, "inlined", _("Bytes"), _("Copies"), _("Inlined"), _("Callee"));
  guint64 least = find_least_bytes(tree, 2 * report->limit);
  guint n_shown = 0, n_hidden = 0;
  for (guint i = 1; i < tree->len; i++) {
    const LtsInlineNode *node = &g_array_index(tree, LtsInlineNode, i);
    gboolean is_shown =
        node->bytes > least || (node->bytes == least && n_shown < 2 * report->limit);
    *(is_shown ? &n_shown : &n_hidden) += 1;
    if (!is_shown && report->medium != LTS_IN_JSON)
      continue;
    LtsDoc *row = lts_doc_row(
        table, lts_count("bytes", (gint64)node->bytes), lts_count("copies", node->copies),
        node->at_link ? lts_word("stage", "link", _("at the link"))
                      : lts_word("stage", "compile", _("before it")),
        indent(lts_symbol_with_guid("callee", report->names, node->name, node->guid), node->depth),
        lts_count("own_bytes", (gint64)node->own_bytes), lts_id("depth", node->depth));
    row->link.symbol = lts_index_find_symbol(report->names->index, node->guid);
  }
  add_rest(section, n_hidden);
}

/* The window has the whole tree in a view, and here only its top. */
static void add_largest_callees(LtsDoc *parent, const LtsSizeReport *report) {
  const GArray *tree = report->code->tree;
  LtsDoc *section = lts_doc_section(parent, NULL, _("What went into it"));
  LtsDoc *table = lts_doc_table(section, "inlined", _("Bytes"), _("Copies"), _("Callee"));
  guint n_hidden = 0;
  for (guint i = 1; i < tree->len; i++) {
    const LtsInlineNode *node = &g_array_index(tree, LtsInlineNode, i);
    if (node->depth == 1 && table->children->len < report->limit)
      lts_doc_row(table, show_bytes(report, node->bytes), lts_count(NULL, node->copies),
                  lts_symbol_with_guid(NULL, report->names, node->name, node->guid));
    else
      n_hidden += node->depth == 1;
  }
  add_rest(section, n_hidden);
}

static void add_hosts(LtsDoc *parent, const LtsSizeReport *report) {
  const GArray *hosts = report->code->hosts;
  guint count = report->medium == LTS_IN_JSON ? hosts->len : MIN(hosts->len, report->limit);
  LtsDoc *section = lts_doc_section(parent, NULL, _("Where its copies are"));
  LtsDoc *table = lts_doc_table(section, "inlined_into", _("Bytes"), _("Copies"), _("Function"));
  for (guint i = 0; i < count; i++) {
    const LtsHost *host = &g_array_index(hosts, LtsHost, i);
    LtsDoc *row = lts_doc_row(
        table, show_bytes(report, host->bytes), lts_count("copies", (gint64)host->copies),
        lts_symbol_with_guid("function", report->names, host->name, host->guid));
    row->link.symbol = lts_index_find_symbol(report->names->index, host->guid);
  }
  add_rest(section, hosts->len - count);
}

static void add_loop(LtsDoc *list, const LtsLoop *loop, guint n_alike, const LtsNames *names) {
  g_autofree char *count =
      g_strdup_printf(lts_plural("%s loop", "%s loops", n_alike), lts_format_count(n_alike).text);
  g_autofree char *place = loop->line ? g_strdup_printf("%s:%u", loop->file, loop->line) : NULL;
  const char *format = _("Not vectorized.");
  if (loop->width > 0)
    format = _("Vectorized, {width} wide.");
  else if (*loop->callee)
    format = _("Not vectorized, as it calls {callee}.");
  else if (*loop->reason)
    format = _("Not vectorized: {reason}.");
  lts_doc_say(list, n_alike > 1 ? count : place, format, lts_flag("vectorized", loop->width > 0),
              lts_measured("width", loop->width ? (gint64)loop->width : -1),
              lts_text("reason", *loop->reason ? loop->reason : NULL),
              lts_symbol_named("callee", names, *loop->callee ? loop->callee : NULL),
              lts_text("file", place ? loop->file : NULL),
              lts_measured("line", place ? (gint64)loop->line : -1));
}

/* Of the loops from `first` up to `end`, those that would read as this one does. */
static guint count_alike(const LtsLoop *loop, const LtsLoop *first, const LtsLoop *end) {
  guint count = 0;
  for (const LtsLoop *other = first; other < end; other++)
    count += other->line == loop->line && other->width == loop->width &&
             g_str_equal(other->file, loop->file) && g_str_equal(other->reason, loop->reason) &&
             g_str_equal(other->callee, loop->callee);
  return count;
}

/* Those that are vectorized come first. People read one of those that are alike. */
void lts_report_symbol_loops(LtsDoc *parent, const LtsSizeReport *report) {
  const LtsInlinedCode *code = report->code;
  const LtsLoop *loops = (const LtsLoop *)code->loops->data;
  gboolean has_all = report->medium == LTS_IN_JSON;
  guint n_loops = code->loops->len, n_told = 0;
  LtsDoc *list = lts_doc_list(parent, "loops", _("Its innermost loops ({} of {} vectorized)"),
                              lts_count(NULL, code->code.n_vectorized), lts_count(NULL, n_loops));
  for (int is_scalar = FALSE; is_scalar <= TRUE; is_scalar++) {
    for (guint i = 0; i < n_loops && (has_all || list->children->len < report->limit); i++) {
      const LtsLoop *loop = &loops[i];
      if ((loop->width == 0) != is_scalar || (!has_all && count_alike(loop, loops, loop) > 0))
        continue;
      guint n_alike = has_all ? 1 : count_alike(loop, loop, loops + n_loops);
      add_loop(list, loop, n_alike, report->names);
      n_told += n_alike;
    }
  }
  add_rest(list, n_loops - n_told);
}

void lts_report_symbol_tables(LtsDoc *parent, const LtsSizeReport *report) {
  (report->medium == LTS_IN_WINDOW ? add_largest_callees : add_tree)(parent, report);
  add_hosts(parent, report);
}
