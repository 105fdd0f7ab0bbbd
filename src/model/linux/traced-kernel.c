#include "model/linux/traced-kernel.h"

const TksPrintFormats *tks_traced_kernel_formats(TksProfile *profile, guint source)
{
    g_autofree char *key = g_strdup_printf("print-formats-%u", source);
    const TksPrintFormats *formats = tks_profile_find_kept(profile, key);
    g_autoptr(GBytes) attachment = NULL;

    if (formats)
        return formats;
    if (!(attachment = tks_profile_read_attachment(profile, source, NULL)))
        attachment = g_bytes_new(NULL, 0);
    return tks_profile_keep(profile, key, tks_print_formats_open(attachment),
                            (GDestroyNotify)tks_print_formats_free);
}

const TksKernelSymbols *tks_traced_kernel_symbols(TksProfile *profile, guint source)
{
    g_autofree char *key = g_strdup_printf("kernel-symbols-%u", source);
    const TksKernelSymbols *symbols = tks_profile_find_kept(profile, key);
    g_autoptr(GBytes) text = NULL;

    if (symbols)
        return symbols;
    text = tks_print_formats_symbols(tks_traced_kernel_formats(profile, source));
    return tks_profile_keep(profile, key, tks_kernel_symbols_new(text),
                            (GDestroyNotify)tks_kernel_symbols_free);
}
