#include "tests/support/small-program.h"

#include <string.h>

LtsProject *lts_small_program_record_files(const LtsSourceFile *files) {
  LtsProject *project = lts_project_new();
  g_autoptr(GString) objects = g_string_new(NULL);
  for (const LtsSourceFile *file = files; file->name; file++) {
    lts_project_write(project, file->name, file->text);
    lts_project_run(project, "clang -w -O1 -flto=thin %s -c %s", file->flags ? file->flags : "",
                    file->name);
    g_string_append_printf(objects, " %.*s.o", (int)strcspn(file->name, "."), file->name);
  }
  lts_project_run(project,
                  "ltoscope record --skip-link -- clang -O2 -flto=thin -fuse-ld=lld%s -o app",
                  objects->str);
  return project;
}

void lts_small_program_build(const LtsProject *project, const char *options) {
  lts_project_run(project, "ltoscope build -o app %s\nltoscope verify", options);
}
