/* From a keystroke to new decisions on the screen: bench-playground [LESSON…].
 *
 * The time includes the wait for typing to rest. Each edit adds a function to the main file, and
 * changes that file's code. CPU time is that of the window and of all that it starts.
 */
#include "core/base/order.h"
#include "core/lessons/lesson.h"
#include "tests/support/screen.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>

#define N_SAMPLES 7

static double read_cpu_milliseconds(int who) {
  struct rusage used;
  getrusage(who, &used);
  return (double)(used.ru_utime.tv_sec + used.ru_stime.tv_sec) * 1e3 +
         (double)(used.ru_utime.tv_usec + used.ru_stime.tv_usec) / 1e3;
}

static double read_all_cpu(void) {
  return read_cpu_milliseconds(RUSAGE_SELF) + read_cpu_milliseconds(RUSAGE_CHILDREN);
}

static int by_value(const void *a, const void *b) {
  return LTS_COMPARE(*(const double *)a, *(const double *)b);
}

static void time_edits(const char *name, LtsSession *session) {
  GtkTextBuffer *buffer =
      gtk_text_view_get_buffer(lts_screen_find_in("editor", GTK_TYPE_TEXT_VIEW));
  double wall[N_SAMPLES], cpu[N_SAMPLES];
  for (guint i = 0; i < N_SAMPLES; i++) {
    lts_screen_settle();
    g_autofree char *edit =
        g_strdup_printf("__attribute__((used)) int added%u(int x) { return %u * x; }\n", i, i + 3);
    gint64 run = lts_session_get_scene(session)->run->info->id, start = g_get_monotonic_time();
    double used = read_all_cpu();
    gtk_text_buffer_insert_at_cursor(buffer, edit, -1);
    while (lts_session_get_scene(session)->run->info->id == run ||
           lts_jobs_are_running(NULL, NULL)) {
      g_main_context_iteration(NULL, TRUE);
      g_assert_cmpint(g_get_monotonic_time() - start, <, G_TIME_SPAN_MINUTE);
    }
    lts_screen_await_frame();
    wall[i] = (double)(g_get_monotonic_time() - start) / 1000;
    cpu[i] = read_all_cpu() - used;
  }
  qsort(wall, N_SAMPLES, sizeof *wall, by_value);
  qsort(cpu, N_SAMPLES, sizeof *cpu, by_value);
  printf("%-24s %6.0f ms %6.0f ms %6.0f ms\n", name, wall[N_SAMPLES / 2], wall[N_SAMPLES - 1],
         cpu[N_SAMPLES / 2]);
}

static void time_lesson(const LtsLesson *lesson) {
  g_autoptr(GError) error = NULL;
  g_autoptr(LtsExercise) exercise = lts_lesson_prepare(lesson, NULL, NULL, NULL, NULL, &error);
  g_assert_no_error(error);
  lts_screen_open(exercise->workspace);
  lts_screen_click("workbench.editor");
  time_edits(lesson->name, lts_screen_get_session());
  lts_screen_close();
}

int main(int argc, char **argv) {
  g_autoptr(LtsProject) project = lts_project_new();
  lts_screen_start(project->directory);
  g_autoptr(GPtrArray) lessons = lts_lessons_list(NULL);
  printf("%-24s %9s %9s %9s  (of %d edits; aim 1000 ms)\n", "Lesson", "median", "worst", "CPU",
         N_SAMPLES);
  for (guint i = 0; i < lessons->len; i++) {
    const LtsLesson *lesson = lessons->pdata[i];
    if (argc == 1 || g_strv_contains((const char *const *)argv, lesson->name))
      time_lesson(lesson);
  }
  return EXIT_SUCCESS;
}
