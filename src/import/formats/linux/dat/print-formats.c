#include "import/formats/linux/dat/print-formats.h"

#include "import/formats/linux/event-format.h"
#include "import/text/lex.h"

/* The size of a long, and compressed texts by name. It has no number that byte order affects. */
#define KIT_TYPE "(ya{say})"
#define SYMBOLS "symbols"
#define PRINTK_FORMATS "printk"

struct TksPrintingKit {
    guint8 long_size;
    GVariant *texts;
};

static void add_text(GVariantBuilder *texts, const char *key, GBytes *bytes)
{
    TksText text = tks_text_of_bytes(bytes);
    gsize size = ZSTD_compressBound(text.length);
    g_autofree guint8 *packed = g_malloc(size);

    size = ZSTD_compress(packed, size, text.data, text.length, 1);
    if (!ZSTD_isError(size))
        g_variant_builder_add(texts, "{s@ay}", key,
                              g_variant_new_fixed_array(G_VARIANT_TYPE_BYTE, packed, size, 1));
}

GBytes *tks_printing_kit_pack(const TksDatFile *file, const GPtrArray *formats)
{
    g_autoptr(GVariant) kit = NULL;
    GVariantBuilder texts;

    g_variant_builder_init(&texts, G_VARIANT_TYPE("a{say}"));
    add_text(&texts, SYMBOLS, file->symbols);
    add_text(&texts, PRINTK_FORMATS, file->printk_formats);
    for (guint i = 0; i < formats->len; i++) {
        const TksDatFormat *format = formats->pdata[i];
        g_autofree char *key = NULL;
        g_autofree char *valid = NULL;
        TksText name;
        guint16 id;

        if (!tks_event_format_identify(tks_text_of_bytes(format->text), &name, &id))
            continue;
        key = g_strdup_printf("%s:%.*s", format->system, (int)name.length, name.data);
        valid = tks_text_dup(tks_text(key));
        add_text(&texts, valid, format->text);
    }
    kit = g_variant_ref_sink(g_variant_new(KIT_TYPE, file->long_size, &texts));
    return g_variant_get_data_as_bytes(kit);
}

TksPrintingKit *tks_printing_kit_open(GBytes *attachment)
{
    g_autoptr(GVariant) stored =
        g_variant_ref_sink(g_variant_new_from_bytes(G_VARIANT_TYPE(KIT_TYPE), attachment, FALSE));
    TksPrintingKit *kit = g_new(TksPrintingKit, 1);

    g_variant_get(stored, "(y@a{say})", &kit->long_size, &kit->texts);
    return kit;
}

void tks_printing_kit_free(TksPrintingKit *kit)
{
    g_variant_unref(kit->texts);
    g_free(kit);
}

guint tks_printing_kit_long_size(const TksPrintingKit *kit)
{
    return kit->long_size == 4 ? 4 : 8;
}

static GBytes *unpack_text(const TksPrintingKit *kit, const char *key)
{
    g_autoptr(GVariant) value = g_variant_lookup_value(kit->texts, key, NULL);
    gsize packed_size = 0;
    gconstpointer packed = value ? g_variant_get_fixed_array(value, &packed_size, 1) : NULL;
    guint64 size = packed ? ZSTD_getFrameContentSize(packed, packed_size) : 0;
    g_autofree char *text = size <= TKS_DAT_MAX_SECTION ? g_malloc(size) : NULL;

    if (!text || ZSTD_decompress(text, size, packed, packed_size) != size)
        return NULL;
    return g_bytes_new_take(g_steal_pointer(&text), size);
}

GBytes *tks_printing_kit_format(const TksPrintingKit *kit, const char *system, const char *name)
{
    g_autofree char *key = g_strconcat(system, ":", name, NULL);

    return unpack_text(kit, key);
}

GBytes *tks_printing_kit_symbols(const TksPrintingKit *kit)
{
    return unpack_text(kit, SYMBOLS);
}

GBytes *tks_printing_kit_printk_formats(const TksPrintingKit *kit)
{
    return unpack_text(kit, PRINTK_FORMATS);
}
