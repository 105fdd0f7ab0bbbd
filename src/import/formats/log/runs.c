#include "import/formats/log/runs.h"

#include "import/formats/log/announcements.h"
#include "import/text/log-lines.h"

enum {
    MAX_LATE_LINES = 16,
    LEAST_HOLE = 16, /* NULs in a row; fewer are noise on a serial line */
};

typedef struct {
    TksRecord record;
    TksPlace place;
    TksLogInterlude before;
} Entry;

static gboolean finish_so_far(gpointer data, GError **error)
{
    const TksLogRuns *runs = data;
    const TksTimebase *timebase = &runs->import->timebase;

    if (runs->interlude.has_loss && timebase->count > 0)
        tks_import_add_gap(runs->import, TKS_NONE, timebase->latest, G_MAXINT64, timebase->latest,
                           runs->interlude.lost);
    return runs->finish(runs->finish_data, error);
}

void tks_log_runs_init(TksLogRuns *runs, TksImport *import, TksFinishFunc finish, gpointer data)
{
    *runs = (TksLogRuns){
        .import = import, .finish = finish, .finish_data = data, .buffer = g_string_new(NULL)};
    tks_import_set_finish(import, finish_so_far, runs);
}

void tks_log_runs_clear(TksLogRuns *runs)
{
    g_queue_clear_full(&runs->held, g_free);
    if (runs->buffer)
        g_string_free(runs->buffer, TRUE);
}

static void read_announcement(TksLogRuns *runs, TksText line)
{
    TksLogInterlude *interlude = &runs->interlude;
    TksNews news = tks_read_announcement(runs->import, line, &interlude->lost);

    runs->is_announcement = news == TKS_NEWS_LOSS || news == TKS_NEWS_BOOT;
    interlude->has_loss |= news == TKS_NEWS_LOSS;
    interlude->has_boot |= news == TKS_NEWS_BOOT;
    interlude->has_banner |= news == TKS_NEWS_BANNER || news == TKS_NEWS_KERNEL_BANNER;
    interlude->has_kernel_banner |= news == TKS_NEWS_KERNEL_BANNER;
}

/* After a power cut, a file has zeros in place of what had not reached the disk. */
static void look_for_hole(TksLogRuns *runs, TksText line)
{
    static const char hole[LEAST_HOLE];

    if (!memchr(line.data, '\0', line.length) || !memmem(line.data, line.length, hole, sizeof hole))
        return;
    runs->interlude.has_loss = TRUE;
    tks_notes_count(
        runs->import->notes, "hole", runs->place,
        _("NUL bytes stand in place of lines, as after a power cut. That is shown as a gap."));
}

gboolean tks_log_runs_next_line(TksLogRuns *runs, TksText *line)
{
    do {
        if (!tks_input_next_line(runs->import->input, line))
            return FALSE;
        runs->place = TKS_LINE(runs->import->input->line);
        look_for_hole(runs, *line);
        *line = tks_log_clean(*line, runs->buffer);
    } while (line->length == 0);
    read_announcement(runs, *line);
    return TRUE;
}

void tks_log_runs_skip(TksLogRuns *runs, const char *note)
{
    if (!runs->is_announcement)
        tks_notes_count(runs->import->notes, "other-line", runs->place, "%s", note);
}

/* In a log that goes by the calendar, time goes on. A boot's own first lines may precede the
 * banner. */
static gboolean follows_new_boot(const TksLogRuns *runs, const Entry *entry)
{
    return entry->before.has_boot ||
           (entry->before.has_kernel_banner && runs->second > 0 &&
            (TksWide)entry->record.time - runs->import->timebase.raw > runs->second);
}

