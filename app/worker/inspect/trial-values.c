/* Arithmetic as LLVM defines it. What it makes poison is unknown. */
#include "app/worker/inspect/trials.h"

#include <math.h>
#include <string.h>

unsigned lts_scalar_get_width(LLVMTypeRef type) {
  switch (LLVMGetTypeKind(type)) {
  case LLVMIntegerTypeKind:
    return LLVMGetIntTypeWidth(type) <= 64 ? LLVMGetIntTypeWidth(type) : 0;
  case LLVMPointerTypeKind:
  case LLVMDoubleTypeKind:
    return 64;
  case LLVMFloatTypeKind:
    return 32;
  default:
    return 0;
  }
}

typedef union {
  guint64 bits;
  double wide;
  float narrow;
} Real;

/* The bits of a NaN are the optimizer's to choose. */
LtsScalar lts_scalar_from_real(double value, LLVMTypeRef type) {
  unsigned width = lts_scalar_get_width(type);
  Real real = width == 32 ? (Real){.narrow = (float)value} : (Real){.wide = value};
  return isnan(value) ? LTS_UNKNOWN : lts_scalar(real.bits, width);
}

static double to_real(LtsScalar value, unsigned width) {
  Real real = {value.bits};
  return width == 32 ? real.narrow : real.wide;
}

static LtsScalar check_wrapping(LLVMValueRef instruction, __int128 as_signed, __int128 as_unsigned,
                                unsigned width) {
  LtsScalar result = lts_scalar((guint64)as_signed, width);
  return (LLVMGetNSW(instruction) && lts_scalar_extend(result, width) != as_signed) ||
                 (LLVMGetNUW(instruction) && result.bits != as_unsigned)
             ? LTS_UNKNOWN
             : result;
}

static LtsScalar divide(LLVMValueRef instruction, __int128 a, __int128 b, unsigned width) {
  return b == 0 || (LLVMGetExact(instruction) && a % b != 0) ? LTS_UNKNOWN
                                                             : lts_scalar((guint64)(a / b), width);
}

static LtsScalar shift(LLVMValueRef instruction, LtsScalar a, guint64 count, unsigned width) {
  if (count >= width)
    return LTS_UNKNOWN;
  __int128 factor = (__int128)1 << count;
  LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
  if (opcode == LLVMShl)
    return check_wrapping(instruction, lts_scalar_extend(a, width) * factor, a.bits * factor,
                          width);
  if (LLVMGetExact(instruction) && a.bits % factor != 0)
    return LTS_UNKNOWN;
  return lts_scalar(opcode == LLVMLShr ? a.bits >> count
                                       : (guint64)(lts_scalar_extend(a, width) >> count),
                    width);
}

static LtsScalar compare(LLVMValueRef instruction, LtsScalar a, LtsScalar b, unsigned width) {
  gint64 x = lts_scalar_extend(a, width);
  gint64 y = lts_scalar_extend(b, width);
  /* In the order of LLVMIntPredicate. */
  const gboolean results[] = {
      x == y, x != y, a.bits > b.bits, a.bits >= b.bits, a.bits<b.bits, a.bits <= b.bits, x> y,
      x >= y, x < y,  x <= y};
  return LLVMGetICmpSameSign(instruction) && (x < 0) != (y < 0)
             ? LTS_UNKNOWN
             : lts_scalar((guint64)results[LLVMGetICmpPredicate(instruction) - LLVMIntEQ], 1);
}

static LtsScalar truncate_real(double value, unsigned width, gboolean is_signed) {
  double limit = ldexp(1, (int)width - is_signed);
  if (!(value < limit && value > (is_signed ? -limit : -1)))
    return LTS_UNKNOWN;
  return lts_scalar(is_signed ? (guint64)(gint64)value : (guint64)value, width);
}

static LtsScalar compute_real(LLVMValueRef instruction, LtsScalar a, LtsScalar b, unsigned from) {
  LLVMTypeRef type = LLVMTypeOf(instruction);
  double x = to_real(a, from);
  double y = to_real(b, from);
  if (LLVMCanValueUseFastMathFlags(instruction) && LLVMGetFastMathFlags(instruction) != 0)
    return LTS_UNKNOWN;
  switch (LLVMGetInstructionOpcode(instruction)) {
  case LLVMFAdd:
    return lts_scalar_from_real(x + y, type);
  case LLVMFSub:
    return lts_scalar_from_real(x - y, type);
  case LLVMFMul:
    return lts_scalar_from_real(x * y, type);
  case LLVMFDiv:
    return lts_scalar_from_real(x / y, type);
  case LLVMFNeg:
    return lts_scalar_from_real(-x, type);
  case LLVMFPExt:
  case LLVMFPTrunc:
    return lts_scalar_from_real(x, type);
  case LLVMFPToSI:
  case LLVMFPToUI:
    return truncate_real(x, lts_scalar_get_width(type),
                         LLVMGetInstructionOpcode(instruction) == LLVMFPToSI);
  case LLVMFCmp: /* A predicate has a bit each for equal, greater, less and unordered. */
    return lts_scalar((guint64)LLVMGetFCmpPredicate(instruction) >> (x == y  ? 0
                                                                     : x > y ? 1
                                                                     : x < y ? 2
                                                                             : 3),
                      1);
  default:
    return LTS_UNKNOWN;
  }
}

