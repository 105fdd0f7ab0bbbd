/* The line that Ittiam's sample encoders and decoders print for each call. */
#include "import/reader/reader.h"
#include "import/text/lex.h"

#define TIME_LABEL "TimeTaken(microsec):"

static TksFit probe(const TksProbe *probe)
{
    return probe->is_text && tks_lex_contains(probe->head, TIME_LABEL) ? TKS_FIT_SPECIFIC
                                                                       : TKS_FIT_NONE;
}

static gboolean find_count(TksText line, const char *label, gint64 *count)
{
    return tks_lex_past(&line, label) && tks_lex_count(&line, count);
}

/* The next label shows that the number is whole. */
static gboolean find_duration(TksText line, gint64 *nanoseconds)
{
    gint64 micro;

    return tks_lex_past(&line, TIME_LABEL) && tks_lex_count(&line, &micro) &&
           tks_text_has_prefix(tks_text_trim(line), "AvgTime") &&
           !__builtin_mul_overflow(micro, 1000, nanoseconds);
}

/* The "P" of "[P] PicNum"; empty for a decoder. */
static TksText find_type(TksText line)
{
    const char *close = memmem(line.data, line.length, "] PicNum", strlen("] PicNum"));
    const char *open = close ? memrchr(line.data, '[', (gsize)(close - line.data)) : NULL;

    return open ? (TksText){open + 1, (gsize)(close - open) - 1} : tks_text("");
}

static void describe_call(TksCatalog *catalog, TksText line, GString *fields, TksRecord *record)
{
    TksText type = find_type(line);
    gint64 count;

    g_string_truncate(fields, 0);
    if (find_count(line, "FrameNum:", &count) || find_count(line, "PicNum", &count))
        tks_add_field_once(catalog, fields, tks_text("frame"), tks_value_int(count));
    tks_add_field_once(catalog, fields, tks_text("type"), tks_value_text(type));
    if (find_count(line, "NumBytes:", &count) || find_count(line, "Bytes Generated", &count))
        tks_add_field_once(catalog, fields, tks_text("bytes"), tks_value_int(count));
    if (find_count(line, "Output:", &count))
        tks_add_field_once(catalog, fields, tks_text("output"), tks_value_int(count));
    tks_record_set_fields(record, fields);
    record->event = tks_catalog_add_event(
        catalog, tks_text(""), tks_text(tks_lex_is(type, "NA") ? "no picture" : "frame"));
}

static gboolean read_calls(TksImport *import, GError **error)
{
    g_autoptr(GString) fields = g_string_new(NULL);
    guint32 lane = tks_catalog_add_lane(import->catalog, tks_text("main"));
    TksTime end = 0;
    TksText line;

    import->catalog->clock = TKS_CLOCK_NANOSECONDS;
    import->catalog->is_end_to_end = TRUE;
    while (tks_input_next_line(import->input, &line)) {
        TksPlace place = TKS_LINE(import->input->line);
        TksRecord record = tks_checkpoint(end, 0, lane);

        if (find_duration(line, &record.extent) && record.extent <= G_MAXINT64 - end) {
            record.kind = TKS_KIND_SPAN;
            end += record.extent;
            describe_call(import->catalog, line, fields, &record);
            if (!tks_import_add_ordered(import, &record, tks_import_take_order(import), place,
                                        error))
                return FALSE;
        } else if (tks_lex_contains(line, "TimeTaken") || tks_lex_contains(line, "FrameNum:") ||
                   tks_lex_contains(line, "PicNum")) {
            tks_notes_count(import->notes, "damaged-line", place,
                            _("A line with a cut or garbled record was skipped."));
        } else if (tks_text_trim(line).length > 0) {
            tks_notes_count(import->notes, "other-line", place,
                            _("A line without a record was skipped."));
        }
    }
    return TRUE;
}

const TksFormat tks_format_ittiam = {"ittiam", FALSE, probe, read_calls};
