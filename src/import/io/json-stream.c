#include "import/io/json-stream.h"

#include <glib/gi18n.h>
#include <yajl/yajl_parse.h>

enum {
    BLOCK_SIZE = 128 << 10,
    BLOCKS_AHEAD = 12,
    PROSE_LETTERS = 16,
    LONGEST_ESCAPE = 12,
    MAX_DEPTH = 10000,
    CACHE_LINES = 128,
    /* A byte starts at most one token, and a resumed array takes the place of a damaged byte. */
    MAX_TOKENS = 2 * BLOCK_SIZE,
};

struct TksJsonBlock {
    guint64 offset;
    gsize size;
    gsize n_tokens;
    GStringChunk *copies; /* texts that have escapes or began in an earlier block */
    char bytes[BLOCK_SIZE];
    TksToken tokens[MAX_TOKENS];
};

/* Only the pool's one thread uses what follows `parsed`. */
struct TksJsonParser {
    GThreadPool *pool;
    GAsyncQueue *parsed;
    yajl_handle yajl;    /* NULL after damage */
    gboolean may_resume; /* at a "{" */
    gboolean is_after_array;
    guint depth;
    gboolean was_too_deep;
    gboolean was_too_long;
    gboolean is_in_long_string;
    gboolean is_at_trace; /* the latest key is TKS_JSON_TRACE_KEY */
    gboolean repairs;
    GString *held; /* of that string, and not given to yajl yet */
    TksJsonBlock *block;
    const char *start; /* of what yajl is parsing */
    TksToken *token;
};

static inline int put(TksJsonParser *parser, TksTokenType type, const char *data, gsize length)
{
    *parser->token++ = (TksToken){data, (guint32)MIN(length, G_MAXUINT32), type};
    return TRUE;
}

static inline int put_text(TksJsonParser *parser, TksTokenType type, const char *data, gsize length)
{
    if (G_UNLIKELY((guintptr)data - (guintptr)parser->block->bytes >= BLOCK_SIZE))
        data = g_string_chunk_insert_len(parser->block->copies, data, (gssize)length);
    if (G_UNLIKELY(parser->repairs)) {
        TksText text = tks_json_repair_undo((char *)data, length);

        return put(parser, type, text.data, text.length);
    }
    return put(parser, type, data, length);
}

static int on_null(void *parser)
{
    return put(parser, TKS_TOKEN_NULL, "null", 4);
}

static int on_boolean(void *parser, int value)
{
    return put(parser, TKS_TOKEN_BOOLEAN, value ? "true" : "false", value ? 4 : 5);
}

static int on_number(void *parser, const char *text, size_t length)
{
    return put_text(parser, TKS_TOKEN_NUMBER, text, length);
}

static int on_string(void *parser, const unsigned char *text, size_t length)
{
    return put_text(parser, TKS_TOKEN_STRING, (const char *)text, length);
}

static int on_key(void *parser, const unsigned char *text, size_t length)
{
    ((TksJsonParser *)parser)->is_at_trace =
        tks_text_equal((TksText){(const char *)text, length}, tks_text(TKS_JSON_TRACE_KEY));
    return put_text(parser, TKS_TOKEN_KEY, (const char *)text, length);
}

static const char *last_byte_read(const TksJsonParser *parser)
{
    return parser->start + MAX(yajl_get_bytes_consumed(parser->yajl), 1) - 1;
}

static inline gboolean enter(TksJsonParser *parser)
{
    if (++parser->depth <= MAX_DEPTH)
        return TRUE;
    parser->was_too_deep = TRUE;
    return FALSE;
}

static inline gboolean leave(TksJsonParser *parser)
{
    return parser->depth-- > 0;
}

static int on_object(void *parser)
{
    return enter(parser) && put(parser, TKS_TOKEN_OBJECT, last_byte_read(parser), 1);
}

static int on_object_end(void *parser)
{
    return leave(parser) && put(parser, TKS_TOKEN_OBJECT_END, "}", 1);
}

static int on_array(void *parser)
{
    return enter(parser) && put(parser, TKS_TOKEN_ARRAY, "[", 1);
}

static int on_array_end(void *parser)
{
    return leave(parser) && put(parser, TKS_TOKEN_ARRAY_END, "]", 1);
}

