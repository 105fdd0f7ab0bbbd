#include "import/memory/forms.h"

#include "import/text/log-lines.h"

TksText tks_dump_clean_line(TksText line, GString *buffer)
{
    static const char *const prompts[] = {
        "--Type <RET> for more, q to quit, c to continue without paging--c",
        "--Type <RET> for more, q to quit, c to continue without paging--",
        "---Type <return> to continue, or q <return> to quit---",
    };

    line = tks_text_trim(tks_log_clean(line, buffer));
    for (guint i = 0; i < G_N_ELEMENTS(prompts); i++)
        if (tks_text_has_prefix(line, prompts[i]))
            return tks_text_trim(
                (TksText){line.data + strlen(prompts[i]), line.length - strlen(prompts[i])});
    return line;
}

void tks_dump_note_other_line(TksImport *import, TksText line)
{
    if (line.length > 0)
        tks_notes_count(import->notes, "other-line", TKS_LINE(import->input->line),
                        _("A line that is no part of the dump was skipped."));
}

void tks_dump_append_word(GByteArray *bytes, guint64 word, guint size)
{
    word = GUINT64_TO_LE(word);
    g_byte_array_append(bytes, (const guint8 *)&word, size);
}
