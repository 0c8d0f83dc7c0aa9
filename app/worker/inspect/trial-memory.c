/* The memory of a trial. An address's top byte says what it belongs to. */
#include "app/worker/inspect/trials.h"
#include "app/worker/llvm/helpers.h"
#include "core/base/order.h"

#include <string.h>

#define BLOCK_BITS 24
#define BLOCK_MASK ((G_GUINT64_CONSTANT(1) << BLOCK_BITS) - 1)
#define FIRST_ADDRESS 4096
#define LONGEST_STRING 256
#define UNDEFINED_BYTE 0x100

enum {
  REGION_SHARED = 0x71, /* A variable of the program, whose address goes by its name. */
  REGION_BLOCK = 0x72,  /* The stack and the heap. */
  REGION_OWN = 0x73,    /* A function, a constant or a static: each module may have its own. */
};

struct LtsTrialMemory {
  guint trial;
  LLVMTargetDataRef layout;
  GHashTable *bytes; /* From an address to what was stored there, plus one. */
  GPtrArray *owners; /* The global of each block of REGION_OWN. */
  guint64 n_blocks;
};

static guint get_region(guint64 address) {
  return (guint)(address >> 56);
}

static LtsScalar make_address(guint64 region, guint64 block) {
  return lts_scalar(region << 56 | (block & G_MAXUINT32) << BLOCK_BITS, 64);
}

LtsTrialMemory *lts_trial_memory_new(guint trial, LLVMTargetDataRef layout) {
  LtsTrialMemory memory = {trial, layout, g_hash_table_new(NULL, NULL), g_ptr_array_new()};
  return g_memdup2(&memory, sizeof memory);
}

void lts_trial_memory_free(LtsTrialMemory *memory) {
  g_hash_table_unref(memory->bytes);
  g_ptr_array_unref(memory->owners);
  g_free(memory);
}

LtsScalar lts_trial_memory_allocate(LtsTrialMemory *memory) {
  return make_address(REGION_BLOCK, ++memory->n_blocks);
}

LtsScalar lts_trial_memory_locate(LtsTrialMemory *memory, LLVMValueRef global) {
  if (LLVMIsAGlobalAlias(global) || LLVMGetLinkage(global) == LLVMExternalWeakLinkage)
    return LTS_UNKNOWN;
  const char *name = lts_llvm_get_name(global);
  if (LLVMIsAGlobalVariable(global) && !lts_llvm_is_local(global) && !LLVMIsGlobalConstant(global))
    return make_address(REGION_SHARED, lts_hash_data(name, strlen(name)).low);
  guint position;
  if (!g_ptr_array_find(memory->owners, global, &position)) {
    position = memory->owners->len;
    g_ptr_array_add(memory->owners, global);
  }
  return make_address(REGION_OWN, position);
}

/* Words that serve as aligned pointers and as numbers, or zeros, or truth values. */
static guint make_up_byte(const LtsTrialMemory *memory, guint64 address) {
  guint64 chance = lts_mix(lts_mix(memory->trial, address / 4), 1);
  guint64 word = memory->trial == 1   ? 0
                 : memory->trial == 2 ? chance & 1
                                      : (chance % 4093 + 1) * 16;
  return word >> (address % 4 * 8) & 0xff;
}

static guint read_constant_byte(const LtsTrialMemory *memory, LLVMValueRef value, guint64 offset) {
  LLVMTypeRef type = value ? LLVMTypeOf(value) : NULL;
  if (!value || offset >= LLVMStoreSizeOfType(memory->layout, type) || LLVMIsUndef(value))
    return UNDEFINED_BYTE;
  if (LLVMIsNull(value))
    return 0;
  if (LLVMIsAConstantInt(value) && lts_scalar_get_width(type))
    return LLVMConstIntGetZExtValue(value) >> (offset * 8) & 0xff;
  if (LLVMGetTypeKind(type) == LLVMArrayTypeKind) {
    guint64 stride = LLVMABISizeOfType(memory->layout, LLVMGetElementType(type));
    return read_constant_byte(memory, LLVMGetAggregateElement(value, (unsigned)(offset / stride)),
                              offset % stride);
  }
  if (LLVMGetTypeKind(type) != LLVMStructTypeKind)
    return UNDEFINED_BYTE;
  unsigned field = LLVMElementAtOffset(memory->layout, type, offset);
  return read_constant_byte(memory, LLVMGetAggregateElement(value, field),
                            offset - LLVMOffsetOfElement(memory->layout, type, field));
}

