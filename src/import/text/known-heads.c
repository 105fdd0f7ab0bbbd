#include "import/text/known-heads.h"

#include "base/error.h"

/* Less than this is found by chance, as in a shell's "[1] 4242". */
enum {
    LEAST_ALIKE = 6,
    LEAST_DIGITS = 3,
    LEAST_END = 4,
    MOST_NOISE = 8,
};

static inline gboolean are_alike(char a, char b)
{
    return a == b || (g_ascii_isdigit(a) && g_ascii_isdigit(b));
}

static gsize count_alike(TksText a, TksText b)
{
    gsize n = 0;

    while (n < MIN(a.length, b.length) && are_alike(a.data[n], b.data[n]))
        n++;
    return n;
}

/* Whether the head is still telling without the bytes from `cut` up to `resumed`. Digits
 * with only colons are not, as they may be a hex dump's offset. */
static gboolean is_telling(TksText head, gsize cut, gsize resumed)
{
    guint digits = 0, others = 0;

    for (gsize i = 0; i < head.length; i++) {
        if (i >= cut && i < resumed)
            continue;
        if (g_ascii_isdigit(head.data[i]))
            digits++;
        else
            others += head.data[i] != ':' && head.data[i] != ' ';
    }
    return others > 0 && digits >= LEAST_DIGITS && head.length - (resumed - cut) >= LEAST_ALIKE;
}

static gboolean resembles(TksText head, TksText line)
{
    gsize cut = count_alike(head, line);

    if (cut == line.length)
        return is_telling(head, cut, head.length);
    /* Looks back from each place at which the head may end in the line. */
    for (gsize end = cut + LEAST_END; end <= MIN(line.length, head.length + MOST_NOISE); end++) {
        gsize at = end, resumed = head.length;

        while (MIN(at, resumed) > cut && are_alike(line.data[at - 1], head.data[resumed - 1])) {
            at--;
            resumed--;
        }
        if (end - at >= LEAST_END && at - cut <= MOST_NOISE && is_telling(head, cut, resumed))
            return TRUE;
    }
    return FALSE;
}

gboolean tks_known_heads_resemble(const TksKnownHeads *known, TksText line)
{
    TksText tried = {0};

    for (guint i = 0; i < TKS_KNOWN_HEADS; i++) {
        TksText head = {known->heads[i].text, known->heads[i].length};

        if (head.length == tried.length && count_alike(head, tried) == head.length)
            continue;
        if (resembles(head, line))
            return TRUE;
        tried = head;
    }
    return FALSE;
}

void tks_note_garbled_line(TksNotes *notes, TksPlace place)
{
    tks_notes_count(notes, "garbled-line", place,
                    _("A line that looks like a cut or garbled record was skipped."));
}
