#include "import/c-header/c-expression.h"

enum {
    MAX_TOKENS = 2048, /* after macros are replaced */
    MAX_DEPTH = 256,
    UNARY_RANK = 11,
};

typedef struct {
    TksCLookUp look_up;
    gpointer data;
    GArray *tokens; /* TksCToken */
    guint steps;
    guint at;
    guint depth;
    gboolean has_failed;
} Parser;

static gint64 parse_binary(Parser *parser, int least_rank);

static gint64 fail(Parser *parser)
{
    parser->has_failed = TRUE;
    return 0;
}

static void expand(Parser *parser, TksCTokens tokens)
{
    for (const TksCToken *token = tokens.from; token < tokens.to && !parser->has_failed; token++) {
        TksCMeaning meaning;

        if (++parser->steps > MAX_TOKENS)
            fail(parser);
        else if (tks_c_token_is_name(token) &&
                 parser->look_up(token->text, &meaning, parser->data) && meaning.body.from)
            expand(parser, meaning.body);
        else
            g_array_append_vals(parser->tokens, token, 1);
    }
}

static const TksCToken *peek(const Parser *parser, guint ahead)
{
    static const TksCToken end = {.text = {"", 0}};

    return parser->at + ahead < parser->tokens->len
               ? &g_array_index(parser->tokens, TksCToken, parser->at + ahead)
               : &end;
}

static gboolean accept(Parser *parser, const char *text)
{
    gboolean is_next = tks_c_token_is(peek(parser, 0), text);

    parser->at += is_next;
    return is_next;
}

static gint64 parse_literal(Parser *parser, TksText text)
{
    g_autofree char *digits = g_strndup(text.data, text.length);
    gboolean is_binary = g_ascii_strncasecmp(digits, "0b", 2) == 0;
    char *suffix;
    guint64 value;

    if (text.length == 3 && digits[0] == '\'')
        return digits[1];
    if (!g_ascii_isdigit(digits[0]))
        return fail(parser);
    value = g_ascii_strtoull(digits + (is_binary ? 2 : 0), &suffix, is_binary ? 2 : 0);
    return strspn(suffix, "uUlL") == strlen(suffix) && value <= G_MAXINT64 ? (gint64)value
                                                                           : fail(parser);
}

/* After an opening bracket: passes a type's name and the closing one, if an operand follows. */
static gboolean accept_cast(Parser *parser, guint64 *mask)
{
    TksCMeaning meaning;
    const TksCToken *operand;
    guint length = 0;

    *mask = G_MAXUINT64;
    for (const TksCToken *token; tks_c_token_is_name(token = peek(parser, length)); length++) {
        if (parser->look_up(token->text, &meaning, parser->data))
            return FALSE;
        if (tks_c_token_is(token, "uint8_t"))
            *mask = G_MAXUINT8;
        else if (tks_c_token_is(token, "uint16_t"))
            *mask = G_MAXUINT16;
    }
    operand = peek(parser, length + 1);
    /* "(UNKNOWN) + 1" is no cast. */
    if (length == 0 || !tks_c_token_is(peek(parser, length), ")") || tks_c_token_is(operand, "+") ||
        tks_c_token_is(operand, "-"))
        return FALSE;
    parser->at += length + 1;
    return TRUE;
}

static gint64 parse_operand(Parser *parser)
{
    const TksCToken *token = peek(parser, 0);
    TksCMeaning meaning;
    guint64 mask;
    gint64 value;

    if (accept(parser, "-"))
        return (gint64) - (guint64)parse_binary(parser, UNARY_RANK);
    if (accept(parser, "+"))
        return parse_binary(parser, UNARY_RANK);
    if (accept(parser, "~"))
        return ~parse_binary(parser, UNARY_RANK);
    if (accept(parser, "!"))
        return !parse_binary(parser, UNARY_RANK);
    if (accept(parser, "(")) {
        if (accept_cast(parser, &mask))
            return (gint64)((guint64)parse_binary(parser, UNARY_RANK) & mask);
        value = parse_binary(parser, 0);
        return accept(parser, ")") ? value : fail(parser);
    }
    parser->at++;
    if (!tks_c_token_is_name(token))
        return parse_literal(parser, token->text);
    return parser->look_up(token->text, &meaning, parser->data) ? meaning.value : fail(parser);
}

/* Higher binds tighter; -1 if it is no binary operator. */
static int rank_of(const TksCToken *token)
{
    static const char *const ranks[UNARY_RANK][4] = {
        {"?"},        {"||"},     {"&&"},          {"|"},
        {"^"},        {"&"},      {"==", "!="},    {"<", ">", "<=", ">="},
        {"<<", ">>"}, {"+", "-"}, {"*", "/", "%"},
    };

    for (int rank = 0; rank < UNARY_RANK; rank++)
        for (guint i = 0; i < G_N_ELEMENTS(ranks[0]) && ranks[rank][i]; i++)
            if (tks_c_token_is(token, ranks[rank][i]))
                return rank;
    return -1;
}

static gint64 apply(Parser *parser, TksText sign, gint64 left, gint64 right)
{
    gboolean is_pair = sign.length == 2;
    gboolean is_doubled = is_pair && sign.data[0] == sign.data[1];
    gboolean can_shift = right >= 0 && right < 64;
    gboolean can_divide = right > 0 || (right < 0 && left != G_MININT64);

    switch (sign.data[0]) {
    case '+':
        return (gint64)((guint64)left + (guint64)right);
    case '-':
        return (gint64)((guint64)left - (guint64)right);
    case '*':
        return (gint64)((guint64)left * (guint64)right);
    case '/':
        return can_divide ? left / right : fail(parser);
    case '%':
        return can_divide ? left % right : fail(parser);
    case '&':
        return is_pair ? left && right : left & right;
    case '|':
        return is_pair ? left || right : left | right;
    case '^':
        return left ^ right;
    case '<':
        if (is_doubled)
            return can_shift ? (gint64)((guint64)left << right) : fail(parser);
        return left < right || (is_pair && left == right);
    case '>':
        if (is_doubled)
            return can_shift ? left >> right : fail(parser);
        return left > right || (is_pair && left == right);
    default:
        return (left == right) == is_doubled;
    }
}

static gint64 parse_binary(Parser *parser, int least_rank)
{
    gint64 value = ++parser->depth > MAX_DEPTH ? fail(parser) : parse_operand(parser);

    for (int rank; !parser->has_failed && (rank = rank_of(peek(parser, 0))) >= least_rank;) {
        TksText sign = peek(parser, 0)->text;
        gint64 right, otherwise;

        parser->at++;
        right = parse_binary(parser, rank == 0 ? 0 : rank + 1);
        if (rank > 0) {
            value = apply(parser, sign, value, right);
            continue;
        }
        otherwise = accept(parser, ":") ? parse_binary(parser, 0) : fail(parser);
        value = value ? right : otherwise;
    }
    parser->depth--;
    return value;
}

gboolean tks_c_evaluate(TksCTokens tokens, TksCLookUp look_up, gpointer data, gint64 *value)
{
    g_autoptr(GArray) expanded = g_array_new(FALSE, FALSE, sizeof(TksCToken));
    Parser parser = {.look_up = look_up, .data = data, .tokens = expanded};

    expand(&parser, tokens);
    *value = parse_binary(&parser, 0);
    return !parser.has_failed && parser.at == expanded->len;
}
