#include "tests/support/strict-script.h"

#include <stdbool.h>

/* On one line, so that bash's line numbers are the script's. 141 is a writer whose reader has seen
 * enough. */
static const char PRELUDE[] = "set -eo pipefail; shopt -s inherit_errexit; "
                              "lts_exit_with() { return $1; }; "
                              "lts_said_no() { [[ $* =~ ^((0|141)\\ )*1$ ]] || "
                              "{ echo \"after !, the exit statuses were $*\" >&2; return 1; }; }; "
                              "lts_note() { (($1 == 0 || $1 == 141)) || "
                              "echo \"a substitution exited with $1: $2\" >>\"$LTS_FAILURES\"; }; ";

static const char NOTE_FAILURE[] = "trap 'lts_note $? \"$BASH_COMMAND\"' EXIT; ";

typedef struct {
  const char *script;
  const char *next;
  GString *out;
  char *here_end; /* Ends the here-document that starts on the next line. */
  bool here_expands;
  const char *refusal;
} Copier;

/* Pipelines joined by && and ||. */
typedef struct {
  bool is_condition;
  bool has_command; /* In the last pipeline, as are the next two. */
  bool is_negated;
  bool has_compound; /* Bash ignores `set -e` inside it if && follows. */
  bool ends_in_and;
} List;

static void copy_commands(Copier *copier);

static bool at(const Copier *copier, const char *text) {
  return g_str_has_prefix(copier->next, text);
}

static void copy(Copier *copier, size_t length) {
  length = strnlen(copier->next, length);
  g_string_append_len(copier->out, copier->next, (gssize)length);
  copier->next += length;
}

static void copy_until(Copier *copier, const char *end);

/* One character, or all of the escape or substitution that starts here. */
static void copy_expansion(Copier *copier) {
  if (at(copier, "$((")) {
    copy(copier, 2);
    copy_until(copier, ")");
  } else if (at(copier, "$(")) {
    copy(copier, 2);
    if (!at(copier, "<"))
      g_string_append(copier->out, NOTE_FAILURE);
    copy_commands(copier);
  } else {
    if (at(copier, "`"))
      copier->refusal = "write $(…) for backquotes";
    copy(copier, at(copier, "\\") ? 2 : 1);
  }
}

/* The same, where quotes count too. */
static void copy_piece(Copier *copier) {
  if (at(copier, "'")) {
    copy(copier, strcspn(copier->next + 1, "'") + 2);
  } else if (at(copier, "$'")) {
    for (copy(copier, 2); *copier->next && !at(copier, "'");)
      copy(copier, at(copier, "\\") ? 2 : 1);
    copy(copier, 1);
  } else if (at(copier, "\"")) {
    for (copy(copier, 1); *copier->next && !at(copier, "\"");)
      copy_expansion(copier);
    copy(copier, 1);
  } else if (at(copier, "${")) {
    copy(copier, 2);
    copy_until(copier, "}");
  } else if (at(copier, "<(") || at(copier, ">(")) {
    copy(copier, 2);
    g_string_append(copier->out, NOTE_FAILURE);
    copy_commands(copier);
  } else if (at(copier, "(")) {
    copy(copier, 1);
    copy_until(copier, ")");
  } else {
    copy_expansion(copier);
  }
}

static void copy_until(Copier *copier, const char *end) {
  while (*copier->next && !at(copier, end))
    copy_piece(copier);
  copy(copier, strlen(end));
}

static char *copy_word(Copier *copier) {
  const char *start = copier->next;
  while (*copier->next && !strchr(" \t\n;&|)", *copier->next) &&
         (copier->next == start || !at(copier, "<<"))) {
    if (at(copier, "<<<"))
      copy(copier, 3);
    else if (at(copier, ">&") || at(copier, "<&") || at(copier, ">|"))
      copy(copier, 2);
    else
      copy_piece(copier);
  }
  return g_strndup(start, (size_t)(copier->next - start));
}

static void start_here_document(Copier *copier) {
  copy(copier, strspn(copier->next, "<- "));
  g_autofree char *word = copy_word(copier);
  copier->here_end = g_shell_unquote(word, NULL);
  copier->here_expands = g_str_equal(word, copier->here_end);
}

