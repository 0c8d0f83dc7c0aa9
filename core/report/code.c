#include "core/report/code.h"

#include "core/analysis/call-list.h"
#include "core/base/i18n.h"

#include <stdio.h>

const char *lts_pane_get_title(LtsPane pane) {
  static const char *const titles[] = {N_("Source"), N_("IR Before Import"), N_("IR After Import"),
                                       N_("Optimized IR"), N_("Assembly")};
  return _(titles[pane]);
}

const char *lts_code_get_caveat(const LtsCode *code) {
  static const char *const states[] = {
      [LTS_SOURCE_EARLIER] = N_("The file has changed since. This is the run’s version of it."),
      [LTS_SOURCE_UNVERIFIED] = N_("The file looks unchanged, but the run has no checksum of it."),
      [LTS_SOURCE_TOUCHED] = N_("This may not be the run’s source: the file is newer, and the run "
                                "has no checksum of it. So its lines are not linked. Compile it "
                                "and rebuild."),
      [LTS_SOURCE_CHANGED] = N_("This is not the run’s source: the file has changed since it was "
                                "compiled. So its lines are not linked. Compile it and rebuild."),
  };
  if (code->pane == LTS_PANE_SOURCE && !code->file && code->listing->module_has_lines)
    return _("Its module’s debug info has no source for it, as for what a compiler makes up, or "
             "for a variable under line tables alone.");
  if (code->pane == LTS_PANE_SOURCE && !code->file)
    return _("There is no debug info, so no source, colours, bands or choice of single calls. "
             "Compile with -g or -gline-tables-only, or Rust with -Cdebuginfo=line-tables-only, "
             "and rebuild.");
  if (code->pane == LTS_PANE_SOURCE)
    return states[code->state] ? _(states[code->state]) : NULL;
  if (code->n_lines > 0)
    return NULL;
  return code->pane >= LTS_PANE_IR
             ? _("No code of its own is left here: it was inlined into its callers, or is dead.")
             : _("This module has no body for it at this point.");
}

static const char *get_verdict(const LtsLineCall *call) {
  static const char *const verdicts[] = {
      [LTS_INLINE_DONE] = N_("inlined"),
      [LTS_INLINE_ALWAYS] = N_("inlined"),
      [LTS_INLINE_TOO_COSTLY] = N_("too costly"),
      [LTS_INLINE_NEVER] = N_("never inlined"),
      [LTS_INLINE_NO_DEFINITION] = N_("not imported"),
      [LTS_INLINE_DEFERRED] = N_("deferred"),
      [LTS_INLINE_FAILED] = N_("not inlinable"),
  };
  if (g_str_equal(call->decision->reason, LTS_REASON_FORBIDDEN))
    return _("kept");
  return call->is_external ? _("external") : _(verdicts[call->decision->verdict]);
}

LtsLineVerdict lts_line_get_verdict(const LtsCodeLine *line) {
  LtsLineVerdict verdict = {.foremost = line->calls};
  for (const LtsLineCall *call = line->calls; call < line->calls + line->n_calls; call++) {
    gboolean is_inlined = lts_inline_is_done(call->decision);
    if (!call->is_external && !verdict.n_refused && (!is_inlined || !verdict.n_inlined))
      verdict.foremost = call;
    verdict.n_inlined += is_inlined;
    verdict.n_refused += !is_inlined && !call->is_external;
  }
  if (verdict.n_inlined && verdict.n_refused)
    g_snprintf(verdict.words.text, sizeof verdict.words.text, _("%u of %u inlined"),
               verdict.n_inlined, verdict.n_inlined + verdict.n_refused);
  else
    g_strlcpy(verdict.words.text, get_verdict(verdict.foremost), sizeof verdict.words.text);
  return verdict;
}

LtsFigure lts_line_count_abridge(LtsLineCount count) {
  static const char *const units[] = {"", "k", "M", "G", "T", "P", "E"};
  double value = (double)count.value;
  guint unit = 0;
  for (; value >= 999.5; unit++)
    value /= 1000;
  LtsFigure figure;
  g_snprintf(figure.text, sizeof figure.text, "%s%.*f%s",
             count.kind == LTS_COUNT_PROFILE ? "≈"
             : count.n_lines > 1             ? "≤"
                                             : "",
             unit > 0 && value < 9.95, value, units[unit]);
  return figure;
}

static char *describe_call(const LtsLineCall *call, const LtsNames *names) {
  const LtsInline *decision = call->decision;
  g_autofree char *name = lts_names_dup_short(names, decision->callee);
  GString *text = g_string_new(NULL);
  g_string_printf(text, "%s: %s", name, get_verdict(call));
  const char *cost =
      decision->is_partial ? _(" (cost %d or more, threshold %d)") : _(" (cost %d, threshold %d)");
  if (decision->has_cost)
    g_string_append_printf(text, cost, decision->cost, decision->threshold);
  else if (*decision->reason)
    g_string_append_printf(text, " (%s)", decision->reason);
  return g_string_free(text, FALSE);
}

static char *describe_count(LtsLineCount count) {
  LtsFigure value = lts_format_count((gint64)MIN(count.value, G_MAXINT64));
  gulong n = (gulong)count.value;
  if (count.kind == LTS_COUNT_PROFILE)
    return g_strdup_printf(lts_plural("ran about %s time in the profile (an estimate)",
                                      "ran about %s times in the profile (an estimate)", n),
                           value.text);
  gboolean is_sampled = count.kind == LTS_COUNT_SAMPLES;
  if (count.n_lines == 0)
    return g_strdup_printf(
        is_sampled ? lts_plural("%s sample in this function", "%s samples in this function", n)
                   : lts_plural("%s counted call of this function",
                                "%s counted calls of this function", n),
        value.text);
  g_autofree char *total = g_strdup_printf(
      is_sampled ? lts_plural("about %s sample in the callee", "about %s samples in the callee", n)
                 : lts_plural("%s counted call", "%s counted calls", n),
      value.text);
  return count.n_lines == 1
             ? g_steal_pointer(&total)
             : g_strdup_printf(lts_plural("%s, from %u line together", "%s, from %u lines together",
                                          count.n_lines),
                               total, count.n_lines);
}

