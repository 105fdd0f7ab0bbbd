#include "import/linux/print-formats.h"

#include "import/text/lex.h"

#include <zstd.h>

/* The size of a long, and compressed texts by name. It has no number that byte order affects. */
#define PACKED_TYPE "(ya{say})"
#define MAX_TEXT_BYTES (128 << 20)
#define MACHINE "machine"
#define SYMBOLS "symbols"
#define PRINTK_FORMATS "printk"

struct TksPrintFormats {
    guint8 long_size;
    GVariant *texts;
};

static void add_text(GVariantBuilder *texts, const char *key, TksText text)
{
    gsize size = ZSTD_compressBound(text.length);
    g_autofree guint8 *packed = g_malloc(size);

    size = ZSTD_compress(packed, size, text.data, text.length, 1);
    if (!ZSTD_isError(size))
        g_variant_builder_add(texts, "{s@ay}", key,
                              g_variant_new_fixed_array(G_VARIANT_TYPE_BYTE, packed, size, 1));
}

GBytes *tks_print_formats_pack(const TksKernelFacts *facts)
{
    g_autoptr(GVariant) print_formats = NULL;
    GVariantBuilder texts;
    GHashTableIter iter;
    gpointer key, text;

    g_variant_builder_init(&texts, G_VARIANT_TYPE("a{say}"));
    add_text(&texts, SYMBOLS, tks_text_of_bytes(facts->symbols));
    add_text(&texts, PRINTK_FORMATS, tks_text_of_bytes(facts->printk_formats));
    if (facts->machine.length > 0)
        add_text(&texts, MACHINE, facts->machine);
    if (facts->formats)
        for (g_hash_table_iter_init(&iter, facts->formats);
             g_hash_table_iter_next(&iter, &key, &text);)
            add_text(&texts, key, tks_text_of_bytes(text));
    print_formats = g_variant_ref_sink(g_variant_new(PACKED_TYPE, facts->long_size, &texts));
    return g_variant_get_data_as_bytes(print_formats);
}

TksPrintFormats *tks_print_formats_open(GBytes *attachment)
{
    g_autoptr(GVariant) stored = g_variant_ref_sink(
        g_variant_new_from_bytes(G_VARIANT_TYPE(PACKED_TYPE), attachment, FALSE));
    TksPrintFormats *print_formats = g_new(TksPrintFormats, 1);

    g_variant_get(stored, "(y@a{say})", &print_formats->long_size, &print_formats->texts);
    return print_formats;
}

void tks_print_formats_free(TksPrintFormats *print_formats)
{
    g_variant_unref(print_formats->texts);
    g_free(print_formats);
}

guint tks_print_formats_long_size(const TksPrintFormats *print_formats)
{
    return print_formats->long_size == 4 ? 4 : 8;
}

static GBytes *unpack_text(const TksPrintFormats *print_formats, const char *key)
{
    g_autoptr(GVariant) value = g_variant_lookup_value(print_formats->texts, key, NULL);
    gsize packed_size = 0;
    gconstpointer packed = value ? g_variant_get_fixed_array(value, &packed_size, 1) : NULL;
    guint64 size = packed ? ZSTD_getFrameContentSize(packed, packed_size) : 0;
    g_autofree char *text = size <= MAX_TEXT_BYTES ? g_malloc(size) : NULL;

    if (!text || ZSTD_decompress(text, size, packed, packed_size) != size)
        return NULL;
    return g_bytes_new_take(g_steal_pointer(&text), size);
}

GBytes *tks_print_formats_format(const TksPrintFormats *print_formats, const char *system,
                                 const char *name)
{
    g_autofree char *key = g_strconcat(system, ":", name, NULL);

    return unpack_text(print_formats, key);
}

GBytes *tks_print_formats_symbols(const TksPrintFormats *print_formats)
{
    return unpack_text(print_formats, SYMBOLS);
}

GBytes *tks_print_formats_printk_formats(const TksPrintFormats *print_formats)
{
    return unpack_text(print_formats, PRINTK_FORMATS);
}

GBytes *tks_print_formats_machine(const TksPrintFormats *print_formats)
{
    return unpack_text(print_formats, MACHINE);
}
