/* The request "profile-marks": what a profile has left in one module's IR.
 *
 * The request is the module's snapshot and its LtsBitcode. The result is the total count and the
 * number of functions of the profile that it was compiled with, zero without one, and then the
 * names of the functions that got their counts.
 */
#pragma once

#define LTS_MARKS_REQUEST_FORMAT "(^ay@ay)"
#define LTS_MARKS_RESULT_FORMAT "(tt^aay)"
