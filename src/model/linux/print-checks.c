#include "model/linux/print-checks.h"

#include "base/number.h"
#include "import/text/lex.h"

enum {
    MAX_FORMAT_SIZE = 64 << 10,
    MAX_NESTING = 100,
    MAX_COUNT = 8192,
    MAX_WIDTH_DIGITS = 3,
};

#define NAME "[A-Za-z_]\\w*+"
#define FIELD_LINE                                                                                 \
    "\\tfield:" NAME "(?:[ *]++|\\w++|\\[\\](?= ))*+(?:\\[[\\w ()+*/<>-]*+\\])*+;"                 \
    "\\toffset:\\d{1,4};\\tsize:\\d{1,4};(?:\\tsigned:[01];)?\\n"
#define COMMON_TYPE_LINE "(?=\\tfield:unsigned short common_type;\\toffset:0;\\tsize:2;)"

/* The parser itself divides, so the divisor must be plain to see. */
#define DIVISION "[/%](?= *+[1-9]\\d{0,17}[UL]*+\\b)"

/* C's expressions, loosely: a cast is taken for a bracket before an operand. */
#define GRAMMAR                                                                                    \
    "(?(DEFINE)"                                                                                   \
    "(?<string>(?:\"(?:[\\t\\n !#-[\\]-~]|\\\\[ -~])*+\" *+)++)"                                   \
    "(?<list>(?&sum)(?:, *+(?&sum))*+)"                                                            \
    "(?<sum>(?&term)(?:(?:<<|>>|[<>=!]=|&&|\\|\\||[-+*&|^<>]|" DIVISION                            \
    "|\\? *+(?&sum):) *+(?&term))*+)"                                                              \
    "(?<term>(?>(?:[-+~!] *+)*+(?:\\( *+(?:" NAME " *+)++\\**+ *+\\) *+(?=[\\w(~])(?&term)|"       \
    "(?:(?&string)|REC->" NAME "|\\(REC\\)->" NAME "|'[ -&(-[\\]-~]'|"                             \
    "sizeof\\([\\w *>-]++\\)|" NAME " *+\\( *+(?&list)\\)|\\w++|\\( *+(?&sum)\\)|"                 \
    "\\{ *+(?&sum), *+(?&sum)\\}) *+(?:\\[ *+(?&sum)\\] *+)?+)))"                                  \
    ")"

gboolean tks_printf_format_is_safe(TksText format)
{
    while (tks_lex_split_at(&format, "%", NULL)) {
        gsize digits = 0;

        while (format.length > 0 && format.data[0] && strchr("0123456789.#+- ", format.data[0])) {
            digits = g_ascii_isdigit(*tks_lex_take(&format, 1).data) ? digits + 1 : 0;
            if (digits > MAX_WIDTH_DIGITS)
                return FALSE;
        }
        if (tks_text_has_prefix(format, "*") && !tks_text_has_prefix(format, "*p") &&
            format.data[-1] != '.')
            return FALSE;
    }
    return TRUE;
}

/* The parser crashes on a field that is not declared. */
static gboolean declares_its_fields(TksText format)
{
    g_autofree char *text = g_strndup(format.data, format.length);

    for (TksText rest = format; tks_lex_split_at(&rest, "REC", NULL);) {
        g_autofree char *declaration = NULL;
        TksText name;

        tks_lex_char(&rest, ')');
        if (!tks_lex_literal(&rest, "->"))
            continue;
        name = tks_lex_identifier(&rest);
        declaration = g_strdup_printf(
            "\\tfield:[^;]*[ *]%.*s(\\[[^;]*)?;\\toffset:", (int)name.length, name.data);
        if (!g_regex_match_simple(declaration, text, G_REGEX_RAW, 0))
            return FALSE;
    }
    return TRUE;
}

gboolean tks_print_format_is_parsable(TksText format)
{
    g_autoptr(GRegex) shape =
        g_regex_new("^name: \\w++\\nID: \\d{1,5}\\nformat:\\n" COMMON_TYPE_LINE "(?:" FIELD_LINE
                    ")++\\n(?:" FIELD_LINE ")*+\\nprint fmt: (?=\")(?&list)\\s*+\\z" GRAMMAR,
                    G_REGEX_RAW, 0, NULL);

    return format.length <= MAX_FORMAT_SIZE &&
           g_regex_match_full(shape, format.data, (gssize)format.length, 0, 0, NULL, NULL) &&
           declares_its_fields(format);
}

typedef struct {
    const struct tep_event *event;
    GPtrArray *counts;
    guint depth;
} Check;

static const struct tep_print_arg *without_casts(const struct tep_print_arg *arg)
{
    while (arg && arg->type == TEP_PRINT_TYPE)
        arg = arg->typecast.item;
    return arg;
}

