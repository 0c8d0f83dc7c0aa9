/* Where debug info puts a definition. The request is a module's bitcode and a symbol's name; the
 * result is a folder, a file and a line, of which the file is empty without debug info. */
#include "app/worker/inspect/facts.h"
#include "app/worker/requests.h"

GVariant *lts_serve_locate(GVariant *request, GError **error) {
  g_autoptr(GVariant) bitcode = NULL;
  const char *name;
  g_variant_get(request, "(@ay^&ay)", &bitcode, &name);
  LLVMModuleRef module = lts_load_bitcode(bitcode, error);
  if (!module)
    return NULL;
  LLVMValueRef global = LLVMGetNamedFunction(module, name);
  if (!global)
    global = LLVMGetNamedGlobal(module, name);
  unsigned folder_length = 0, file_length = 0;
  const char *folder = global ? LLVMGetDebugLocDirectory(global, &folder_length) : NULL;
  const char *file = global ? LLVMGetDebugLocFilename(global, &file_length) : NULL;
  return g_variant_new("(^ay^ayu)", g_strndup(folder ? folder : "", folder_length),
                       g_strndup(file ? file : "", file_length),
                       global ? LLVMGetDebugLocLine(global) : 0);
}
