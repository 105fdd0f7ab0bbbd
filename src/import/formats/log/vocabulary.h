/* Finds the places in a log's messages where a word varies, as an id or a file's name does.
 *
 * It is a tree of the messages' beginnings: the topic, then the shape (the message's punctuation
 * and blanks), then word after word. Where more than some hundred different words follow one
 * beginning, they vary, and share one branch. The few that are frequent there keep their own, so
 * "job start" survives beside "job x7fq". */
#pragma once

#include "base/text.h"

typedef struct TksVocabulary TksVocabulary;

TksVocabulary *tks_vocabulary_new(void);
void tks_vocabulary_free(TksVocabulary *vocabulary);

/* Whether a word has been found to vary. */
gboolean tks_vocabulary_has_variables(const TksVocabulary *vocabulary);

/* Until this is called, walks add to the tree. */
void tks_vocabulary_settle(TksVocabulary *vocabulary);

typedef struct {
    TksVocabulary *vocabulary;
    guint32 node; /* TKS_NONE once the walk has left the tree */
    guint depth;
} TksVocabularyWalk;

/* Goes on by the next of topic, shape and words, which is given by a hash. Returns whether it
 * varies. */
gboolean tks_vocabulary_step(TksVocabularyWalk *walk, guint64 hash);

static inline TksVocabularyWalk tks_vocabulary_walk(TksVocabulary *vocabulary)
{
    return (TksVocabularyWalk){vocabulary, 0, 0};
}
