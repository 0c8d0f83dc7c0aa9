/* The facts of `why` as parts of a document. */
#pragma once

#include "core/report/why/answer.h"

/* Untranslated. A kind that has no plural is in one table, and NULL in the others. */
typedef const char *LtsSentences[LTS_N_WHY_KINDS];

extern const LtsSentences lts_symbol_sentences;
extern const LtsSentences lts_call_sentences;
extern const LtsSentences lts_virtual_sentences;

/* The name of a kind or a topic, in lower case. */
LtsField lts_why_kind_name(const char *key, LtsWhyKind kind);
const char *lts_topic_get_label(LtsTopic topic);
/* Translated, with braces around what is to be filled in. */
const char *lts_why_fact_get_format(const LtsWhyFact *fact);
/* The same, without a word of the command line. */
const char *lts_why_fact_get_window_format(const LtsWhyFact *fact);
/* Adds the fact's sentence to `node`, and for JSON its kind and all that the sentence names. `flip`
 * is that of the fact's chain, if it has one. */
void lts_why_fact_word(const LtsWhyFact *fact, const LtsAnswer *answer, const LtsFlip *flip,
                       LtsDoc *node);
