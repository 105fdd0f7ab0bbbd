/* A source read through a buffer, as bytes or as lines: the one line reader.
 *
 * A failure looks like the end of the input. The importer calls tks_input_check() after every
 * reader, so readers need not. */
#pragma once

#include "base/text.h"
#include "import/io/source.h"

#define TKS_MAX_LINE_BYTES (16 << 20)

typedef struct {
    guint64 line;            /* the number of the line last read, from 1 */
    gboolean line_ended;     /* FALSE if the file stops without ending it, so it may be cut */
    gboolean is_after_break; /* a capture's source was lost; see tks_import_take_break() */

    /* Private. */
    TksSource *source;
    GIConv converter;
    GString *unconverted;
    GString *buffer;
    gsize position;
    guint64 dropped;   /* bytes that came before the buffer */
    gsize next_return; /* no carriage return lies between `position` and this */
    GArray *breaks;    /* the offsets of the latest, as guint64 */
    guint n_passed;
    guint64 next_break; /* the first that is not passed, or G_MAXUINT64 */
    guint64 n_breaks;
    gboolean at_end;
    GError *failure;
} TksInput;

/* Reads from the source's start. With an `encoding`, the bytes are converted to UTF-8. A byte
 * order mark is dropped. */
TksInput *tks_input_new(TksSource *source, const char *encoding, GError **error);
void tks_input_free(TksInput *input);

/* At least `size` bytes, unless the input ends first. Valid until the next call that reads. */
TksText tks_input_peek(TksInput *input, gsize size);

/* Passes bytes that were peeked. */
void tks_input_skip(TksInput *input, gsize size);

guint64 tks_input_offset(const TksInput *input);

/* How many bytes lie before a capture's next break among those that were peeked; else G_MAXUINT64
 * less the offset. */
static inline guint64 tks_input_until_break(const TksInput *input)
{
    return input->next_break - input->dropped - input->position;
}

/* The next line without its LF, CR LF or CR, valid until the next call that reads. If compressed
 * data or a capture was cut short, its unfinished last line is left out. So is a line that a
 * capture's break cuts in two. */
gboolean tks_input_next_line(TksInput *input, TksText *line);

/* The same over text in memory, as for a probe. Takes the line off `text`. */
gboolean tks_text_next_line(TksText *text, TksText *line);

gboolean tks_input_check(const TksInput *input, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TksInput, tks_input_free)
