#include "import/formats/logic/vcd-header.h"

#include "import/text/lex.h"
#include "import/trackers/shared-names.h"

enum {
    MAX_TEXT_BYTES = 4096
};

typedef struct {
    TksVcdHeader *header;
    GPtrArray *scopes;
    GPtrArray *names;  /* by variable */
    GPtrArray *paths;  /* the same with their scopes */
    GPtrArray *ranges; /* "[7:0]", or empty */
} Declaring;

TksText tks_vcd_next_word(TksVcdWords *words)
{
    TksText word;

    while ((word = tks_lex_word(&words->rest)).length == 0)
        if (!tks_input_next_line(words->input, &words->rest))
            return words->rest = tks_text("");
    return word;
}

void tks_vcd_read_block(TksVcdWords *words, GString *text)
{
    if (text)
        g_string_truncate(text, 0);
    for (TksText word; (word = tks_vcd_next_word(words)).length > 0 && !tks_lex_is(word, "$end");) {
        if (!text || text->len + word.length > MAX_TEXT_BYTES)
            continue;
        g_string_append(text, text->len ? " " : "");
        g_string_append_len(text, word.data, (gssize)word.length);
    }
}

static gboolean parse_timescale(TksText text, TksClock *clock)
{
    static const char *const units[] = {"s", "ms", "us", "ns", "ps", "fs"};
    guint64 ticks = 1;
    gint64 count;

    if (!tks_lex_count(&text, &count) || count == 0)
        return FALSE;
    for (guint i = 0; i < G_N_ELEMENTS(units); i++, ticks *= 1000) {
        if (!tks_lex_is(tks_text_trim(text), units[i]))
            continue;
        *clock = ticks % (guint64)count ? (TksClock){TKS_TICK_TIME, ticks, (guint64)count}
                                        : (TksClock){TKS_TICK_TIME, ticks / (guint64)count, 1};
        return TRUE;
    }
    return FALSE;
}

/* "data [3]" is data[3], and "data [7:0]" is data with a range. */
static char *name_variable(TksText text, TksText *range)
{
    const char *open = memrchr(text.data, '[', text.length);
    gsize length = open ? (gsize)(open - text.data) : text.length;
    TksText index = {text.data + length, text.length - length};
    g_autofree char *stem = tks_text_dup(tks_text_trim((TksText){text.data, length}));
    g_autofree char *suffix = tks_text_dup(tks_lex_contains(index, ":") ? tks_text("") : index);

    *range = *suffix ? tks_text("") : index;
    return g_strconcat(stem, suffix, NULL);
}

static TksVcdBits find_bits(TksText type, TksText width, TksText range)
{
    TksVcdBits bits = {.step = 1};
    gint32 n_bits;
    gint64 highest;
    TksText first;

    if (tks_lex_contains(type, "real") || tks_lex_is(type, "parameter") ||
        !tks_lex_id(&width, &n_bits) || n_bits > 64)
        return bits;
    bits.width = (guint)n_bits;
    tks_lex_char(&range, '[');
    first = tks_text_trim(tks_lex_field(&range, ':'));
    range = tks_text_trim(tks_lex_until(&range, ']'));
    if (!tks_parse_int(first.data, first.length, &highest) ||
        !tks_parse_int(range.data, range.length, &bits.lowest) ||
        bits.lowest != (gint32)bits.lowest)
        bits.lowest = highest = 0;
    bits.step = highest < bits.lowest ? -1 : 1;
    return bits;
}

static const char *current_scope(const Declaring *declaring)
{
    return declaring->scopes->len ? declaring->scopes->pdata[declaring->scopes->len - 1] : "";
}

static void enter_scope(Declaring *declaring, TksText text)
{
    g_autofree char *name = NULL;

    tks_lex_word(&text);
    name = tks_text_dup(tks_text_trim(text));
    g_ptr_array_add(declaring->scopes,
                    strlen(current_scope(declaring)) > MAX_TEXT_BYTES
                        ? g_strconcat(name, ".", NULL)
                        : g_strconcat(current_scope(declaring), name, ".", NULL));
}

static guint64 find_sign_bit(TksText type, TksText width)
{
    static const char *const signed_types[] = {"integer", "int", "shortint", "longint", "byte"};
    gint32 bits;

    for (guint i = 0; i < G_N_ELEMENTS(signed_types); i++)
        if (tks_lex_is(type, signed_types[i]) && tks_lex_id(&width, &bits) && bits > 1 &&
            bits <= 64)
            return (guint64)1 << (bits - 1);
    return 0;
}

/* TYPE WIDTH CODE NAME. */
static gboolean declare(Declaring *declaring, TksText text)
{
    TksVcdHeader *header = declaring->header;
    TksText type = tks_lex_word(&text);
    TksText width = tks_lex_word(&text);
    TksText code = tks_lex_word(&text);
    TksVcdVariable variable = {.kind = TKS_VARIABLE_NUMBER, .sign_bit = find_sign_bit(type, width)};
    guint32 *first, index;
    TksText range;
    char *name;

    if (!tks_lex_is_digits(width) || tks_text_trim(text).length == 0)
        return FALSE;
    if (tks_lex_is(type, "event"))
        variable.kind = TKS_VARIABLE_EVENT;
    else if (tks_lex_is(width, "1") && !tks_lex_contains(type, "real"))
        variable.kind = TKS_VARIABLE_BIT;
    if ((index = tks_interner_add(header->codes, code)) == header->first_of->len)
        g_array_append_vals(header->first_of, &(guint32){TKS_NONE}, 1);
    first = &g_array_index(header->first_of, guint32, index);
    variable.next_alias = *first;
    *first = header->variables->len;
    name = name_variable(text, &range);
    if (variable.kind == TKS_VARIABLE_NUMBER && !variable.sign_bit)
        variable.bits = find_bits(type, width, range);
    g_array_append_val(header->variables, variable);
    g_ptr_array_add(declaring->ranges, tks_text_dup(range));
    g_ptr_array_add(declaring->names, name);
    g_ptr_array_add(declaring->paths, g_strconcat(current_scope(declaring), name, NULL));
    return TRUE;
}

