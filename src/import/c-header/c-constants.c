#include "import/c-header/c-constants.h"

#include "base/interner.h"
#include "import/c-header/c-expression.h"

typedef enum {
    NO,
    PERHAPS,
    YES,
} Truth;

typedef struct {
    Truth outer;   /* whether the text around the #if counts */
    Truth current; /* whether this branch does */
    Truth earlier; /* whether one before it did */
} Branch;

typedef struct {
    const TksCToken *at;
    TksInterner *names;
    GArray *constants; /* TksCConstant, by name */
    GArray *bodies;    /* TksCTokens, by name */
    GArray *branches;
    guint open_choices; /* counts the directives that the build decides */
} Header;

static Truth current_truth(const Header *header)
{
    return header->branches->len > 0
               ? g_array_index(header->branches, Branch, header->branches->len - 1).current
               : YES;
}

static gboolean look_up(TksText name, TksCMeaning *meaning, gpointer data)
{
    const Header *header = data;
    guint32 index = tks_interner_find(header->names, name);

    if (index == TKS_NONE)
        return FALSE;
    meaning->body = g_array_index(header->bodies, TksCTokens, index);
    meaning->value = g_array_index(header->constants, TksCConstant, index).value;
    return g_array_index(header->constants, TksCConstant, index).is_known;
}

/* A name that is given two values has none. */
static void define(Header *header, TksCConstant constant, TksCTokens body)
{
    guint32 index = tks_interner_add(header->names, constant.name);
    TksCTokens name = {&(TksCToken){.text = constant.name}, NULL};
    gint64 before;

    if (index == header->constants->len) {
        g_array_append_val(header->constants, constant);
        g_array_append_val(header->bodies, body);
        return;
    }
    name.to = name.from + 1;
    if (body.from)
        constant.is_known = tks_c_evaluate(body, look_up, header, &constant.value);
    if (!constant.is_known || !tks_c_evaluate(name, look_up, header, &before) ||
        before != constant.value)
        g_array_index(header->constants, TksCConstant, index).is_known = FALSE;
}

static Truth test_condition(Header *header, const TksCToken *directive, TksCTokens rest)
{
    gint64 value;

    if (tks_c_token_is(directive, "else"))
        return YES;
    if (tks_c_token_is(directive, "if") || tks_c_token_is(directive, "elif"))
        return !tks_c_evaluate(rest, look_up, header, &value) ? PERHAPS : value ? YES : NO;
    if (rest.from == rest.to || tks_interner_find(header->names, rest.from->text) == TKS_NONE)
        return PERHAPS;
    return tks_c_token_is(directive, "ifdef") ? YES : NO;
}

static void enter_branch(Header *header, const TksCToken *directive, TksCTokens rest)
{
    Branch *branch = &g_array_index(header->branches, Branch, header->branches->len - 1);
    Truth condition = test_condition(header, directive, rest);
    Truth is_taken = MIN(condition, YES - branch->earlier);

    branch->current = MIN(branch->outer, is_taken);
    branch->earlier = MAX(branch->earlier, condition);
    header->open_choices += is_taken == PERHAPS && branch->outer != NO;
}

static void read_directive(Header *header)
{
    const TksCToken *directive = ++header->at;
    TksCTokens rest = {directive + 1, NULL};

    while (!header->at->starts_line)
        header->at++;
    rest.to = header->at;
    if (directive == rest.to)
        return;
    if (tks_text_has_prefix(directive->text, "if")) {
        g_array_append_vals(header->branches, &(Branch){current_truth(header), NO, NO}, 1);
        enter_branch(header, directive, rest);
    } else if (tks_text_has_prefix(directive->text, "el") && header->branches->len > 0) {
        enter_branch(header, directive, rest);
    } else if (tks_c_token_is(directive, "endif") && header->branches->len > 0) {
        g_array_set_size(header->branches, header->branches->len - 1);
    } else if (tks_c_token_is(directive, "include") && current_truth(header) != NO) {
        header->open_choices++;
    } else if (tks_c_token_is(directive, "define") && current_truth(header) != NO &&
               rest.to - rest.from >= 2 && tks_c_token_is_name(rest.from) &&
               rest.from[1].follows_blank) {
        define(header, (TksCConstant){rest.from->text, tks_text(""), rest.from->line, TRUE, 0},
               (TksCTokens){rest.from + 1, rest.to});
    }
}

