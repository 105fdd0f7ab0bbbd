#include "import/linux/symbols.h"

#include "base/radix-sort.h"
#include "import/text/lex.h"

struct TksKernelSymbols {
    GBytes *text;
    GArray *entries; /* TksKeyed by address, with the name's offset << 32 | its length */
};

/* "ADDRESS TYPE NAME[\t[MODULE]]". Absolute symbols and Arm's "$x" marks are no functions, and a
 * kernel that hides its addresses gives 0. */
static void add_line(TksKernelSymbols *symbols, TksText line, const char *origin)
{
    TksKeyed entry = {0};
    TksText name;

    tks_lex_hex(&line, G_MAXSIZE, &entry.key);
    if (entry.key == 0 || line.length < 4 || g_ascii_tolower(line.data[1]) == 'a' ||
        line.data[3] == '$')
        return;
    tks_lex_take(&line, 3);
    name = tks_lex_until(&line, '\t');
    entry.payload = (guint64)(name.data - origin) << 32 | name.length;
    g_array_append_val(symbols->entries, entry);
}

TksKernelSymbols *tks_kernel_symbols_new(GBytes *text)
{
    TksKernelSymbols *symbols = g_new(TksKernelSymbols, 1);
    TksText all = tks_text_of_bytes(text);
    g_autofree TksKeyed *spare = NULL;

    symbols->text = text ? g_bytes_ref(text) : NULL;
    symbols->entries = g_array_new(FALSE, FALSE, sizeof(TksKeyed));
    for (TksText rest = all; rest.length > 0; tks_lex_char(&rest, '\n'))
        add_line(symbols, tks_lex_until(&rest, '\n'), all.data);
    spare = g_new(TksKeyed, symbols->entries->len);
    if (symbols->entries->len > 1)
        tks_radix_sort_keyed(&g_array_index(symbols->entries, TksKeyed, 0), spare,
                             symbols->entries->len);
    return symbols;
}

void tks_kernel_symbols_free(TksKernelSymbols *symbols)
{
    g_bytes_unref(symbols->text);
    g_array_unref(symbols->entries);
    g_free(symbols);
}

gboolean tks_kernel_symbols_find(const TksKernelSymbols *symbols, guint64 address, TksText *name,
                                 guint64 *start)
{
    const TksKeyed *entries = (const TksKeyed *)(gconstpointer)symbols->entries->data;
    guint after = 0;

    for (guint high = symbols->entries->len; after < high;) {
        guint middle = after + (high - after) / 2;

        if (entries[middle].key <= address)
            after = middle + 1;
        else
            high = middle;
    }
    /* Nothing says where the last symbol ends. */
    if (after == 0 || (after == symbols->entries->len && entries[after - 1].key != address))
        return FALSE;
    /* Of several names for one address, the kernel prints the first. */
    while (after > 1 && entries[after - 2].key == entries[after - 1].key)
        after--;
    *start = entries[after - 1].key;
    *name = (TksText){tks_text_of_bytes(symbols->text).data + (entries[after - 1].payload >> 32),
                      (guint32)entries[after - 1].payload};
    return TRUE;
}

TksText tks_kernel_symbols_text(const TksKernelSymbols *symbols)
{
    return tks_text_of_bytes(symbols->text);
}