/* 0 for anything else. */
static guint64 constant_of(const struct tep_print_arg *arg)
{
    return arg && arg->type == TEP_PRINT_ATOM ? g_ascii_strtoull(arg->atom.atom, NULL, 0) : 0;
}

static struct tep_format_field *field_named(const Check *check, const char *name)
{
    return name ? tep_find_any_field((struct tep_event *)check->event, name) : NULL;
}

static gboolean is_count(Check *check, const struct tep_print_arg *arg)
{
    struct tep_format_field *field;

    if (!(arg = without_casts(arg)))
        return FALSE;
    if (arg->type == TEP_PRINT_ATOM)
        return constant_of(arg) <= MAX_COUNT;
    if (arg->type != TEP_PRINT_FIELD || !(field = field_named(check, arg->field.name)))
        return FALSE;
    g_ptr_array_add(check->counts, field);
    return TRUE;
}

static gboolean is_safe(Check *check, const struct tep_print_arg *arg);

static gboolean operation_is_safe(Check *check, const struct tep_print_arg_op *op)
{
    const struct tep_print_arg *left = without_casts(op->left);

    if (!op->op || !is_safe(check, op->left) || !is_safe(check, op->right))
        return FALSE;
    if (op->op[0] == '/' || op->op[0] == '%')
        return constant_of(op->right) != 0;
    if (op->op[0] == '[')
        return (left->type == TEP_PRINT_FIELD || left->type == TEP_PRINT_DYNAMIC_ARRAY) &&
               is_count(check, op->right);
    if (op->op[0] == '?')
        return op->right->type == TEP_PRINT_OP && op->right->op.op[0] == ':';
    return TRUE;
}

static gboolean has_entries(const struct tep_print_flag_sym *entry)
{
    for (; entry; entry = entry->next)
        if (!entry->value || !entry->str)
            return FALSE;
    return TRUE;
}

static gboolean node_is_safe(Check *check, const struct tep_print_arg *arg)
{
    switch (arg->type) {
    case TEP_PRINT_NULL:
        return TRUE;
    case TEP_PRINT_ATOM:
        return arg->atom.atom != NULL;
    case TEP_PRINT_FIELD:
        return field_named(check, arg->field.name) != NULL;
    case TEP_PRINT_STRING:
        return field_named(check, arg->string.string) != NULL;
    case TEP_PRINT_BITMASK:
    case TEP_PRINT_CPUMASK:
        return field_named(check, arg->bitmask.bitmask) != NULL;
    case TEP_PRINT_DYNAMIC_ARRAY:
    case TEP_PRINT_DYNAMIC_ARRAY_LEN:
        return arg->dynarray.field != NULL;
    case TEP_PRINT_FLAGS:
        return is_safe(check, arg->flags.field) && has_entries(arg->flags.flags);
    case TEP_PRINT_SYMBOL:
        return is_safe(check, arg->symbol.field) && has_entries(arg->symbol.symbols);
    case TEP_PRINT_HEX:
    case TEP_PRINT_HEX_STR:
        return is_safe(check, arg->hex.field) && is_safe(check, arg->hex.size) &&
               (arg->hex.size->type == TEP_PRINT_DYNAMIC_ARRAY_LEN ||
                is_count(check, arg->hex.size));
    case TEP_PRINT_INT_ARRAY:
        return is_safe(check, arg->int_array.field) && is_count(check, arg->int_array.count) &&
               constant_of(arg->int_array.el_size) - 1 < sizeof(guint64);
    case TEP_PRINT_TYPE:
        return arg->typecast.type && is_safe(check, arg->typecast.item);
    case TEP_PRINT_OP:
        return operation_is_safe(check, &arg->op);
    default:
        return FALSE;
    }
}

static gboolean is_safe(Check *check, const struct tep_print_arg *arg)
{
    gboolean result = ++check->depth < MAX_NESTING && arg && node_is_safe(check, arg);

    check->depth--;
    return result;
}

gboolean tks_print_format_is_safe(const struct tep_event *event, GPtrArray *counts)
{
    Check check = {event, counts, 0};

    if (event->flags & TEP_EVENT_FL_FAILED || !event->print_fmt.format ||
        !tks_printf_format_is_safe(tks_text(event->print_fmt.format)))
        return FALSE;
    for (const struct tep_print_arg *arg = event->print_fmt.args; arg; arg = arg->next)
        if (!is_safe(&check, arg))
            return FALSE;
    return TRUE;
}

gboolean tks_print_counts_are_safe(const GPtrArray *counts, const guint8 *record)
{
    for (guint i = 0; i < counts->len; i++) {
        unsigned long long count;

        if (tep_read_number_field(counts->pdata[i], record, &count) != 0 || count > MAX_COUNT)
            return FALSE;
    }
    return TRUE;
}
