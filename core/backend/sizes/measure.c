/* The map says where each section of an object went, and the object says what is in the section.
 * So a stripped program is measured as well as any. Then each piece without a name is charged to
 * the first of its users that is in the program. */
#include "core/backend/sizes/measure.h"

#include "core/backend/sizes/linker-tables.h"

#include <string.h>

/* A table can lead to another, and that to a string. Past this depth the input pays. */
#define DEEPEST_USE 8
#define ANY_SIZE G_MAXUINT64

/* A loaded section of the program. */
typedef struct {
  const char *name;
  Elf64_Shdr header;
  const LtsMapSection *mapped; /* NULL unless the map's account of it holds. */
} Output;

/* What a placement is of. */
typedef struct {
  LtsLinkedObject *linked; /* NULL if no object of ours has it. */
  guint section;
} Source;

typedef struct {
  const LtsElf *program;
  const LtsLinkMap *map;
  LtsLinkedObjects *objects;
  LtsLedger *ledger;
  GArray *outputs;   /* Output */
  Source *sources;   /* For each placement. */
  GHashTable *pools; /* From a pooled section's name to its Elf64_Shdr. */
  GHashTable *pool;  /* From the hash of a pooled entry to its LtsAccount. */
  GArray *tables;    /* LtsLinkerTable */
  guint64 bss_padding;
} Measure;

static const LtsPlacement *get_placement(const Measure *measure, guint position) {
  return &g_array_index(measure->map->placements, LtsPlacement, position);
}

/* It does not hold for a section that lld has compressed, or of which it left out a line. */
static gboolean holds(const Measure *measure, const LtsMapSection *mapped, const Output *output) {
  guint64 at = mapped->address, end = at + mapped->size;
  for (guint i = 0; i < mapped->n_placements; i++) {
    const LtsPlacement *placement = get_placement(measure, mapped->first + i);
    if (placement->size == 0)
      continue;
    if (placement->address < at || placement->address > end ||
        placement->size > end - placement->address)
      return FALSE;
    at = placement->address + placement->size;
  }
  return mapped->address == output->header.sh_addr && mapped->size == output->header.sh_size;
}

/* The map has the sections in the program's order, among lines that are none. */
static void list_outputs(Measure *measure) {
  const GArray *sections = measure->map->sections;
  for (guint i = 0, next = 0; i < measure->program->n_sections; i++) {
    Output output = {.header = lts_elf_get_section(measure->program, i)};
    if (!(output.header.sh_flags & SHF_ALLOC))
      continue;
    output.name =
        lts_elf_get_string(measure->program, &measure->program->names, output.header.sh_name);
    for (guint at = next; at < sections->len && !output.mapped; at++) {
      const LtsMapSection *mapped = &g_array_index(sections, LtsMapSection, at);
      if (g_str_equal(mapped->name, output.name) && holds(measure, mapped, &output)) {
        output.mapped = mapped;
        next = at + 1;
      }
    }
    g_array_append_val(measure->outputs, output);
  }
}

/* Sections of one name are told apart by their size, and then by their order. */
static Source find_source(Measure *measure, LtsMapName name, guint64 size, gboolean takes) {
  if (!name.file || g_str_equal(name.file, LTS_MAP_LINKER))
    return (Source){0};
  for (LtsLinkedObject *linked = lts_linked_objects_find(measure->objects, name.file); linked;
       linked = linked->namesake) {
    LtsObject *object = linked->object;
    guint first = GPOINTER_TO_UINT(g_hash_table_lookup(object->by_name, name.section));
    for (guint i = first; i; i = object->sections[i].next_namesake) {
      LtsObjectSection *section = &object->sections[i];
      if ((takes && section->is_taken) || (size != ANY_SIZE && size != section->header.sh_size))
        continue;
      section->is_taken |= takes;
      if (takes && i == first && section->next_namesake)
        g_hash_table_insert(object->by_name, (gpointer)section->name,
                            GUINT_TO_POINTER(section->next_namesake));
      return (Source){linked, i};
    }
  }
  return (Source){0};
}

static LtsAccount *open_piece(Measure *measure, const LtsLinkedObject *linked, LtsPiece *piece) {
  if (piece->name && !piece->account)
    piece->account = lts_linked_objects_open(measure->objects, measure->ledger, linked, NULL,
                                             piece->name, piece->is_local);
  return piece->account;
}

/* NULL past the last. */
static LtsPiece *get_piece(Source source, guint position) {
  const LtsObjectSection *section = &source.linked->object->sections[source.section];
  return position < section->n_pieces
             ? lts_object_get_piece(source.linked->object, section->first_piece + position)
             : NULL;
}

