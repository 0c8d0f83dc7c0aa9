#include "app/worker/llvm/bridge.h"

#include <llvm/Demangle/Demangle.h>
#include <llvm/Demangle/ItaniumDemangle.h>

using llvm::itanium_demangle::Node;

namespace {

// A parsed name shares its repeated parts, and is only as large as the mangled one. It is printing
// that multiplies them, and every node is printed through these two methods.
struct BoundedOutput : llvm::itanium_demangle::OutputBuffer {
  static constexpr size_t STEPS_PER_BYTE = 16; // Some nodes print nothing.

  LtsLlvmDemangling how;
  size_t steps = 0;

  bool is_full() const {
    return getCurrentPosition() > how.max_bytes || steps > STEPS_PER_BYTE * how.max_bytes;
  }

  void printLeft(const Node &node) override {
    steps++;
    if (how.elide_templates && node.getKind() == Node::KTemplateArgs)
      *this += "<…>";
    else if (!is_full())
      OutputBuffer::printLeft(node);
  }

  void printRight(const Node &node) override {
    steps++;
    if (!is_full())
      OutputBuffer::printRight(node);
  }
};

} // namespace

bool lts_llvm_demangle(const char *name, LtsLlvmDemangling how, LtsLlvmSink sink, void *user) {
  llvm::ItaniumPartialDemangler demangler;
  if (demangler.partialDemangle(name))
    return true;
  BoundedOutput output;
  output.how = how;
  char *text = demangler.finishDemangle(&output);
  sink(text, output.getCurrentPosition() - 1, user); // Without its terminator.
  free(text);
  return !output.is_full();
}