/* The names that occur under more than one path. */
static GHashTable *find_names_in_several_scopes(const Declaring *declaring)
{
    g_autoptr(GHashTable) paths = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) names = g_ptr_array_new();

    for (guint i = 0; i < declaring->names->len; i++)
        if (g_hash_table_add(paths, declaring->paths->pdata[i]))
            g_ptr_array_add(names, declaring->names->pdata[i]);
    return tks_find_shared_names(names);
}

/* A name that was used before gets a number. */
static guint32 add_own_event(TksCatalog *catalog, const char *topic, const char *name)
{
    g_autofree char *numbered = g_strdup(topic);
    guint32 event = catalog->events->len;

    for (guint number = event + 1;
         tks_catalog_add_event(catalog, tks_text(numbered), tks_text(name)) < event; number++) {
        g_free(numbered);
        numbered = g_strdup_printf("%s (%u)", topic, number);
    }
    return event;
}

/* A name that several scopes have is given with its scopes, and the slices of a bus with their
 * ranges. */
static void add_events(const Declaring *declaring, TksCatalog *catalog)
{
    g_autoptr(GHashTable) in_several = find_names_in_several_scopes(declaring);
    g_autoptr(GHashTable) sliced = tks_find_shared_names(declaring->paths);
    char **names = (char **)declaring->names->pdata;
    char **paths = (char **)declaring->paths->pdata;

    for (guint i = 0; i < declaring->names->len; i++) {
        TksVcdVariable *variable = &g_array_index(declaring->header->variables, TksVcdVariable, i);
        const char *stem = g_hash_table_contains(in_several, names[i]) ? paths[i] : names[i];
        g_autofree char *name = g_strconcat(
            stem, g_hash_table_contains(sliced, paths[i]) ? declaring->ranges->pdata[i] : "", NULL);

        if (variable->kind == TKS_VARIABLE_BIT)
            variable->waveform = tks_waveform_new(catalog, tks_text(name));
        else
            variable->event = add_own_event(
                catalog, name, variable->kind == TKS_VARIABLE_EVENT ? "trigger" : "value");
        if (variable->bits.width > 0)
            variable->bits.stem = g_strdup(stem);
    }
}

static void clear_variable(gpointer variable)
{
    g_free(((TksVcdVariable *)variable)->bits.stem);
    g_free(((TksVcdVariable *)variable)->bits.edges);
}

gboolean tks_vcd_header_read(TksVcdHeader *header, TksVcdWords *words, TksImport *import,
                             GError **error)
{
    g_autoptr(GPtrArray) scopes = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) ranges = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GString) block = g_string_new(NULL);
    Declaring declaring = {header, scopes, names, paths, ranges};

    *header = (TksVcdHeader){g_array_new(FALSE, FALSE, sizeof(TksVcdVariable)), tks_interner_new(),
                             g_array_new(FALSE, FALSE, sizeof(guint32))};
    g_array_set_clear_func(header->variables, clear_variable);
    for (TksText word; (word = tks_vcd_next_word(words)).length > 0;) {
        g_autofree char *keyword = tks_text_dup(word);
        TksPlace place = TKS_LINE(words->input->line);

        if (keyword[0] != '$' || g_str_equal(keyword, "$end"))
            continue;
        tks_vcd_read_block(words, block);
        if (g_str_equal(keyword, "$enddefinitions")) {
            add_events(&declaring, import->catalog);
            return TRUE;
        }
        if (g_str_equal(keyword, "$timescale") &&
            !parse_timescale(tks_text(block->str), &import->catalog->clock))
            return tks_fail_at(error, place,
                               _("The $timescale must be a whole number of s, ms, us, ns, ps or "
                                 "fs."));
        if (g_str_equal(keyword, "$scope"))
            enter_scope(&declaring, tks_text(block->str));
        else if (g_str_equal(keyword, "$upscope") && scopes->len > 0)
            g_ptr_array_remove_index(scopes, scopes->len - 1);
        else if (g_str_equal(keyword, "$var") && !declare(&declaring, tks_text(block->str)))
            tks_notes_count(import->notes, "bad-variable", place,
                            _("A $var that cannot be read was skipped."));
    }
    return tks_fail_at(error, TKS_LINE(words->input->line),
                       _("The file ends before $enddefinitions, so it has no values."));
}

void tks_vcd_header_clear(TksVcdHeader *header)
{
    g_clear_pointer(&header->variables, g_array_unref);
    g_clear_pointer(&header->codes, tks_interner_free);
    g_clear_pointer(&header->first_of, g_array_unref);
}
