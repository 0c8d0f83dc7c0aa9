/* Where debug info puts a definition. */
#include "app/worker/inspect/facts.h"
#include "app/worker/requests.h"

gboolean lts_serve_locate(gconstpointer data, gpointer answer, GError **error) {
  const LtsLocateRequest *request = data;
  LLVMModuleRef module = lts_load_bitcode(request->bitcode, error);
  if (!module)
    return FALSE;
  LLVMValueRef global = LLVMGetNamedFunction(module, request->name);
  if (!global)
    global = LLVMGetNamedGlobal(module, request->name);
  unsigned folder_length = 0, file_length = 0;
  const char *folder = global ? LLVMGetDebugLocDirectory(global, &folder_length) : NULL;
  const char *file = global ? LLVMGetDebugLocFilename(global, &file_length) : NULL;
  *(LtsLocateAnswer *)answer = (LtsLocateAnswer){g_strndup(folder ? folder : "", folder_length),
                                                 g_strndup(file ? file : "", file_length),
                                                 global ? LLVMGetDebugLocLine(global) : 0};
  return TRUE;
}