static void start_yajl(TksJsonParser *parser)
{
    static const yajl_callbacks callbacks = {
        .yajl_null = on_null,
        .yajl_boolean = on_boolean,
        .yajl_number = on_number,
        .yajl_string = on_string,
        .yajl_start_map = on_object,
        .yajl_map_key = on_key,
        .yajl_end_map = on_object_end,
        .yajl_start_array = on_array,
        .yajl_end_array = on_array_end,
    };

    parser->depth = 0;
    parser->yajl = yajl_alloc(&callbacks, NULL, parser);
    yajl_config(parser->yajl, yajl_dont_validate_strings, 1);
    yajl_config(parser->yajl, yajl_allow_multiple_values, 1);
}

/* Moves `start` to the next "{" after a "}" or "][", and starts an array there. */
static gboolean resume(TksJsonParser *parser, const char *end)
{
    for (; parser->start < end; parser->start++) {
        char byte = *parser->start;

        if (byte == '{' && parser->may_resume) {
            start_yajl(parser);
            return yajl_parse(parser->yajl, (const guchar *)"[", 1) == yajl_status_ok;
        }
        if (byte == ',' || g_ascii_isspace(byte))
            continue;
        parser->may_resume = byte == '}' || (byte == '[' && parser->is_after_array);
        parser->is_after_array = byte == ']';
    }
    return FALSE;
}

/* Outside a string, so many letters would have given a token or an error. */
static gboolean has_prose(const TksJsonBlock *block)
{
    gsize n_letters = 0;

    for (gsize i = 0; i < block->size && n_letters < PROSE_LETTERS; i++)
        n_letters += g_ascii_isalpha(block->bytes[i]);
    return n_letters == PROSE_LETTERS;
}

static gboolean may_end_string(const TksJsonBlock *block)
{
    const char *bytes = block->bytes;

    for (gsize i = 0; i < block->size; i++)
        if (bytes[i] == '"' && (i < 2 || bytes[i - 1] != '\\' || bytes[i - 2] == '\\'))
            return TRUE;
    return FALSE;
}

static gboolean may_end_in_escape(const char *bytes, gsize size)
{
    return size < LONGEST_ESCAPE || memchr(bytes + size - LONGEST_ESCAPE, '\\', LONGEST_ESCAPE);
}

/* yajl scans an unfinished token again with each block, which is quadratic for a string as long as
 * a kernel trace. So the blocks inside one are held back, and given to it at once. An error in them
 * is reported again by the next parse. */
static gboolean hold_back(TksJsonParser *parser, const TksJsonBlock *block)
{
    if (!parser->is_in_long_string)
        return FALSE;
    if (!may_end_string(block)) {
        gsize limit = parser->is_at_trace ? TKS_JSON_MAX_TRACE_BYTES : TKS_MAX_LINE_BYTES;
        gboolean can_drop = parser->held->len > limit &&
                            !may_end_in_escape(parser->held->str, parser->held->len) &&
                            !may_end_in_escape(block->bytes, block->size);

        parser->was_too_long |= can_drop && !parser->is_at_trace;
        if (!can_drop)
            g_string_append_len(parser->held, block->bytes, (gssize)block->size);
        return TRUE;
    }
    yajl_parse(parser->yajl, (const guchar *)parser->held->str, parser->held->len);
    g_string_truncate(parser->held, 0);
    return FALSE;
}

static void parse_block(gpointer data, gpointer user_data)
{
    TksJsonParser *parser = user_data;
    TksJsonBlock *block = data;
    const char *end = block->bytes + block->size;
    gboolean is_held;

    parser->block = block;
    parser->start = block->bytes;
    parser->token = block->tokens;
    is_held = hold_back(parser, block);
    while (!is_held && (parser->yajl || resume(parser, end)) &&
           yajl_parse(parser->yajl, (const guchar *)parser->start, (gsize)(end - parser->start)) !=
               yajl_status_ok) {
        parser->start = last_byte_read(parser);
        put(parser, TKS_TOKEN_DAMAGE, parser->start, 1);
        parser->may_resume = parser->is_after_array = parser->depth == 0;
        g_clear_pointer(&parser->yajl, yajl_free);
    }
    block->n_tokens = (gsize)(parser->token - block->tokens);
    parser->is_in_long_string =
        parser->yajl && block->n_tokens == 0 && (parser->is_in_long_string || has_prose(block));
    g_async_queue_push(parser->parsed, block);
}

