#include "import/formats/recorder/printed.h"

#include "import/formats/log/message.h"
#include "import/reader/reader.h"
#include "import/text/log-lines.h"

#define TOPIC "printf"

enum {
    MAX_KEPT_BYTES = 1 << 20
};

struct TksPrintedLines {
    TksSink *sink;
    GString *kept; /* each line ends in a NUL */
    TksMessages *messages;
    GString *cleaned;
    GString *fields;
};

TksPrintedLines *tks_printed_lines_new(TksSink *sink)
{
    TksPrintedLines *lines = g_new(TksPrintedLines, 1);

    *lines = (TksPrintedLines){sink, g_string_new(NULL), tks_messages_new(sink->import),
                               g_string_new(NULL), g_string_new(NULL)};
    return lines;
}

void tks_printed_lines_free(TksPrintedLines *lines)
{
    g_string_free(lines->kept, TRUE);
    tks_messages_free(lines->messages);
    g_string_free(lines->cleaned, TRUE);
    g_string_free(lines->fields, TRUE);
    g_free(lines);
}

static TksText clean(TksPrintedLines *lines, TksText line)
{
    return tks_text_trim(tks_log_clean(line, lines->cleaned));
}

gboolean tks_printed_lines_need_survey(const TksPrintedLines *lines)
{
    return tks_messages_need_survey(lines->messages);
}

void tks_printed_lines_survey(TksPrintedLines *lines, TksText line)
{
    tks_messages_survey(lines->messages, tks_text(TOPIC), clean(lines, line));
}

void tks_printed_lines_end_survey(TksPrintedLines *lines)
{
    tks_messages_end_survey(lines->messages);
}

void tks_printed_lines_add(TksPrintedLines *lines, TksText line, TksPlace place)
{
    TksNotes *notes = lines->sink->import->notes;

    line = clean(lines, line);
    if (line.length == 0)
        return;
    if (lines->kept->len > MAX_KEPT_BYTES) {
        tks_notes_count(
            notes, "early-line", place,
            _("A line of text was skipped, since so many came before the first record."));
        return;
    }
    g_string_append_len(lines->kept, line.data, (gssize)line.length);
    g_string_append_c(lines->kept, 0);
    tks_notes_count(notes, "printed-line", place,
                    _("A line of text has no time of its own, and was given that of the record "
                      "before it."));
}

void tks_printed_lines_place(TksPrintedLines *lines, TksTime time)
{
    TksImport *import = lines->sink->import;
    TksCatalog *catalog = import->catalog;

    for (gsize at = 0; at < lines->kept->len && !lines->sink->failure;) {
        TksText line = tks_text(lines->kept->str + at);
        TksRecord record =
            tks_checkpoint(time, TKS_NONE, tks_catalog_add_lane(catalog, tks_text(TOPIC)));

        g_string_truncate(lines->fields, 0);
        tks_add_field_once(catalog, lines->fields, tks_text("text"), tks_value_text(line));
        tks_messages_split(lines->messages, tks_text(TOPIC), line, &record.event, lines->fields,
                           &lines->sink->failure);
        tks_record_set_fields(&record, lines->fields);
        tks_sink_add(lines->sink, TKS_LOG_SOURCE, &record, tks_import_take_order(import));
        at += line.length + 1;
    }
    lines->kept->len = 0;
}