static void copy_here_document(Copier *copier) {
  g_autofree char *end = g_steal_pointer(&copier->here_end);
  for (bool is_last = !end; !is_last && *copier->next; copy(copier, 1)) {
    size_t length = strcspn(copier->next, "\n");
    is_last = length == strlen(end) && at(copier, end);
    if (!copier->here_expands)
      copy(copier, length);
    while (*copier->next && !at(copier, "\n"))
      copy_expansion(copier);
  }
}

/* What is appended keeps the list's status, and makes `set -e` look at it. */
static void end_list(Copier *copier, List *list) {
  if (list->is_negated && !list->is_condition)
    g_string_append(copier->out, " && lts_said_no \"${PIPESTATUS[@]}\"");
  if ((list->is_negated || list->ends_in_and) && !list->is_condition)
    g_string_append(copier->out, " || lts_exit_with $?");
  *list = (List){0};
}

static void join_pipeline(Copier *copier, List *list) {
  bool is_and = at(copier, "&&");
  if (is_and && list->has_compound && !list->is_condition)
    copier->refusal = "write ; for && after a function or a group, or its failures are ignored";
  if (is_and && list->is_negated && !list->is_condition)
    g_string_append(copier->out, " && lts_said_no \"${PIPESTATUS[@]}\" ");
  *list = (List){.is_condition = list->is_condition, .ends_in_and = is_and};
  copy(copier, 2);
}

static bool is_among(const char *word, const char *words) {
  g_autofree char *spaced = g_strconcat(" ", word, " ", NULL);
  return strstr(words, spaced);
}

static void copy_first_word(Copier *copier, List *list, int *open_cases) {
  g_autofree char *word = copy_word(copier);
  g_autofree char *definition = g_strconcat(word, "() ", NULL);
  *open_cases += g_str_equal(word, "case") - g_str_equal(word, "esac");
  if (g_str_equal(word, "[["))
    copy_until(copier, " ]]");
  if (g_str_equal(word, "!"))
    list->is_negated = true;
  else if (is_among(word, " if elif while until "))
    *list = (List){.is_condition = true};
  else if (is_among(word, " then else do { ") || g_str_has_suffix(word, "()"))
    *list = (List){0};
  else
    list->has_command = true;
  const char *defined = strstr(copier->script, definition);
  if (is_among(word, " } done fi esac ") ||
      (defined && (defined == copier->script || strchr(" ;\n", defined[-1]))))
    list->has_compound = true;
}

/* To the end of the script, or past the parenthesis that closes a subshell. */
static void copy_commands(Copier *copier) {
  List list = {0};
  int open_cases = 0;
  while (*copier->next) {
    if (at(copier, " ") || at(copier, "\t") || at(copier, "\\\n") || at(copier, "&>")) {
      copy(copier, at(copier, " ") || at(copier, "\t") ? 1 : 2);
    } else if (at(copier, "#")) {
      copier->next += strcspn(copier->next, "\n");
    } else if (at(copier, "&&") || at(copier, "||")) {
      join_pipeline(copier, &list);
    } else if (at(copier, "|")) {
      copy(copier, at(copier, "|&") ? 2 : 1);
      list.has_command = false;
    } else if (at(copier, "\n")) {
      if (list.has_command)
        end_list(copier, &list);
      copy(copier, 1);
      copy_here_document(copier);
    } else if (at(copier, ";") || at(copier, "&") || at(copier, ")")) {
      if (at(copier, "&") && !strstr(copier->next, "wait"))
        copier->refusal = "wait for the job that & starts, or its failure is ignored";
      bool is_closed = at(copier, ")") && open_cases == 0;
      end_list(copier, &list);
      copy(copier, 1);
      if (is_closed)
        return;
    } else if (at(copier, "<<") && !at(copier, "<<<")) {
      start_here_document(copier);
    } else if (list.has_command) {
      g_free(copy_word(copier));
    } else if (at(copier, "(") && !at(copier, "((")) {
      copy(copier, 1);
      copy_commands(copier);
      list.has_command = list.has_compound = true;
    } else {
      copy_first_word(copier, &list, &open_cases);
    }
  }
  end_list(copier, &list);
}

char *lts_strict_script_new(const char *script, const char **refusal) {
  Copier copier = {.script = script, .next = script, .out = g_string_new(PRELUDE)};
  while (*copier.next)
    copy_commands(&copier);
  g_free(copier.here_end);
  *refusal = copier.refusal;
  return g_string_free(copier.out, copier.refusal != NULL);
}
