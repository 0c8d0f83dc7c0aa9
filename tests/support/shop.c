#include "tests/support/shop.h"

LtsProject *lts_shop_build(const char *compile_flags) {
  LtsProject *project = lts_project_new();
  lts_project_write(project, "shop.h",
                    "#ifdef __cplusplus\n"
                    "#define SHOP(code) namespace shop { code } using namespace shop;\n"
                    "#else\n#define SHOP(code) code\n#endif\n"
                    "#define KEPT __attribute__((noinline))\n"
                    "SHOP(extern volatile int port; void tick(void); void stamp(int);\n"
                    "     void pack(int); void ship(int); void bill(int);)\n");
  lts_project_write(project, "lib/tools.c",
                    "SHOP(volatile int port; void tick(void) { port = 1; }\n"
                    "     void stamp(int x) { port = x; port = x * 7; port = x / 9; port = ~x; })");
  lts_project_write(project, "lib/pack.c",
                    "SHOP(void pack(int x) { stamp(x); tick(); stamp(x + 1); })");
  lts_project_write(project, "app/ship.c",
                    "SHOP(KEPT void ship(int n) { pack(n); pack(n * 5); pack(n ^ 3); tick(); })");
  lts_project_write(
      project, "app/bill.c",
      "SHOP(KEPT void bill(int n) { tick(); stamp(n); stamp(n * 3); stamp(n ^ 5); })");
  lts_project_write(project, "main.c", "int main(int n, char **v) { tick(); ship(n); bill(n); }");
  lts_project_run(project,
                  "clang -O2 -flto=thin -include shop.h %s -c main.c app/*.c lib/*.c\n"
                  "ltoscope record --skip-link -- clang -O2 -flto=thin -fuse-ld=lld ./*.o -o shop\n"
                  "ltoscope build",
                  compile_flags);
  return project;
}
