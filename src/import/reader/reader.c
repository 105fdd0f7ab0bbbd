#include "import/reader/reader.h"

G_STATIC_ASSERT(sizeof(TksImportOptions) / sizeof(gboolean) <= 64); /* for TKS_OPTION_BIT() */

/* Serial logs have a little noise, so a few stray codes do not make a file binary. Nor do a few
 * runs of NULs among lines of ASCII, which a power cut leaves. */
static gboolean looks_like_text(TksText head)
{
    const gsize most_holes = 4, longest_usual_line = 500;
    gsize stray = 0, nuls = 0, holes = 0, beyond_ascii = 0, lines = 0, rest;

    for (gsize i = 0; i < head.length; i++) {
        guchar byte = (guchar)head.data[i];

        stray += byte < ' ' && !g_ascii_isspace(byte) && byte != '\033';
        nuls += byte == 0;
        holes += byte == 0 && (i == 0 || head.data[i - 1] != 0);
        beyond_ascii += byte > '~';
        lines += byte == '\n';
    }
    rest = head.length - nuls;
    return stray <= head.length / 20 ||
           (holes <= most_holes && lines > 1 + rest / longest_usual_line &&
            stray - nuls + beyond_ascii <= rest / 20);
}

TksProbe tks_probe_input(TksInput *input, const TksImportOptions *options)
{
    TksText all = tks_input_peek(input, TKS_PROBE_BYTES + 1);
    TksText head = {all.data, MIN(all.length, TKS_PROBE_BYTES)};

    return (TksProbe){head, all.length <= TKS_PROBE_BYTES, looks_like_text(head), options};
}

gboolean tks_import_read_again(GError **error)
{
    g_set_error_literal(error, TKS_ERROR, TKS_ERROR_READ_AGAIN, "read again");
    return FALSE;
}

void tks_import_rewind(TksImport *import)
{
    if (!tks_input_check(import->input, NULL))
        return;
    g_clear_pointer(&import->input, tks_input_free);
    /* The encoding was accepted before, so this cannot fail. */
    import->input = tks_input_new(import->source, import->options->encoding, NULL);
}

void tks_import_set_finish(TksImport *import, TksFinishFunc finish, gpointer data)
{
    import->finish = finish;
    import->finish_data = data;
}

guint64 tks_import_take_order(TksImport *import)
{
    return import->count++;
}

static inline gboolean can_be_stored(TksImport *import, const TksRecord *record, TksPlace place)
{
    TksTime end;

    if (record->fields_size > TKS_MAX_FIELD_BYTES) {
        tks_notes_count(import->notes, "large-record", place,
                        _("A record with more than 4 MiB of fields was skipped."));
        return FALSE;
    }
    if (record->kind == TKS_KIND_SPAN &&
        (record->extent < 0 || __builtin_add_overflow(record->time, record->extent, &end))) {
        tks_notes_count(import->notes, "bad-duration", place,
                        _("A span whose duration is negative or out of range was skipped."));
        return FALSE;
    }
    return TRUE;
}

/* A record came out of order, so the file must be read again with sorting. If the step back may yet
 * turn out to be a counter's wrap, this pass goes on without a writer, to see all of the times. */
static gboolean start_sorting(TksImport *import, GError **error)
{
    g_clear_pointer(&import->writer, tks_writer_free);
    if (import->timebase.rule == TKS_TIMES_ABSOLUTE || import->timebase.is_settled)
        return tks_import_read_again(error);
    return TRUE;
}

static inline gboolean is_survey(const TksImport *import)
{
    return !import->writer && !import->growing;
}

static inline gboolean store(TksImport *import, TksLog log, const TksRecord *record, guint64 order,
                             GError **error)
{
    if (import->writer)
        return tks_writer_add(import->writer, log, record, order, error);
    tks_growing_store_add(import->growing, log, record, order);
    return TRUE;
}

gboolean tks_import_require_sorting(TksImport *import, GError **error)
{
    return import->is_sorting || !import->writer || start_sorting(import, error);
}

static inline gboolean add_source(TksImport *import, const TksRecord *record, guint64 order,
                                  TksPlace place, GError **error)
{
    if (G_UNLIKELY(import->catalog->name_bytes > TKS_MAX_NAME_BYTES))
        return tks_fail(error, TKS_ERROR_LIMIT,
                        _("The names of its events, lanes and fields take more than 128 MiB. Put "
                          "what changes from record to record in a field’s value."));
    if (is_survey(import) || !can_be_stored(import, record, place))
        return TRUE;
    if (record->time < import->previous && !import->is_sorting)
        return start_sorting(import, error);
    import->previous = record->time;
    return store(import, TKS_LOG_SOURCE, record, order, error);
}

gboolean tks_import_add_ordered(TksImport *import, const TksRecord *record, guint64 order,
                                TksPlace place, GError **error)
{
    return add_source(import, record, order, place, error);
}

/* If time has not gone on, the target was reset meanwhile. A new run brings its own gap. */
static gboolean add_after_break(TksImport *import, TksRecord *record, TksPlace place,
                                GError **error)
{
    TksTimebase *timebase = &import->timebase;
    TksTime before = timebase->latest;
    guint n_gaps = import->catalog->gaps->len;

    if (record->time < timebase->raw || timebase->shape.down)
        tks_timebase_restart(timebase);
    if (!tks_import_add(import, record, place, error))
        return FALSE;
    if (import->catalog->gaps->len == n_gaps)
        tks_import_add_gap(import, TKS_NONE, before, record->time, record->time, 0);
    return TRUE;
}

gboolean tks_import_add(TksImport *import, TksRecord *record, TksPlace place, GError **error)
{
    if (tks_import_take_break(import) && import->timebase.count > 0)
        return add_after_break(import, record, place, error);
    return tks_timebase_map(&import->timebase, &record->time, place, import->notes,
                            import->catalog->gaps, error) &&
           add_source(import, record, import->count++, place, error);
}

gboolean tks_import_add_derived(TksImport *import, const TksRecord *record, guint64 order,
                                TksPlace place, GError **error)
{
    return is_survey(import) || !can_be_stored(import, record, place) ||
           store(import, TKS_LOG_DERIVED, record, order, error);
}

void tks_import_add_gap(TksImport *import, guint32 lane, TksTime before, TksTime after,
                        TksTime last, guint64 lost)
{
    TksGap gap = {MIN(before, after), MAX(before, after), TKS_NO_CPU, lane, lost};

    /* A gap that shrank to the recording's first or last instant would spoil the interval there. */
    if (before == G_MININT64 && after != G_MAXINT64)
        gap.from = after - (after > before);
    else if (before != G_MININT64 && after == G_MAXINT64)
        gap.to = MAX(last, before + (before < after));
    g_array_append_val(import->catalog->gaps, gap);
}

void tks_add_field_once(TksCatalog *catalog, GString *fields, TksText name, TksValue value)
{
    TksFields known = {NULL, (const guint8 *)fields->str, fields->len, 0};
    guint32 field;

    if (value.type == TKS_VALUE_MISSING || (value.type == TKS_VALUE_TEXT && value.text.length == 0))
        return;
    field = tks_catalog_add_field(catalog, name);
    if (tks_fields_get(&known, field, NULL).type == TKS_VALUE_MISSING)
        tks_fields_append(fields, field, &value);
}