static gboolean commit(TksLogRuns *runs, const Entry *entry, gboolean is_reset, GError **error)
{
    TksImport *import = runs->import;
    gboolean is_first = import->timebase.count == 0;
    TksTime before = is_first ? G_MININT64 : import->timebase.time;
    TksRecord record = entry->record;
    gboolean has_booted = !is_first && !is_reset && follows_new_boot(runs, entry);

    if (is_reset)
        tks_timebase_restart(&import->timebase);
    else if (has_booted)
        tks_notes_count(import->notes, "restart", entry->place,
                        _("The system was started again, which is shown as a gap."));
    else if (!is_first && entry->before.has_banner && record.time != import->timebase.raw)
        tks_notes_count(import->notes, "banner", entry->place,
                        _("Time goes on after a boot banner, so both sides were read as one run. "
                          "If the target was reset there, an interval may span the reset."));
    if (!tks_import_add(import, &record, entry->place, error))
        return FALSE;
    if (entry->before.has_loss || has_booted || (entry->before.has_break && !is_first && !is_reset))
        tks_import_add_gap(import, TKS_NONE, before, record.time, record.time, entry->before.lost);
    return TRUE;
}

static void hold(TksLogRuns *runs, const Entry *entry)
{
    Entry *copy = g_malloc(sizeof *copy + entry->record.fields_size);

    *copy = *entry;
    copy->record.fields = memcpy(copy + 1, entry->record.fields, entry->record.fields_size);
    g_queue_push_tail(&runs->held, copy);
}

static gboolean add(TksLogRuns *runs, const Entry *entry, GError **error);

static gboolean release(TksLogRuns *runs, gboolean is_reset, GError **error)
{
    GQueue held = runs->held;
    gboolean is_sound = TRUE;

    g_queue_init(&runs->held);
    for (GList *link = held.head; link && is_sound; link = link->next)
        is_sound = is_reset && link->prev ? add(runs, link->data, error)
                                          : commit(runs, link->data, is_reset, error);
    g_queue_clear_full(&held, g_free);
    return is_sound;
}

/* A step back of more than a second is a reset, unless time resumes within a few lines. Until that
 * is known, the lines are held. A clock that loses half of its value has started again, however
 * soon it passes its old one. */
static gboolean add(TksLogRuns *runs, const Entry *entry, GError **error)
{
    const TksTimebase *timebase = &runs->import->timebase;
    gboolean follows_boot =
        entry->before.has_banner || entry->before.has_boot || entry->before.has_break;
    TksTime time = entry->record.time;
    gboolean steps_back = timebase->count > 0 && time < timebase->raw && !timebase->given.down;
    gboolean steps_far = steps_back && runs->second > 0 && !timebase->given.modulus &&
                         tks_time_distance(time, timebase->raw) > (TksLength)runs->second;
    gboolean is_reset = (steps_back && follows_boot) || (steps_far && time < timebase->raw / 2);

    if (runs->held.length > 0) {
        if (follows_boot || is_reset || (steps_back && runs->held.length == MAX_LATE_LINES))
            return release(runs, TRUE, error) && add(runs, entry, error);
        if (!steps_back)
            return release(runs, FALSE, error) && commit(runs, entry, FALSE, error);
    } else if (is_reset || !steps_far) {
        return commit(runs, entry, is_reset, error);
    }
    hold(runs, entry);
    return TRUE;
}

gboolean tks_log_runs_add(TksLogRuns *runs, const TksRecord *record, GError **error)
{
    Entry entry = {*record, runs->place, runs->interlude};

    entry.before.has_break = tks_import_take_break(runs->import);
    runs->interlude = (TksLogInterlude){0};
    if (!add(runs, &entry, error))
        return FALSE;
    /* Records that are held cannot be added for the moment only. */
    tks_import_set_finish(runs->import, runs->held.length ? NULL : finish_so_far, runs);
    return TRUE;
}

gboolean tks_log_runs_finish(TksLogRuns *runs, GError **error)
{
    while (runs->held.length > 0)
        if (!release(runs, TRUE, error))
            return FALSE;
    return finish_so_far(runs, error);
}
