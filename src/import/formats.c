#include "import/formats.h"

#include "import/foreign-formats.h"

static const TksFormat *find_by_name(const char *name, GError **error)
{
    g_autoptr(GString) names = g_string_new(NULL);

    if (g_ascii_strcasecmp(name, "tsv") == 0)
        name = "csv";
    for (const TksFormat *const *format = tks_formats; *format; format++) {
        if (g_ascii_strcasecmp((*format)->name, name) == 0)
            return *format;
        g_string_append_printf(names, "%s%s", names->len ? ", " : "", (*format)->name);
    }
    g_set_error(error, TKS_ERROR, TKS_ERROR_USAGE, _("--format: “%s” is not one of %s."), name,
                names->str);
    tks_error_set_option(error, "format");
    return NULL;
}

static void fail_unknown(const TksProbe *probe, GError **error)
{
    if (tks_text_trim(probe->head).length == 0)
        g_set_error(error, TKS_ERROR, TKS_ERROR_INPUT, _("The file is empty."));
    else if (probe->is_text)
        g_set_error(error, TKS_ERROR, TKS_ERROR_UNKNOWN,
                    _("No reader recognises this text. Give its format with --format, a table’s "
                      "headings with --columns, the form of a log’s lines with --pattern, or its "
                      "encoding with --encoding."));
    else
        g_set_error(error, TKS_ERROR, TKS_ERROR_UNKNOWN,
                    _("No reader recognises this file. Give its format with --format. If it is a "
                      "RAM image, give the firmware with --elf and its address with --base. If it "
                      "is text such as UTF-16, give --encoding, and for a log --pattern."));
}

const TksFormat *tks_format_choose(TksInput *input, const TksImportOptions *options, GError **error)
{
    TksProbe probe = tks_probe_input(input, options);
    const TksFormat *best = NULL;
    const TksFormat *rival = NULL;
    TksFit best_fit = TKS_FIT_NONE;

    if (!tks_input_check(input, error))
        return NULL;
    if (options->format)
        return find_by_name(options->format, error);
    if (tks_source_folder(input->source))
        return find_by_name("ctf", error);
    for (const TksFormat *const *format = tks_formats; *format && probe.head.length > 0; format++) {
        TksFit fit = (*format)->probe(&probe);

        if (fit > best_fit) {
            best = *format;
            best_fit = fit;
            rival = NULL;
        } else if (fit == best_fit && fit > TKS_FIT_REMOTE) {
            rival = *format;
        }
    }
    if (best_fit < TKS_FIT_SPECIFIC && !tks_check_not_foreign(probe.head, error))
        return NULL;
    if (!best)
        fail_unknown(&probe, error);
    else if (rival)
        g_set_error(error, TKS_ERROR, TKS_ERROR_UNKNOWN,
                    _("It could be read as %s or as %s. Choose with --format."), best->name,
                    rival->name);
    return rival ? NULL : best;
}
