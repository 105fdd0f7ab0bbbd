#include "import/text/log-lines.h"

#include "import/text/lex.h"

static inline gboolean is_control(char byte)
{
    return ((guchar)byte < ' ' && byte != '\t') || byte == '\177';
}

static void skip_escape(TksText *line)
{
    if (!tks_lex_literal(line, "["))
        return;
    while (line->length > 0 && line->data[0] >= ' ' && line->data[0] < '@')
        tks_lex_take(line, 1);
    tks_lex_take(line, line->length > 0);
}

TksText tks_log_clean(TksText line, GString *buffer)
{
    gboolean is_plain = TRUE;

    for (gsize i = 0; i < line.length; i++)
        is_plain &= line.data[i] >= ' ' && (guchar)line.data[i] < '\177';
    if (!is_plain) {
        g_autofree char *valid = NULL;

        for (g_string_truncate(buffer, 0); line.length > 0;) {
            char byte = tks_lex_take(&line, 1).data[0];

            if (byte == '\033')
                skip_escape(&line);
            else if (!is_control(byte))
                g_string_append_c(buffer, byte);
        }
        valid = tks_text_dup((TksText){buffer->str, buffer->len});
        g_string_replace(g_string_assign(buffer, valid), "\u00a0", " ", 0);
        line = tks_text(buffer->str);
    }
    while (line.length > 0 && g_ascii_isspace(line.data[line.length - 1]))
        line.length--;
    return line;
}

static gboolean is_banner(TksText text)
{
    static const char *const banners[] = {
        "*** Booting ", "Booting Linux", "Linux version ", "rst:0x", "ESP-ROM:", "Booting TF-M",
    };

    for (guint i = 0; i < G_N_ELEMENTS(banners); i++)
        if (tks_lex_contains(text, banners[i]))
            return TRUE;
    return FALSE;
}

void tks_log_runs_skip(TksLogRuns *runs, TksText line, TksPlace place)
{
    TksText rest = line;
    gint64 lost;

    if (tks_lex_past(&rest, "--- ") && tks_lex_count(&rest, &lost) &&
        tks_lex_literal(&rest, " messages dropped")) {
        runs->has_loss = TRUE;
        runs->lost += (guint64)lost;
        tks_notes_count(runs->import->notes, "lost-events", place,
                        _("The logger dropped messages, which is shown as a gap."));
    } else if (line.length > 0) {
        runs->is_after_banner |= is_banner(line);
        tks_notes_count(runs->import->notes, "other-line", place,
                        runs->import->options->pattern
                            ? _("A line that the pattern does not match was skipped.")
                            : _("A line without a time was skipped."));
    }
}

static gboolean was_reset(const TksLogRuns *runs, TksTime time, TksText message)
{
    const TksTimebase *timebase = &runs->import->timebase;

    if (timebase->count == 0 || time >= timebase->raw || timebase->given.down)
        return FALSE;
    return runs->is_after_banner || is_banner(message) ||
           (runs->second > 0 && !timebase->given.modulus &&
            tks_time_distance(time, timebase->raw) > (TksLength)runs->second);
}

gboolean tks_log_runs_add(TksLogRuns *runs, TksRecord *record, TksText message, TksPlace place,
                          GError **error)
{
    TksImport *import = runs->import;
    TksTime before = import->timebase.count > 0 ? import->timebase.time : G_MININT64;

    if (was_reset(runs, record->time, message))
        tks_timebase_restart(&import->timebase);
    else if (runs->is_after_banner && import->timebase.count > 0)
        tks_notes_count(import->notes, "banner", place,
                        _("Time goes on after a boot banner, so both sides were read as one run. "
                          "If the target was reset there, an interval may span the reset."));
    if (!tks_import_add(import, record, place, error))
        return FALSE;
    if (runs->has_loss)
        tks_import_add_gap(import, TKS_NONE, before, record->time, record->time, runs->lost);
    *runs = (TksLogRuns){.import = import, .second = runs->second};
    return TRUE;
}
