#include "model/recording/sync-marks.h"

#include "base/error.h"
#include "model/recording/field.h"
#include "model/recording/selector.h"
#include "store/read/cursor.h"

static TksLength resolution_of(const TksAlignedSource *source)
{
    guint64 ticks = source->recording->catalog->resolution;

    return (TksLength)tks_aligned_nanoseconds(source, (TksTime)MIN(ticks, G_MAXINT64)) + 1;
}

TksLength tks_aligned_resolution(const TksAlignedSource *a, const TksAlignedSource *b)
{
    return MAX(resolution_of(a), resolution_of(b));
}

/* "SOURCE/EVENT", or an event that only one source has. */
static guint8 *select_events(const TksAlignment *alignment, const char *selector, guint *source,
                             GError **error)
{
    g_autofree char *shown = tks_text_excerpt(tks_text(selector));
    g_autofree guint8 *found = NULL;

    for (*source = 0; *source < alignment->n_sources; ++*source) {
        const TksAlignedSource *own = &alignment->sources[*source];
        const char *rest = tks_name_in_source(selector, own->facts.name);

        if (rest)
            return tks_select_events(own->recording, rest, error);
    }
    for (guint i = 0; i < alignment->n_sources; i++) {
        g_autofree guint8 *events =
            tks_select_events(alignment->sources[i].recording, selector, NULL);

        if (events && found) {
            tks_fail_in_two_sources(selector, alignment->sources[*source].facts.name,
                                    alignment->sources[i].facts.name, error);
            return NULL;
        }
        if (events) {
            found = g_steal_pointer(&events);
            *source = i;
        }
    }
    if (!found)
        g_set_error(error, TKS_ERROR, TKS_ERROR_NO_MATCH,
                    _("No source has an event “%s”. Write it as SOURCE/EVENT."), shown);
    return g_steal_pointer(&found);
}

/* A whole number is the same key however its source writes it. */
static guint32 number_key(TksInterner *keys, GString *bytes, TksValue value)
{
    TksText spelling = tks_value_spelling(&value);

    if (value.type != TKS_VALUE_INT || !memchr(spelling.data, '.', spelling.length))
        value = tks_value_identity(&value);
    g_string_append_c(g_string_truncate(bytes, 0), (char)value.type);
    if (value.type == TKS_VALUE_TEXT)
        g_string_append_len(bytes, value.text.data, (gssize)value.text.length);
    else
        g_string_append_len(bytes, (const char *)&value.large, sizeof value.large);
    return tks_interner_add(keys, (TksText){bytes->str, bytes->len});
}

/* `key` is nullable. Records that lack it are no part of the sync. */
static gboolean read_marks(const TksAlignedSource *source, const guint8 *events, const char *key,
                           TksInterner *keys, GArray *marks, const TksJob *job, GError **error)
{
    TksScan scan = {TKS_RANGE_ALL, events, .with_derived = TRUE, .with_fields = key != NULL,
                    .stage = _("Aligning")};
    g_autoptr(TksFieldReader) reader = tks_field_reader_new(source->recording);
    g_autoptr(GString) bytes = g_string_new(NULL);
    g_autoptr(TksCursor) cursor = NULL;
    TksField field = {0};

    if (key && !tks_field_find(source->recording, key, &field, error)) {
        g_prefix_error(error, "%s: ", source->facts.name);
        return FALSE;
    }
    cursor = tks_cursor_new(source->recording->profile, &scan, job);
    for (const TksRecord *record; (record = tks_cursor_next(cursor));) {
        TksSyncMark mark = {tks_aligned_nanoseconds(source, record->time), 0, record->lane};
        TksValue value = key ? tks_field_reader_get(reader, record, field) : tks_value_int(0);

        if (value.type == TKS_VALUE_MISSING)
            continue;
        if (key)
            mark.key = number_key(keys, bytes, value);
        g_array_append_val(marks, mark);
    }
    return tks_cursor_check(cursor, error);
}

static gboolean fail_to_match(const TksAlignment *alignment, const TksAlignedSync *sync,
                              TksSyncOutcome outcome, GError **error)
{
    const char *from = alignment->sources[sync->from].facts.name;
    const char *to = alignment->sources[sync->to].facts.name;

    if (sync->rule->key && outcome == TKS_SYNC_FITS_TWICE)
        return tks_fail(error, TKS_ERROR_USAGE,
                        _("The key comes round again, so the records of “%s” fit those of “%s” in "
                          "more than one place. Give a key that does not repeat."),
                        to, from);
    if (sync->rule->key)
        return tks_fail(error, TKS_ERROR_USAGE,
                        _("The records of “%s” cannot be matched to those of “%s” by this key. "
                          "Give a key that both have, with a new value for each message."),
                        to, from);
    if (outcome == TKS_SYNC_FITS_TWICE)
        return tks_fail(error, TKS_ERROR_USAGE,
                        _("The pattern of the spacings in “%s” fits “%s” in more than one place. "
                          "Give a key, such as a sequence number, or space the events unevenly."),
                        to, from);
    return tks_fail(error, TKS_ERROR_USAGE,
                    _("The pattern of the spacings in “%s” fits “%s” nowhere for certain. Check "
                      "the events and each source’s clock, or give a key."),
                    to, from);
}

gboolean tks_sync_find_matches(const TksAlignment *alignment, TksAlignedSync *sync,
                               const TksJob *job, GError **error)
{
    const TksSyncRule *rule = sync->rule;
    g_auto(GStrv) names = tks_option_split(rule->key, "=");
    g_autoptr(GArray) from = g_array_new(FALSE, FALSE, sizeof(TksSyncMark));
    g_autoptr(GArray) to = g_array_new(FALSE, FALSE, sizeof(TksSyncMark));
    g_autoptr(TksInterner) keys = tks_interner_new();
    g_autofree guint8 *from_events = NULL;
    const TksAlignedSource *sources = alignment->sources;
    TksSyncOutcome outcome;

    if (!rule->from || !rule->to)
        return tks_fail(error, TKS_ERROR_USAGE,
                        _("Give “from = SOURCE/EVENT” and “to = SOURCE/EVENT”."));
    if (rule->key && (!names[0] || g_strv_length(names) > 2))
        return tks_fail(error, TKS_ERROR_USAGE, _("The key is a field, or two joined by “=”."));
    if (!(from_events = select_events(alignment, rule->from, &sync->from, error)) ||
        !(sync->to_events = select_events(alignment, rule->to, &sync->to, error)))
        return FALSE;
    if (sync->from == sync->to)
        return tks_fail(error, TKS_ERROR_USAGE,
                        _("Both ends are in “%s”, but a sync joins two sources."),
                        sources[sync->from].facts.name);
    if (!read_marks(&sources[sync->from], from_events, names[0], keys, from, job, error) ||
        !read_marks(&sources[sync->to], sync->to_events, names[0] && names[1] ? names[1] : names[0],
                    keys, to, job, error))
        return FALSE;
    outcome = tks_sync_match(
        &(TksSyncMarks){from, to, tks_interner_count(keys), rule->same_instant,
                        tks_aligned_resolution(&sources[sync->from], &sources[sync->to])},
        job, sync->matches);
    return tks_job_check(job, error) &&
           (outcome == TKS_SYNC_MATCHED || fail_to_match(alignment, sync, outcome, error));
}
