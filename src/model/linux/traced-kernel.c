#include "model/linux/traced-kernel.h"

static gconstpointer make_once(TksProfile *profile, guint source, const char *what,
                               gpointer (*make)(TksProfile *, guint), GDestroyNotify free_made)
{
    g_autofree char *key = g_strdup_printf("%s-%u", what, source);
    gconstpointer kept = tks_profile_find_kept(profile, key);

    return kept ? kept : tks_profile_keep(profile, key, make(profile, source), free_made);
}

static gpointer make_formats(TksProfile *profile, guint source)
{
    g_autoptr(GBytes) attachment = tks_profile_read_attachment(profile, source, NULL);

    if (!attachment)
        attachment = g_bytes_new(NULL, 0);
    return tks_print_formats_open(attachment);
}

const TksPrintFormats *tks_traced_kernel_formats(TksProfile *profile, guint source)
{
    return make_once(profile, source, "print-formats", make_formats,
                     (GDestroyNotify)tks_print_formats_free);
}

static gpointer make_symbols(TksProfile *profile, guint source)
{
    g_autoptr(GBytes) text = tks_print_formats_symbols(tks_traced_kernel_formats(profile, source));

    return tks_kernel_symbols_new(text);
}

const TksKernelSymbols *tks_traced_kernel_symbols(TksProfile *profile, guint source)
{
    return make_once(profile, source, "kernel-symbols", make_symbols,
                     (GDestroyNotify)tks_kernel_symbols_free);
}
