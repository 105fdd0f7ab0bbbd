/* JSON as a stream of tokens. yajl runs a few blocks ahead on a thread of its own.
 *
 * A syntax error gives TKS_TOKEN_DAMAGE. The stream then resumes at the next object that follows
 * another or opens a further array, as though a new top-level array began there. */
#pragma once

#include "import/io/input.h"
#include "import/io/json-repair.h"
#include "import/io/notes.h"

typedef enum {
    TKS_TOKEN_NULL,
    TKS_TOKEN_BOOLEAN,
    TKS_TOKEN_NUMBER,
    TKS_TOKEN_STRING,
    TKS_TOKEN_KEY,
    TKS_TOKEN_OBJECT,
    TKS_TOKEN_ARRAY,
    TKS_TOKEN_OBJECT_END,
    TKS_TOKEN_ARRAY_END,
    TKS_TOKEN_DAMAGE, /* its text is the byte that was refused */
    TKS_TOKEN_END,
} TksTokenType;

typedef struct {
    const char *data;
    guint32 length;
    TksTokenType type;
} TksToken;

typedef struct TksJsonBlock TksJsonBlock;
typedef struct TksJsonParser TksJsonParser;

typedef struct {
    /* Private. */
    const TksToken *next;
    const TksToken *end;
    TksJsonBlock *block;
    TksInput *input;
    TksJsonParser *parser;
    guint n_pending;
    gboolean repairs;
    TksJsonRepair repair;
} TksJsonStream;

/* The string that is the value of this key may be as long as TKS_JSON_MAX_TRACE_BYTES, where others
 * are shortened after TKS_MAX_LINE_BYTES. Beyond the limit, a part of it is missing. */
#define TKS_JSON_TRACE_KEY "systemTraceEvents"
#define TKS_JSON_MAX_TRACE_BYTES (256 << 20)

/* With `repairs` it is slower, and takes the faults that json-repair.h describes. */
TksJsonStream *tks_json_stream_new(TksInput *input, gboolean repairs);
void tks_json_stream_free(TksJsonStream *stream);

void tks_json_stream_refill(TksJsonStream *stream);

/* Valid until the next call. */
static inline const TksToken *tks_json_stream_next(TksJsonStream *stream)
{
    if (stream->next == stream->end)
        tks_json_stream_refill(stream);
    return stream->next++;
}

/* The token last returned. */
static inline const TksToken *tks_json_stream_current(const TksJsonStream *stream)
{
    return stream->next - 1;
}

/* Only after TKS_TOKEN_END. */
void tks_json_stream_note_limits(const TksJsonStream *stream, TksNotes *notes);

/* Where the current token lies, if it is TKS_TOKEN_OBJECT or TKS_TOKEN_DAMAGE. */
guint64 tks_json_stream_offset(const TksJsonStream *stream);

/* Passes the value that the current token starts. FALSE if it is cut off or damaged. */
gboolean tks_json_stream_skip(TksJsonStream *stream);

static inline TksText tks_token_text(const TksToken *token)
{
    return (TksText){token->data, token->length};
}

static inline gboolean tks_token_is(const TksToken *token, const char *text)
{
    return tks_text_equal(tks_token_text(token), tks_text(text));
}

static inline gboolean tks_token_is_scalar(const TksToken *token)
{
    return token->type <= TKS_TOKEN_STRING;
}

/* Whatever was open before such a token is never closed. */
static inline gboolean tks_token_is_break(const TksToken *token)
{
    return token->type >= TKS_TOKEN_DAMAGE;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TksJsonStream, tks_json_stream_free)