static void place_pieces(Measure *measure, guint position) {
  const LtsPlacement *placement = get_placement(measure, position);
  Source source = measure->sources[position] =
      find_source(measure, placement->name, placement->is_stretch ? ANY_SIZE : placement->size,
                  !placement->is_stretch);
  if (!source.linked || placement->is_stretch)
    return;
  LtsPiece *piece;
  for (guint i = 0; (piece = get_piece(source, i)); i++) {
    piece->is_placed = TRUE;
    open_piece(measure, source.linked, piece);
  }
}

static GHashTable *list_literals(const GPtrArray *all) {
  GHashTable *literals = g_hash_table_new(g_str_hash, g_str_equal);
  for (guint i = 0; i < all->len; i++) {
    const GArray *own = ((const LtsLinkedObject *)all->pdata[i])->object->literals;
    for (guint j = 0; j < own->len; j++)
      g_hash_table_insert(literals, (gpointer)g_array_index(own, LtsUse, j).literal,
                          g_array_index(own, LtsUse, j).used);
  }
  return literals;
}

static void follow_uses(Measure *measure) {
  const GPtrArray *all = lts_linked_objects_get_all(measure->objects);
  g_autoptr(GHashTable) literals = list_literals(all);
  gboolean went_on = TRUE;
  for (int depth = 0; went_on && depth < DEEPEST_USE; depth++) {
    went_on = FALSE;
    for (guint i = 0; i < all->len; i++) {
      GArray *uses = ((const LtsLinkedObject *)all->pdata[i])->object->uses;
      for (LtsUse *use = (LtsUse *)uses->data; use < (LtsUse *)uses->data + uses->len; use++) {
        if (!use->used && depth == 0)
          use->used = g_hash_table_lookup(literals, use->literal);
        if (use->used && !use->used->name && !use->used->account && use->user->account) {
          use->used->account = use->user->account;
          went_on = TRUE;
        }
      }
    }
  }
}

static gpointer hash_entry(const guint8 *data, guint64 size) {
  return GSIZE_TO_POINTER(lts_hash_data(data, size).low);
}

static void fill_pool(Measure *measure, const LtsLinkedObject *linked) {
  const LtsObject *object = linked->object;
  for (guint i = 0; i < object->pieces->len; i++) {
    LtsPiece *piece = lts_object_get_piece(object, i);
    LtsObjectSection *section = &object->sections[piece->section];
    if (piece->is_placed || !lts_section_is_pooled(&section->header) ||
        section->header.sh_type == SHT_NOBITS)
      continue;
    if (piece->offset == 0)
      g_hash_table_insert(measure->pools, (gpointer)section->name, &section->header);
    gpointer key =
        hash_entry(object->elf.data + section->header.sh_offset + piece->offset, piece->size);
    if (open_piece(measure, linked, piece) && !g_hash_table_contains(measure->pool, key))
      g_hash_table_insert(measure->pool, key, piece->account);
  }
}

static void mark_unused(Measure *measure) {
  const GPtrArray *all = lts_linked_objects_get_all(measure->objects);
  g_autoptr(GHashTable) needed = g_hash_table_new(g_str_hash, g_str_equal);
  for (guint i = 0; i < all->len; i++) {
    const GPtrArray *needs = ((const LtsLinkedObject *)all->pdata[i])->object->needs;
    for (guint j = 0; j < needs->len; j++)
      g_hash_table_add(needed, needs->pdata[j]);
  }
  for (guint i = 0; i < all->len; i++) {
    const LtsLinkedObject *linked = all->pdata[i];
    for (guint j = 0; linked->module != LTS_NONE && j < linked->object->pieces->len; j++) {
      const LtsPiece *piece = lts_object_get_piece(linked->object, j);
      if (piece->is_placed && piece->name && piece->kind == LTS_BYTES_FUNCTION)
        piece->account->is_unused =
            !piece->is_used && !g_hash_table_contains(needed, piece->name) &&
            !lts_linked_objects_must_keep(measure->objects, piece->account->guid);
    }
  }
}

/* Padding moves with everything before it, so it is no input's. `account` is NULL for the linker.
 */
