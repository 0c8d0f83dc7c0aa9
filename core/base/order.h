/* For the functions that sort. */
#pragma once

/* Negative, zero or positive, for numbers of any type. */
#define LTS_COMPARE(a, b) (((a) > (b)) - ((a) < (b)))
