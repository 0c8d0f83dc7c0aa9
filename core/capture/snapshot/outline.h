/* A file's outline: a hash of all in it that lld looks at to resolve symbols.
 *
 * Of bitcode, lld reads only the symbol table. An edit inside a function that names nothing new
 * leaves that table as it is, and with it the resolution of the whole link. */
#pragma once

#include "core/capture/command/input.h"

/* `content` is the hash of all the bytes, which serves for any file but bitcode and archives. */
LtsHash lts_outline_compute(GBytes *bytes, LtsHash content);