static void free_block(gpointer block)
{
    g_string_chunk_free(((TksJsonBlock *)block)->copies);
    g_free(block);
}

/* Takes the block, and has it parsed with the next bytes. */
static void submit(TksJsonStream *stream, TksJsonBlock *block)
{
    TksText bytes = tks_input_peek(stream->input, stream->repairs ? BLOCK_SIZE : 1);

    if (bytes.length == 0) {
        free_block(block);
        return;
    }
    block->offset = tks_input_offset(stream->input);
    block->size = MIN(bytes.length, BLOCK_SIZE);
    memcpy(block->bytes, bytes.data, block->size);
    if (stream->repairs)
        block->size = tks_json_repair_block(&stream->repair, block->bytes, block->size,
                                            block->size < BLOCK_SIZE);
    tks_input_skip(stream->input, block->size);
    g_string_chunk_clear(block->copies);
    g_thread_pool_push(stream->parser->pool, block, NULL);
    stream->n_pending++;
}

TksJsonStream *tks_json_stream_new(TksInput *input, gboolean repairs)
{
    /* Each changes with every token, on its own thread, so they must not share a cache line. */
    TksJsonStream *stream = g_aligned_alloc0(1, CACHE_LINES, CACHE_LINES);
    TksJsonParser *parser = g_aligned_alloc0(1, CACHE_LINES, CACHE_LINES);
    G_STATIC_ASSERT(sizeof *stream <= CACHE_LINES && sizeof *parser <= CACHE_LINES);

    start_yajl(parser);
    parser->held = g_string_new(NULL);
    parser->parsed = g_async_queue_new_full(free_block);
    parser->pool = g_thread_pool_new(parse_block, parser, 1, TRUE, NULL);
    stream->repairs = parser->repairs = repairs;
    stream->input = input;
    stream->parser = parser;
    for (guint i = 0; i < BLOCKS_AHEAD && tks_input_peek(input, 1).length > 0; i++) {
        TksJsonBlock *block = g_new(TksJsonBlock, 1);

        block->copies = g_string_chunk_new(4096);
        submit(stream, block);
    }
    return stream;
}

void tks_json_stream_free(TksJsonStream *stream)
{
    g_thread_pool_free(stream->parser->pool, FALSE, TRUE);
    g_async_queue_unref(stream->parser->parsed);
    g_clear_pointer(&stream->parser->yajl, yajl_free);
    g_clear_pointer(&stream->block, free_block);
    g_string_free(stream->parser->held, TRUE);
    g_aligned_free(stream->parser);
    g_aligned_free(stream);
}

void tks_json_stream_refill(TksJsonStream *stream)
{
    static const TksToken end = {"", 0, TKS_TOKEN_END};

    do {
        if (stream->block)
            submit(stream, g_steal_pointer(&stream->block));
        if (stream->n_pending == 0) {
            stream->next = &end;
            stream->end = &end + 1;
            return;
        }
        stream->block = g_async_queue_pop(stream->parser->parsed);
        stream->n_pending--;
    } while (stream->block->n_tokens == 0);
    stream->next = stream->block->tokens;
    stream->end = stream->next + stream->block->n_tokens;
}

void tks_json_stream_note_limits(const TksJsonStream *stream, TksNotes *notes)
{
    if (stream->parser->was_too_long)
        tks_notes_add(notes, "long-text", 1,
                      _("A text longer than the limit of 16 MiB was shortened."));
    if (stream->parser->was_too_deep)
        tks_notes_add(notes, "deep-json", 1,
                      _("JSON nested more than 10,000 deep was treated as damaged."));
}

guint64 tks_json_stream_offset(const TksJsonStream *stream)
{
    return stream->block->offset +
           (guint64)(tks_json_stream_current(stream)->data - stream->block->bytes);
}

gboolean tks_json_stream_skip(TksJsonStream *stream)
{
    gint64 depth = 0;

    for (const TksToken *token = tks_json_stream_current(stream); !tks_token_is_break(token);
         token = tks_json_stream_next(stream)) {
        depth += token->type == TKS_TOKEN_OBJECT || token->type == TKS_TOKEN_ARRAY;
        depth -= token->type == TKS_TOKEN_OBJECT_END || token->type == TKS_TOKEN_ARRAY_END;
        if (depth <= 0)
            return TRUE;
    }
    return FALSE;
}