/* NULL unless the address is in a constant whose value this module knows. */
static LLVMValueRef find_constant(const LtsTrialMemory *memory, guint64 address) {
  guint64 block = address >> BLOCK_BITS & G_MAXUINT32;
  LLVMValueRef global = get_region(address) == REGION_OWN && block < memory->owners->len
                            ? memory->owners->pdata[block]
                            : NULL;
  return global && LLVMIsAGlobalVariable(global) && LLVMIsGlobalConstant(global)
             ? LLVMGetInitializer(global)
             : NULL;
}

static guint read_byte(const LtsTrialMemory *memory, guint64 address) {
  guint stored = GPOINTER_TO_UINT(g_hash_table_lookup(memory->bytes, GSIZE_TO_POINTER(address)));
  if (stored)
    return stored - 1;
  if (get_region(address) == REGION_OWN)
    return read_constant_byte(memory, find_constant(memory, address), address & BLOCK_MASK);
  return get_region(address) == REGION_BLOCK ? UNDEFINED_BYTE : make_up_byte(memory, address);
}

gboolean lts_trial_memory_load(LtsTrialMemory *memory, guint64 address, guint size,
                               LtsScalar *value) {
  *value = lts_scalar(0, 64);
  for (guint i = 0; i < size; i++) {
    guint byte = read_byte(memory, address + i);
    *value = (LtsScalar){value->bits | (guint64)byte << (i * 8),
                         value->is_known && byte != UNDEFINED_BYTE};
  }
  return address >= FIRST_ADDRESS;
}

gboolean lts_trial_memory_store(LtsTrialMemory *memory, guint64 address, guint size,
                                LtsScalar value) {
  for (guint i = 0; i < size; i++) {
    guint byte = value.is_known ? value.bits >> (i * 8) & 0xff : UNDEFINED_BYTE;
    g_hash_table_insert(memory->bytes, GSIZE_TO_POINTER(address + i), GUINT_TO_POINTER(byte + 1));
  }
  return address >= FIRST_ADDRESS && get_region(address) != REGION_OWN;
}

static gboolean is_c_string(LLVMValueRef constant) {
  return constant && LLVMIsAConstantDataArray(constant) && LLVMIsConstantString(constant);
}

/* 0 for an address that says nothing. */
guint64 lts_trial_memory_digest_value(LtsTrialMemory *memory, guint64 value) {
  if (get_region(value) != REGION_BLOCK && get_region(value) != REGION_OWN)
    return lts_mix(1, value) | 1;
  if (!is_c_string(find_constant(memory, value)))
    return 0;
  g_autoptr(GString) text = g_string_new(NULL);
  for (guint byte;
       text->len < LONGEST_STRING && (byte = read_byte(memory, value++)) % UNDEFINED_BYTE;)
    g_string_append_c(text, (char)byte);
  return lts_digest_text(text->str);
}

static int compare_addresses(gconstpointer a, gconstpointer b) {
  return LTS_COMPARE(GPOINTER_TO_SIZE(a), GPOINTER_TO_SIZE(b));
}

void lts_trial_memory_list_stores(LtsTrialMemory *memory, LtsTrial *trial) {
  g_autoptr(GList) places = g_list_sort(g_hash_table_get_keys(memory->bytes), compare_addresses);
  guint count = 0;
  for (const GList *place = places; place && count < LTS_TRIAL_STORES; place = place->next) {
    guint64 address = GPOINTER_TO_SIZE(place->data);
    guint byte = read_byte(memory, address);
    guint top = read_byte(memory, address | 7);
    if (get_region(address) != REGION_BLOCK && byte != UNDEFINED_BYTE && top != REGION_BLOCK &&
        top != REGION_OWN)
      trial->stores[count++] = (guint32)(lts_mix(1, address) | 1) << 8 | byte;
  }
}
