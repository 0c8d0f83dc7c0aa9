#include "core/lessons/consent.h"

#include "core/base/files.h"
#include "core/base/i18n.h"
#include "core/base/shell.h"
#include "core/lessons/claims/claim.h"

#include <string.h>

/* What loads no code, starts no other tool, reads no further flags and writes no file of its own
 * choice. No flag here takes the next word as its value. */
static const char harmless[] =
    "^(-O[0-3szg]?|-g[0-3]?|-gline-tables-only|-gdwarf(-[2-5])?|-std=[a-z0-9+]+|-w|-pedantic"
    "|-[DU]\\w.*|-I[\\w./-]+|-W[a-z][a-z0-9+=-]+|-l[\\w+]+|-pthread|-static|-(no-)?pie|-rdynamic"
    "|-m(arch|tune)=[\\w-]+|-m(no-)?(sse[0-9.]*|avx[0-9a-z]*|bmi2?|fma|popcnt|red-zone)"
    "|-f(no-)?(pic|PIC|pie|PIE|plt|common|builtin(-\\w+)?|inline(-functions)?|exceptions|rtti|wrapv"
    "|strict-(aliasing|overflow|vtable-pointers)|whole-program-vtables|split-lto-unit|fast-math"
    "|virtual-function-elimination|visibility-inlines-hidden|semantic-interposition|math-errno"
    "|(function|data)-sections|omit-frame-pointer|unroll-loops|(slp-)?vectorize|(un)?signed-char"
    "|optimize-sibling-calls|stack-protector(-strong|-all)?|(asynchronous-)?unwind-tables"
    "|jump-tables|delete-null-pointer-checks)"
    "|-f(visibility|tls-model|cf-protection|lto)=[a-z-]+|-flto"
    "|-Wl(,(--(no-)?gc-sections|--icf=(none|safe|all)|--lto-O[0-3]|-O[0-2]|--(no-)?as-needed"
    "|--export-dynamic|--lto-whole-program-visibility|-Bsymbolic(-functions)?|-z,(now|relro)"
    "|(-u,|--undefined=|--wrap=)\\w+))+)$";

static gboolean sets_knob(const char *flag) {
  g_auto(GStrv) parts =
      g_regex_split_simple("^-Wl,-mllvm[,=]--?([a-z-]+)(?:=[\\w.-]+)?$", flag, G_REGEX_RAW, 0);
  LtsKnob knob;
  return g_strv_length(parts) == 3 && lts_knob_find(parts[1], &knob);
}

/* Control characters could hide a part of the line from a terminal's reader. */
G_GNUC_PRINTF(2, 3) static void add_risk(GPtrArray *risks, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *raw = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  g_autofree char *line = g_utf8_make_valid(raw, -1);
  for (char *c = line; *c; c++)
    if (g_ascii_iscntrl(*c))
      *c = '?';
  if (!g_ptr_array_find_with_equal_func(risks, line, g_str_equal, NULL))
    g_ptr_array_add(risks, g_steal_pointer(&line));
}

/* With all the flags, since a harmless word can be the value of one that is not. */
static void look_at_flags(GPtrArray *risks, GStrv flags, const char *format) {
  g_autoptr(GRegex) regex = g_regex_new(harmless, G_REGEX_RAW | G_REGEX_DOLLAR_ENDONLY, 0, NULL);
  GStrv flag = flags;
  while (*flag && (g_regex_match(regex, *flag, 0, NULL) || sets_knob(*flag)))
    flag++;
  g_autofree char *line = *flag ? lts_shell_join((const char *const *)flags) : NULL;
  if (line)
    add_risk(risks, format, line);
}

static gboolean runs_program(GStrv claims) {
  for (GStrv text = claims; text && *text; text++) {
    g_autoptr(LtsClaim) claim = lts_claim_parse(*text, NULL);
    if (claim->verb >= LTS_VERB_PRINTS)
      return TRUE;
  }
  return FALSE;
}

static void look_at_files(GPtrArray *risks, LtsHasher *hasher, const char *folder,
                          const char *subfolder) {
  g_autofree char *place = g_build_filename(folder, subfolder, NULL);
  g_auto(GStrv) names = lts_folder_list(place, NULL);
  for (GStrv name = names; name && *name; name++) {
    g_autofree char *path = g_build_filename(place, *name, NULL);
    g_autoptr(GBytes) content =
        g_file_test(path, G_FILE_TEST_IS_REGULAR) && !strstr(*name, ".ltoscope")
            ? lts_file_map(path, NULL)
            : NULL;
    if (!content)
      continue;
    lts_hasher_add_text(hasher, *name);
    lts_hasher_add_hash(hasher, lts_hash_bytes(content));
    if (strchr("-@", **name))
      add_risk(risks, _("It has a file whose name can be read as a flag: %s"), *name);
  }
}

/* Returns the file whose presence is the user's consent. */
static char *look_through(const LtsLesson *lesson, GPtrArray *risks) {
  LtsHasher *hasher = lts_hasher_new("lesson consent");
  look_at_files(risks, hasher, lesson->folder, NULL);
  if (lesson->train)
    add_risk(risks, "%s", _("It runs its program, to take a profile."));
  for (guint i = 0; i <= lesson->steps->len; i++) {
    const LtsLessonStep *step = i > 0 ? lts_lesson_get_step(lesson, i - 1) : NULL;
    look_at_flags(risks, step ? step->compile_flags : lesson->compile_flags,
                  _("It compiles with flags that may load code: %s"));
    look_at_flags(risks, step ? step->link_flags : lesson->link_flags,
                  _("It links with flags that may load code: %s"));
    if (!step)
      continue;
    if (step->edit)
      look_at_files(risks, hasher, lesson->folder, step->edit);
    if (step->task.kind == LTS_TASK_CHANGE)
      look_at_files(risks, hasher, lesson->folder, step->task.answer);
    if (runs_program(step->claims) || runs_program(step->task.claims))
      add_risk(risks, "%s", _("It runs its program, to check a claim."));
    if (g_str_equal(step->look->view, "tune") && step->look->filter)
      add_risk(risks, _("It runs this command: %s"), step->look->filter);
  }
  return g_build_filename(g_get_user_data_dir(), "ltoscope", "trusted-lessons",
                          lts_hash_format(lts_hasher_finish(hasher)).text, NULL);
}

char *lts_lesson_dup_risks(const LtsLesson *lesson) {
  if (lesson->is_bundled)
    return NULL;
  g_autoptr(GPtrArray) risks = g_ptr_array_new_null_terminated(1, g_free, TRUE);
  g_autofree char *consent = look_through(lesson, risks);
  gboolean asks = risks->len > 0 && !g_file_test(consent, G_FILE_TEST_EXISTS);
  return asks ? g_strjoinv("\n", (GStrv)risks->pdata) : NULL;
}

gboolean lts_lesson_check_trust(const LtsLesson *lesson, GError **error) {
  g_autofree char *risks = lts_lesson_dup_risks(lesson);
  return !risks ||
         lts_fail(error, LTS_ERROR_UNTRUSTED,
                  _("the lesson in %s can run any code; pass --trust if you trust it\n%s"),
                  lesson->folder, risks);
}

gboolean lts_lesson_trust(const LtsLesson *lesson, GError **error) {
  g_autoptr(GPtrArray) risks = g_ptr_array_new_with_free_func(g_free);
  g_autofree char *consent = look_through(lesson, risks);
  g_autofree char *folder = g_path_get_dirname(consent);
  g_mkdir_with_parents(folder, 0700);
  return g_file_set_contents(consent, lesson->folder, -1, error);
}
