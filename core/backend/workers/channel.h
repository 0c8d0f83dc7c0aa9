/* Messages between ltoscope's processes: a length, then an encoded struct. */
#pragma once

#include "core/base/codec.h"

gboolean lts_channel_send(int fd, const LtsSchema *schema, gconstpointer message);

/* For lts_decoded_free(). NULL at the end of the stream, or if it ends within a message. */
gpointer lts_channel_receive(int fd, const LtsSchema *schema);

/* What a worker is sent. */
typedef struct {
  const char *kind; /* See requests.h. */
  GBytes *body;
} LtsRequest;

/* What it sends back. */
typedef struct {
  int wait_status;      /* Of the process that did the work. */
  const char *messages; /* What the work printed. */
  GBytes *body;         /* The answer; NULL if the work failed. */
} LtsResponse;

extern const LtsSchema lts_request_schema, lts_response_schema;

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtsRequest, lts_decoded_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtsResponse, lts_decoded_free)
