#include "model/recording/source-text.h"

#include <glib/gi18n.h>

char *tks_crossing_format(const TksCrossing *crossing)
{
    g_autofree char *length = tks_format_length(&TKS_CLOCK_NANOSECONDS, crossing->uncertainty);

    if (crossing->tie == TKS_TIE_AXIS)
        return g_strdup("");
    if (tks_tie_has_uncertainty(crossing->tie))
        return g_strconcat("±", length, NULL);
    return g_strdup(crossing->tie == TKS_TIE_ONE_WAY ? _("one way") : _("unknown"));
}

char *tks_crossing_describe(const TksCatalog *catalog, const TksCrossing *crossing)
{
    g_autofree char *name =
        tks_text_printable(tks_catalog_source(catalog, crossing->weakest)->name);
    g_autofree char *uncertainty = tks_crossing_format(crossing);

    if (crossing->tie == TKS_TIE_ONE_WAY)
        return g_strdup_printf(_("The messages that tie “%s” go one way, so the quickest counts as "
                                 "0 and only the variation is known."),
                               name);
    if (crossing->tie == TKS_TIE_WALL_CLOCK)
        return g_strdup_printf(_("Only its wall-clock times place “%s”, so the uncertainty is "
                                 "unknown and no drift is corrected."),
                               name);
    if (crossing->tie == TKS_TIE_OFFSET)
        return g_strdup_printf(_("Only an offset places “%s”, so the uncertainty is unknown and no "
                                 "drift is corrected."),
                               name);
    return g_strdup_printf(_("It crosses from one clock to another, with an uncertainty of %s."),
                           uncertainty);
}

GStrv tks_source_titles(void)
{
    const char *titles[] = {_("Source"), _("Format"),      _("Tied by"), _("Offset"),
                            _("Drift"),  _("Uncertainty"), _("Matched"), NULL};

    return g_strdupv((char **)titles);
}

static char *describe_tie(const TksCatalog *catalog, const TksMergedSource *source)
{
    static const char *const ties[TKS_N_TIES] = {
        N_("sets the axis"),    N_("same instants"), N_("messages both ways"),
        N_("messages one way"), N_("wall clock"),    N_("offset"),
    };
    g_autofree char *through = NULL;

    if (source->tied_to == 0 || source->tied_to >= catalog->sources->len)
        return g_strdup(_(ties[source->tie]));
    through = tks_text_printable(tks_catalog_source(catalog, source->tied_to)->name);
    return g_strdup_printf(_("%s, through %s"), _(ties[source->tie]), through);
}

static char *describe_drift(const TksMergedSource *source)
{
    g_autofree char *ppm = tks_format_decimal((long double)source->drift / 1e6L, 2);
    const char *sign = source->drift > 0 ? "+" : "";

    if (!source->has_drift)
        return g_strdup(_("unknown"));
    return source->n_pieces > 1
               ? g_strdup_printf(_("%s%s ppm in %u pieces"), sign, ppm, source->n_pieces)
               : g_strdup_printf(_("%s%s ppm"), sign, ppm);
}

GStrv tks_source_cells(const TksCatalog *catalog, guint index)
{
    const TksMergedSource *source = tks_catalog_source(catalog, index);
    TksCrossing crossing = tks_sources_crossing(catalog, 0, index);
    char *cells[] = {
        tks_text_printable(source->name),
        tks_text_printable(source->format),
        describe_tie(catalog, source),
        index > 0 || source->offset ? tks_format_time(&TKS_CLOCK_NANOSECONDS, source->offset)
                                    : g_strdup(""),
        index > 0 ? describe_drift(source) : g_strdup(""),
        tks_crossing_format(&crossing),
        source->matched > 0 ? tks_format_count(source->matched) : g_strdup(""),
        NULL,
    };

    return g_memdup2(cells, sizeof cells);
}

char *tks_source_describe(const TksCatalog *catalog, guint source)
{
    g_auto(GStrv) titles = tks_source_titles();
    g_auto(GStrv) cells = tks_source_cells(catalog, source);
    GString *text = g_string_new(NULL);

    g_string_printf(text, "%s (%s): %s", cells[0], cells[1], cells[2]);
    for (guint i = 3; cells[i]; i++)
        if (*cells[i])
            g_string_append_printf(text, " · %s %s", titles[i], cells[i]);
    return g_string_free(text, FALSE);
}

char *tks_cpu_name(const TksCatalog *catalog, guint16 cpu)
{
    g_autofree char *own = g_strdup_printf(_("CPU %u"), tks_own_cpu(catalog, cpu));
    g_autofree char *source = NULL;

    if (catalog->sources->len == 0)
        return g_steal_pointer(&own);
    source = tks_text_printable(tks_catalog_source(catalog, tks_source_of_cpu(catalog, cpu))->name);
    return g_strconcat(source, "/", own, NULL);
}
