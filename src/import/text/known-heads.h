/* Tells a record that was garbled from a line that never was one, by its likeness to the heads of
 * the latest records. A head is what precedes a record's message: its time, thread and so on. */
#pragma once

#include "base/text.h"
#include "import/io/notes.h"

enum {
    TKS_KNOWN_HEADS = 32,
    TKS_KNOWN_HEAD_SIZE = 127,
};

/* Starts as zeros. */
typedef struct {
    struct {
        guint8 length;
        char text[TKS_KNOWN_HEAD_SIZE];
    } heads[TKS_KNOWN_HEADS];
    guint next;
} TksKnownHeads;

/* `line` is a record, and `end` points into it, behind the head. */
static inline void tks_known_heads_add(TksKnownHeads *known, TksText line, const char *end)
{
    gsize length = MIN((gsize)(end - line.data), TKS_KNOWN_HEAD_SIZE);
    guint i = known->next++ % TKS_KNOWN_HEADS;

    known->heads[i].length = (guint8)length;
    memcpy(known->heads[i].text, line.data, length);
}

/* Whether a line that could not be read starts with a known head, in any digits, of which the
 * start, the end or a part between them is missing or garbled. */
gboolean tks_known_heads_resemble(const TksKnownHeads *known, TksText line);

/* Counts such a line as a lost record. */
void tks_note_garbled_line(TksNotes *notes, TksPlace place);
