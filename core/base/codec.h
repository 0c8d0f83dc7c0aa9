/* Turns structs into bytes and back, for messages between processes and for notes in the cache.
 *
 * A struct's schema lists its fields once, and serves both directions. Equal values give equal
 * bytes. The bytes are for the same release on x86-64, so a workspace never holds them.
 */
#pragma once

#include <glib.h>

typedef enum {
  LTS_CODEC_PLAIN, /* Anything without pointers or padding. */
  LTS_CODEC_TEXT,
  LTS_CODEC_TEXTS,
  LTS_CODEC_BYTES,
  LTS_CODEC_STRUCT,
  LTS_CODEC_ARRAY, /* A GArray. */
} LtsCodecKind;

typedef struct LtsSchema LtsSchema;

typedef struct {
  LtsCodecKind kind;
  gsize offset;
  gsize size;              /* Of a plain field, or of an array's element. */
  const LtsSchema *schema; /* Of a struct, or of an array's elements unless they are plain. */
} LtsCodecField;

struct LtsSchema {
  gsize size;
  const LtsCodecField *fields;
  gsize n_fields;
};

/* The macros below go inside this one. Every pointer among the fields may be NULL. */
#define LTS_SCHEMA(Type, ...)                          \
  {sizeof(Type), (const LtsCodecField[]){__VA_ARGS__}, \
   sizeof((const LtsCodecField[]){__VA_ARGS__}) / sizeof(LtsCodecField)}

#define LTS_MEMBER(Type, member)             \
  {_Generic(((Type *)0)->member,             \
       const char *: LTS_CODEC_TEXT,         \
       const char *const *: LTS_CODEC_TEXTS, \
       GBytes *: LTS_CODEC_BYTES,            \
       default: LTS_CODEC_PLAIN),            \
   offsetof(Type, member), sizeof(__typeof__(((Type *)0)->member))}
#define LTS_MEMBER_STRUCT(Type, member, schema) \
  {LTS_CODEC_STRUCT, offsetof(Type, member), 0, schema}
/* `schema` is NULL for plain elements. */
#define LTS_MEMBER_ARRAY(Type, member, Element, schema) \
  {LTS_CODEC_ARRAY, offsetof(Type, member), sizeof(Element), schema}

GBytes *lts_encode(const LtsSchema *schema, gconstpointer value);

/* Returns a struct that owns all it leads to, or NULL if `bytes` is NULL or no such encoding. */
gpointer lts_decode(const LtsSchema *schema, GBytes *bytes);
void lts_decoded_free(gpointer value);
