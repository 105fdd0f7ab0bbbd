#include "import/memory/open.h"

#include "import/memory/elf-symbols.h"

static gboolean apply_options(const TksImportOptions *options, TksImage *image, GError **error)
{
    const char *base = options->base;
    gint64 address = 0;

    if (base && (!tks_parse_int(base, strlen(base), &address) || address < 0))
        return tks_fail_for_option(error, TKS_ERROR_USAGE, "base",
                                   _("--base must be an address, such as 0x20000000."));
    if (base)
        tks_image_set_base(image, (guint64)address);
    return !options->elf || tks_elf_add_symbols(options->elf, image, error);
}

TksImage *tks_dump_open_as(TksImport *import, const TksDumpForm *form, GError **error)
{
    g_autoptr(TksImage) image = form ? tks_image_new(import) : tks_image_new_raw(import);

    if (form && !form->load(import, image, error))
        return NULL;
    if (form)
        tks_image_finish(image);
    return apply_options(import->options, image, error) ? g_steal_pointer(&image) : NULL;
}

const TksDumpForm *tks_dump_find_form(const TksProbe *probe, TksFit least)
{
    static const TksDumpForm *const forms[] = {&tks_dump_intel_hex, &tks_dump_s_records,
                                               &tks_dump_gdb_print, &tks_dump_words};

    for (guint i = 0; i < G_N_ELEMENTS(forms); i++)
        if (forms[i]->probe(probe) >= least)
            return forms[i];
    return NULL;
}

TksImage *tks_dump_open(TksImport *import, GError **error)
{
    TksProbe probe = tks_probe_input(import->input, import->options);

    return tks_dump_open_as(import, tks_dump_find_form(&probe, TKS_FIT_REMOTE), error);
}
