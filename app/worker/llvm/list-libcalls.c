/* Run while ltoscope is built: prints LLVM's runtime library calls as the lines of a C array, so
 * that the thin link knows them without loading LLVM. */
#include "app/worker/llvm/bridge.h"

#include <stdio.h>

static void print_name(const char *name, size_t size, void *environment) {
  printf("{\"%.*s\", %s},\n", (int)size, name, (const char *)environment);
}

/* On x86-64 Linux, LLVM's list depends on nothing but these three kinds of environment. */
int main(void) {
  lts_llvm_list_libcalls("x86_64-pc-linux-gnu", print_name, "ENVIRONMENT_GNU");
  lts_llvm_list_libcalls("x86_64-pc-linux-android", print_name, "ENVIRONMENT_ANDROID");
  lts_llvm_list_libcalls("x86_64-pc-linux-musl", print_name, "ENVIRONMENT_OTHER");
  return fflush(stdout) != 0;
}