LtsScalar lts_scalar_compute(LLVMValueRef instruction, LtsScalar a, LtsScalar b) {
  unsigned width = lts_scalar_get_width(LLVMTypeOf(instruction));
  unsigned from = lts_scalar_get_width(LLVMTypeOf(LLVMGetOperand(instruction, 0)));
  if (!width || !from)
    return LTS_UNKNOWN;
  __int128 x = lts_scalar_extend(a, from);
  __int128 y = lts_scalar_extend(b, from);
  switch (LLVMGetInstructionOpcode(instruction)) {
  case LLVMAdd:
    return check_wrapping(instruction, x + y, (__int128)a.bits + b.bits, width);
  case LLVMSub:
    return check_wrapping(instruction, x - y, (__int128)a.bits - b.bits, width);
  case LLVMMul:
    return check_wrapping(instruction, x * y, (__int128)((unsigned __int128)a.bits * b.bits),
                          width);
  case LLVMUDiv:
    return divide(instruction, a.bits, b.bits, width);
  case LLVMSDiv:
    return divide(instruction, x, y, width);
  case LLVMURem:
    return b.bits ? lts_scalar(a.bits % b.bits, width) : LTS_UNKNOWN;
  case LLVMSRem:
    return b.bits ? lts_scalar((guint64)(x % y), width) : LTS_UNKNOWN;
  case LLVMShl:
  case LLVMLShr:
  case LLVMAShr:
    return shift(instruction, a, b.bits, width);
  case LLVMAnd:
    return lts_scalar(a.bits & b.bits, width);
  case LLVMOr:
    return LLVMGetIsDisjoint(instruction) && (a.bits & b.bits) ? LTS_UNKNOWN
                                                               : lts_scalar(a.bits | b.bits, width);
  case LLVMXor:
    return lts_scalar(a.bits ^ b.bits, width);
  case LLVMICmp:
    return compare(instruction, a, b, from);
  case LLVMTrunc: /* Only 0 and 1 are a bool. */
    return width == 1 && a.bits > 1 ? LTS_UNKNOWN : check_wrapping(instruction, x, a.bits, width);
  case LLVMZExt:
    return LLVMGetNNeg(instruction) && x < 0 ? LTS_UNKNOWN : a;
  case LLVMSExt:
    return lts_scalar((guint64)x, width);
  case LLVMPtrToInt:
  case LLVMIntToPtr:
  case LLVMBitCast:
  case LLVMFreeze:
    return lts_scalar(a.bits, width);
  case LLVMSIToFP:
    return lts_scalar_from_real(width == 32 ? (float)x : (double)x, LLVMTypeOf(instruction));
  case LLVMUIToFP:
    return LLVMGetNNeg(instruction) && x < 0
               ? LTS_UNKNOWN
               : lts_scalar_from_real(width == 32 ? (float)a.bits : (double)a.bits,
                                      LLVMTypeOf(instruction));
  default:
    return compute_real(instruction, a, b, from);
  }
}

LtsScalar lts_scalar_compute_intrinsic(const char *name, unsigned width, LtsScalar a, LtsScalar b) {
  gboolean is_less = lts_scalar_extend(a, width) < lts_scalar_extend(b, width);
  if (g_str_has_prefix(name, "llvm.smin."))
    return is_less ? a : b;
  if (g_str_has_prefix(name, "llvm.smax."))
    return is_less ? b : a;
  if (g_str_has_prefix(name, "llvm.umin."))
    return a.bits < b.bits ? a : b;
  if (g_str_has_prefix(name, "llvm.umax."))
    return a.bits < b.bits ? b : a;
  if (g_str_has_prefix(name, "llvm.abs."))
    return lts_scalar(lts_scalar_extend(a, width) < 0 ? -a.bits : a.bits, width);
  return g_str_has_prefix(name, "llvm.expect.") || g_str_has_prefix(name, "llvm.threadlocal.")
             ? a
             : LTS_UNKNOWN;
}