/* The next token that the compiler would see, without passing it. */
static const TksCToken *peek(Header *header)
{
    while (header->at->text.length > 0) {
        if (header->at->starts_line && tks_c_token_is(header->at, "#"))
            read_directive(header);
        else if (current_truth(header) == NO)
            header->at++;
        else
            break;
    }
    return header->at;
}

/* Up to the comma or brace that ends an enumerator. */
static void take_enumerator(Header *header, GArray *tokens)
{
    int depth = 0;

    g_array_set_size(tokens, 0);
    for (const TksCToken *token; (token = peek(header))->text.length > 0; header->at++) {
        if (tks_c_token_is(token, "}") || (depth <= 0 && tks_c_token_is(token, ",")))
            return;
        depth += tks_c_token_is(token, "(") - tks_c_token_is(token, ")");
        g_array_append_vals(tokens, token, 1);
    }
}

/* From the opening brace. After an entry that the build may leave out, counting cannot go on. */
static void read_enumerators(Header *header, TksText group)
{
    g_autoptr(GArray) tokens = g_array_new(FALSE, FALSE, sizeof(TksCToken));
    TksCConstant constant = {.group = group, .is_known = TRUE, .value = -1};

    while (tks_c_token_is(header->at, "{") || tks_c_token_is(header->at, ",")) {
        guint open_choices = header->open_choices;
        const TksCToken *first;

        header->at++;
        take_enumerator(header, tokens);
        if (tokens->len == 0)
            continue;
        first = &g_array_index(tokens, TksCToken, 0);
        constant.name = first->text;
        constant.line = first->line;
        constant.value = (gint64)((guint64)constant.value + 1);
        if (tokens->len > 2 && tks_c_token_is(first + 1, "="))
            constant.is_known = tks_c_evaluate((TksCTokens){first + 2, first + tokens->len},
                                               look_up, header, &constant.value);
        else if (tokens->len > 1 || header->open_choices != open_choices)
            constant.is_known = FALSE;
        define(header, constant, (TksCTokens){0});
        constant.is_known &= header->open_choices == open_choices;
    }
}

static void read_enum(Header *header)
{
    guint first = header->constants->len;
    TksText group = tks_c_token_is_name(peek(header)) ? header->at->text : tks_text("");

    /* A tag, attributes or an underlying type may come first. */
    while (tks_c_token_is_name(peek(header)) || tks_c_token_is(header->at, ":") ||
           tks_c_token_is(header->at, "(") || tks_c_token_is(header->at, ")"))
        header->at++;
    if (!tks_c_token_is(header->at, "{"))
        return;
    read_enumerators(header, group);
    if (group.length == 0 && tks_c_token_is(header->at, "}") && tks_c_token_is_name(header->at + 1))
        for (guint i = first; i < header->constants->len; i++)
            g_array_index(header->constants, TksCConstant, i).group = header->at[1].text;
}

GArray *tks_c_find_constants(TksText source)
{
    g_autoptr(GArray) tokens = tks_c_tokenize(source);
    g_autoptr(TksInterner) names = tks_interner_new();
    g_autoptr(GArray) bodies = g_array_new(FALSE, FALSE, sizeof(TksCTokens));
    g_autoptr(GArray) branches = g_array_new(FALSE, FALSE, sizeof(Branch));
    GArray *constants = g_array_new(FALSE, FALSE, sizeof(TksCConstant));
    Header header = {(const TksCToken *)tokens->data, names, constants, bodies, branches, 0};

    while (peek(&header)->text.length > 0)
        if (tks_c_token_is(header.at++, "enum"))
            read_enum(&header);
    /* Only now, since a macro may use one that is defined after it. */
    for (guint i = 0; i < constants->len; i++) {
        TksCConstant *constant = &g_array_index(constants, TksCConstant, i);
        TksCTokens body = g_array_index(bodies, TksCTokens, i);

        if (body.from && constant->is_known)
            constant->is_known = tks_c_evaluate(body, look_up, &header, &constant->value);
    }
    return constants;
}
