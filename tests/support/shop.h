/* The shop: a program in two folders, app/ and lib/, whose totals are plain from its source.
 *
 *   tick()    is imported by four modules, more than any other function
 *   stamp()   has the costliest copies: six in ship(), three in bill() and two in pack()
 *   ship()    is the largest function, and three copies of pack() fill it
 */
#pragma once

#include "tests/support/project.h"

/* Records its link, and builds it once. With `-xc++` among the flags, all is in a namespace. */
LtsProject *lts_shop_build(const char *compile_flags);
