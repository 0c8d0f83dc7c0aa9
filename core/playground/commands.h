/* The commands that build a playground. */
#pragma once

#include "core/playground/playground.h"

/* The folder of the playground that `recipe` links, or NULL. A link that the user has recorded in
 * such a folder is not the playground's. */
const char *lts_playground_find(const LtsRecipe *recipe);

/* The files to compile. It fails if there is none, or if a name will not do. */
GStrv lts_playground_list_sources(const LtsPlayground *playground, GError **error);

/* For a user who is asked for consent: the commands of the playground that `recipe` links, in
 * outline and with all their flags. NULL if it links none, or if that cannot be read. */
char *lts_playground_dup_commands(const LtsRecipe *recipe);

/* As they are run in its folder. They fail if the flags' quotes do not match. */
GStrv lts_playground_dup_compile_command(const LtsPlayground *playground, const char *source,
                                         GError **error);
GStrv lts_playground_dup_link_command(const LtsPlayground *playground, GError **error);