static void charge(Measure *measure, const Output *output, LtsAccount *account, LtsByteKind kind,
                   guint64 address, guint64 size) {
  if (size == 0)
    return;
  gboolean is_bss = output->header.sh_type == SHT_NOBITS;
  if (kind == LTS_BYTES_PADDING && is_bss && (output->header.sh_flags & SHF_WRITE) &&
      !(output->header.sh_flags & SHF_EXECINSTR))
    measure->bss_padding += size;
  if (!account || kind == LTS_BYTES_PADDING)
    account = lts_ledger_open_input(measure->ledger, "");
  /* Thread-local zeros have no addresses of their own. */
  else if (!(is_bss && (output->header.sh_flags & SHF_TLS)))
    lts_ledger_mark(measure->ledger, address, size, account);
  lts_ledger_charge(account, (LtsSizeRow){output->name, .bytes = size, kind});
}

static void charge_pieces(Measure *measure, const Output *output, const LtsPlacement *placement,
                          Source source) {
  for (guint64 done = 0, size; done < placement->size; done += size) {
    guint64 offset = placement->offset + done;
    const LtsPiece *piece = lts_object_find_piece(source.linked->object, source.section, offset);
    size = MIN(piece ? piece->offset + piece->size - offset : ANY_SIZE, placement->size - done);
    LtsAccount *account = piece && piece->account
                              ? piece->account
                              : lts_ledger_open_input(measure->ledger, source.linked->input);
    charge(measure, output, account, piece ? piece->kind : LTS_BYTES_OTHER,
           placement->address + done, size);
  }
}

static const guint8 *get_data(const Measure *measure, const Output *output, guint64 address) {
  return output->header.sh_type == SHT_NOBITS ? NULL
                                              : measure->program->data + output->header.sh_offset +
                                                    (address - output->header.sh_addr);
}

/* Zeros that bring the next string to its alignment read as empty strings. */
static void charge_pool(Measure *measure, const Output *output, const LtsPlacement *placement,
                        const Elf64_Shdr *pooled) {
  const guint8 *data = get_data(measure, output, placement->address);
  gboolean has_strings = (pooled->sh_flags & SHF_STRINGS) != 0;
  for (guint64 at = 0, size; at < placement->size; at += size) {
    size = lts_pool_measure_entry(pooled, data + at, placement->size - at);
    LtsByteKind kind = has_strings ? LTS_BYTES_STRING : LTS_BYTES_TABLE;
    if (has_strings && size == pooled->sh_entsize && at % MAX(placement->alignment, 1) != 0)
      kind = LTS_BYTES_PADDING;
    charge(measure, output, g_hash_table_lookup(measure->pool, hash_entry(data + at, size)), kind,
           placement->address + at, size);
  }
}

/* lld compiles full-LTO modules itself, and gives each symbol a section that is named after it. */
static const char *find_symbol_in(const char *section) {
  static const char *const prefixes[] = {".text.unlikely.", ".text.startup.", ".text.hot.",
                                         ".text.split.",    ".text.",         ".rodata.",
                                         ".data.rel.ro.",   ".data.",         ".bss.",
                                         ".tdata.",         ".tbss.",         ".gcc_except_table."};
  for (gsize i = 0; i < G_N_ELEMENTS(prefixes); i++)
    if (g_str_has_prefix(section, prefixes[i]))
      return lts_name_is_literal(section + strlen(prefixes[i])) ? NULL
                                                                : section + strlen(prefixes[i]);
  return NULL;
}

/* A common symbol has no section in its object. */
static void charge_unread(Measure *measure, const Output *output, const LtsPlacement *placement) {
  const char *file = placement->name.file, *section = placement->name.section;
  const LtsLinkedObject *linked = lts_linked_objects_find(measure->objects, file);
  const char *name = g_str_equal(section, "COMMON") ? placement->symbol : find_symbol_in(section);
  LtsByteKind kind = lts_section_get_kind(section, &output->header);
  LtsAccount *account =
      name ? lts_linked_objects_open(measure->objects, measure->ledger, linked, file, name, FALSE)
           : lts_ledger_open_input(measure->ledger, linked ? linked->input : file);
  gboolean is_variable = kind == LTS_BYTES_TABLE && name && placement->symbol;
  charge(measure, output, account, is_variable ? LTS_BYTES_VARIABLE : kind, placement->address,
         placement->size);
}

static void charge_placement(Measure *measure, const Output *output, guint position) {
  const LtsPlacement *placement = get_placement(measure, position);
  const guint8 *data = get_data(measure, output, placement->address);
  const Elf64_Shdr *pooled = g_hash_table_lookup(measure->pools, placement->name.section);
  const LtsLinkedObject *linked = measure->sources[position].linked;
  /* Where it is unknown whose unwind entries these are, they say it themselves. */
  gboolean is_unclaimed = placement->is_stretch && (!linked || linked->namesake);
  if (linked && !is_unclaimed)
    charge_pieces(measure, output, placement, measure->sources[position]);
  else if (!is_unclaimed && !g_str_equal(placement->name.file, LTS_MAP_LINKER))
    charge_unread(measure, output, placement);
  else if (pooled && data)
    charge_pool(measure, output, placement, pooled);
  else
    g_array_append_val(measure->tables, ((LtsLinkerTable){placement, output->name, data}));
}

