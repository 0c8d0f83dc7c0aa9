/* Run while ltoscope is built: prints LLVM's runtime library calls as the lines of a C array, so
 * that the thin link knows them without loading LLVM. */
#include "app/worker/llvm/bridge.h"

#include <stdio.h>

static void print_name(const char *name, size_t size, void *user) {
  printf("\"%.*s\",\n", (int)size, name);
}

int main(void) {
  lts_llvm_list_libcalls(print_name, NULL);
  return fflush(stdout) != 0;
}
