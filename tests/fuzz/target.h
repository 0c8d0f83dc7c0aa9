/* Each fuzz target defines this function, which libFuzzer or replay.c calls for each input. */
#pragma once

#include <stddef.h>
#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