static void charge_output(Measure *measure, const Output *output) {
  /* Unwind entries are followed by a word that ends them. */
  LtsByteKind between = g_str_equal(output->name, ".eh_frame") ? LTS_BYTES_UNWIND
                        : output->mapped                       ? LTS_BYTES_PADDING
                                                               : LTS_BYTES_OTHER;
  guint64 left = output->header.sh_size;
  for (guint i = 0; output->mapped && i < output->mapped->n_placements; i++) {
    guint64 size = get_placement(measure, output->mapped->first + i)->size;
    if (size > 0)
      charge_placement(measure, output, output->mapped->first + i);
    left -= size;
  }
  charge(measure, output, NULL, between, 0, left);
}

static LtsAccount *find_twin(Measure *measure, LtsMapName name, guint64 offset) {
  Source twin = find_source(measure, name, ANY_SIZE, FALSE);
  if (twin.linked && twin.linked->object->sections[twin.section].is_ambiguous)
    return NULL;
  LtsPiece *piece =
      twin.linked ? lts_object_find_piece(twin.linked->object, twin.section, offset) : NULL;
  if (piece)
    return open_piece(measure, twin.linked, piece);
  const char *symbol = twin.linked ? NULL : find_symbol_in(name.section);
  return symbol ? lts_linked_objects_open(measure->objects, measure->ledger, NULL, name.file,
                                          symbol, FALSE)
                : NULL;
}

/* Only what has a name is noted. A pooled section loses single entries, which lld does not list. */
static void note_removal(Measure *measure, const LtsRemoval *removal) {
  Source source = find_source(measure, removal->name, ANY_SIZE, TRUE);
  if (!source.linked)
    return;
  LtsPiece *piece;
  for (guint i = 0; (piece = get_piece(source, i)); i++) {
    if (!piece->name)
      continue;
    LtsAccount *twin = removal->twin.file ? find_twin(measure, removal->twin, piece->offset) : NULL;
    LtsAccount *account = open_piece(measure, source.linked, piece);
    if (twin)
      twin->is_unused &= !piece->is_used && piece->is_local;
    lts_ledger_charge(account,
                      (LtsSizeRow){"", .twin = twin ? twin->symbol : "", .bytes = piece->size,
                                   piece->kind, removal->twin.file ? LTS_FOLDED : LTS_DROPPED,
                                   twin ? twin->guid : 0});
  }
}

GBytes *lts_program_measure(const LtsElf *program, const LtsLinkMap *map, LtsLinkedObjects *objects,
                            guint64 *bss_padding) {
  g_autoptr(LtsLedger) ledger = lts_ledger_new();
  g_autoptr(GArray) outputs = g_array_new(FALSE, FALSE, sizeof(Output));
  g_autoptr(GArray) tables = g_array_new(FALSE, FALSE, sizeof(LtsLinkerTable));
  g_autoptr(GHashTable) pools = g_hash_table_new(g_str_hash, g_str_equal);
  g_autoptr(GHashTable) pool = g_hash_table_new(NULL, NULL);
  g_autofree Source *sources = g_new0(Source, map->placements->len + 1);
  Measure measure = {program, map, objects, ledger, outputs, sources, pools, pool, tables};
  list_outputs(&measure);
  for (guint i = 0; i < outputs->len; i++) {
    const LtsMapSection *mapped = g_array_index(outputs, Output, i).mapped;
    for (guint j = 0; mapped && j < mapped->n_placements; j++)
      place_pieces(&measure, mapped->first + j);
  }
  follow_uses(&measure);
  mark_unused(&measure);
  const GPtrArray *all = lts_linked_objects_get_all(objects);
  for (guint i = 0; i < all->len; i++)
    fill_pool(&measure, all->pdata[i]);
  for (guint i = 0; i < outputs->len; i++)
    charge_output(&measure, &g_array_index(outputs, Output, i));
  lts_linker_tables_charge(tables, ledger);
  for (guint i = 0; i < map->removals->len; i++)
    note_removal(&measure, &g_array_index(map->removals, LtsRemoval, i));
  *bss_padding = measure.bss_padding;
  return lts_ledger_pack(ledger);
}