static char *describe_place(const LtsCodePlace *place, gboolean is_call) {
  g_autofree char *file = g_path_get_basename(place->file->path);
  g_autofree char *where = place->listed->line ? g_strdup_printf("%s:%u", file, place->listed->line)
                                               : g_strdup(_("no single line"));
  if (!*place->function)
    return g_steal_pointer(&where);
  return g_strdup_printf(is_call ? _("inlined at %s in %s") : _("%s in %s"), where,
                         place->function);
}

char *lts_line_describe(const LtsCodeLine *line, const LtsNames *names, const char *separator) {
  g_autoptr(GPtrArray) parts = g_ptr_array_new_null_terminated(1, g_free, TRUE);
  if (line->count.kind != LTS_COUNT_NONE)
    g_ptr_array_add(parts, describe_count(line->count));
  for (const LtsCodePlace *place = line->place; place; place = place->outer)
    g_ptr_array_add(parts, describe_place(place, place != line->place));
  for (guint i = 0; i < line->n_calls; i++)
    g_ptr_array_add(parts, describe_call(&line->calls[i], names));
  return g_strjoinv(separator, (GStrv)parts->pdata);
}

char *lts_spread_describe(LtsSpread spread, LtsPane pane) {
  gboolean is_assembly = pane == LTS_PANE_ASSEMBLY;
  if (spread.n_lines == 0)
    return g_strdup(is_assembly ? _("no assembly") : _("no IR"));
  g_autofree char *lines = g_strdup_printf(
      is_assembly ? lts_plural("%s line of assembly", "%s lines of assembly", spread.n_lines)
                  : lts_plural("%s line of IR", "%s lines of IR", spread.n_lines),
      lts_format_count(spread.n_lines).text);
  return spread.n_stretches == 1
             ? g_steal_pointer(&lines)
             : g_strdup_printf(lts_plural("%s in %u place", "%s in %u places", spread.n_stretches),
                               lines, spread.n_stretches);
}

char *lts_diff_describe(const GArray *rows) {
  guint n_own[2] = {0}, n_moved = 0;
  for (guint i = 0; i < rows->len; i++) {
    const LtsDiffRow *row = &g_array_index(rows, LtsDiffRow, i);
    n_moved += row->kind == LTS_DIFF_REGISTERS;
    for (int side = 0; side < 2; side++)
      n_own[side] += row->kind == LTS_DIFF_CHANGED && row->lines[side] != LTS_NO_LINE;
  }
  if (n_own[0] + n_own[1] + n_moved == 0)
    return g_strdup(_("No line differs."));
  return g_strdup_printf(n_moved ? _("Lines removed: %s. Added: %s. With other registers (~): %s.")
                                 : _("Lines removed: %s. Added: %s."),
                         lts_format_count(n_own[0]).text, lts_format_count(n_own[1]).text,
                         lts_format_count(n_moved).text);
}

char *lts_call_choice_describe(const LtsCallChoice *choice, const LtsNames *names) {
  return choice->call.decision ? describe_call(&choice->call, names) : g_strdup(choice->name);
}

const char *lts_call_choice_get_obstacle(const LtsCallChoice *choice) {
  static const char *const bars[] = {
      [LTS_CHOICE_BEFORE_LINK] = N_("Inlined before the link, or by a pass that keeps no record"),
      [LTS_CHOICE_UNWEIGHED] = N_("The inliner made no decision on this call"),
      [LTS_CHOICE_NO_LINE] = N_("To be inlined or kept, a call needs a line in debug info"),
      [LTS_CHOICE_UNNAMED] = N_("lld’s list of calls cannot name this one"),
      [LTS_CHOICE_OWN_LIST] = N_("The link has a list of calls, which a choice would replace"),
  };
  if (choice->bar != LTS_CHOICE_BY_VERDICT)
    return bars[choice->bar] ? _(bars[choice->bar]) : NULL;
  if (choice->call.decision->verdict == LTS_INLINE_NO_DEFINITION)
    return choice->call.is_external ? _("No bitcode has its body")
                                    : _("It has to be imported before it can be inlined");
  return lts_inline_is_done(choice->call.decision) ? _("It is inlined whatever it costs")
                                                   : _("It is not known to be safe to inline");
}

char *lts_rule_describe(const char *rule, gboolean is_dropped, const LtsNames *names) {
  const char *call = lts_rule_get_call(rule);
  g_autofree char *callee = g_strndup(call, strcspn(call, "@"));
  g_autofree char *name = lts_names_dup_short(names, callee);
  return g_strdup_printf(is_dropped               ? _("Leave the call of %s to the inliner")
                         : lts_rule_inlines(rule) ? _("Inline the call of %s")
                                                  : _("Keep the call of %s"),
                         name);
}

char *lts_rule_describe_site(const char *rule, const LtsNames *names) {
  g_auto(GStrv) steps = g_strsplit(strchr(rule, '@') + 1, LTS_SITE_SEPARATOR, -1);
  for (GStrv step = steps; *step; step++) {
    g_autofree char *function = *step;
    LtsPlace place = lts_place_parse(function);
    g_autofree char *name = lts_names_dup_short(names, function);
    *step = g_strdup_printf(_("in %s, line +%u, column %u"), name, place.line, place.column);
  }
  return g_strjoinv(" ← ", steps);
}
