#include "import/capture/follow.h"

#include "base/scratch.h"
#include "base/temp-file.h"
#include "import/formats.h"
#include "import/pass.h"

#include <errno.h>
#include <gio/gio.h>
#include <glib/gstdio.h>
#include <unistd.h>

enum {
    IDLE_SHARE = 3 /* after importing everything again, it rests this many times as long */
};

typedef struct {
    const TksFollowRequest *request;
    TksImportRequest import_request;
    TksPlan plan;
    TksImport *import; /* of the pass that follows the file */
    guint64 published; /* the size at the last update */
    gint64 due;        /* the monotonic time of the next */
} Following;

gboolean tks_follow_check_format(const char *name, GError **error)
{
    static const char *const names[] = {
        "recorder", "recorder-log", "recorder-frames", "systemview", "csv",     "ftrace", "zephyr",
        "esp-idf",  "dmesg",        "logcat",          "syslog",     "pattern", NULL,
    };

    return g_strv_contains(names, name) ||
           tks_fail(error, TKS_ERROR_USAGE,
                    _("The format %s cannot be watched: open the file when it is complete. What "
                      "can be watched is the recorder’s streams and lines, SystemView, logs, "
                      "tables and ftrace text."),
                    name);
}

static gboolean wait_for_more(const Following *following, guint64 *size, gint64 until,
                              GError **error)
{
    if (following->request->wait(following->request->data, size, until))
        return TRUE;
    g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_CLOSED, "closed");
    return FALSE;
}

static void publish(Following *following, const TksSource *source, guint64 size,
                    TksProfile *profile, const GError *problem)
{
    TksFollowUpdate update = {size, tks_source_capture(source)->arrival, profile,
                              problem ? problem->message : NULL};

    following->published = size;
    following->request->publish(following->request->data, &update);
}

static TksSource *open_prefix(const Following *following, guint64 size, GError **error)
{
    TksSource *source = tks_source_open(following->request->path, following->plan.job, error);

    if (source && !tks_source_capture(source)) {
        g_set_error(error, TKS_ERROR, TKS_ERROR_IO, _("The capture was replaced by another file."));
        g_clear_pointer(&source, tks_source_free);
    }
    if (source)
        tks_source_follow(source, size, NULL, NULL);
    return source;
}

/* Imports the file's first `size` bytes in the ordinary way. */
static gboolean publish_whole(Following *following, guint64 size, GError **error)
{
    gint64 start = g_get_monotonic_time();
    g_autoptr(TksSource) source = open_prefix(following, size, error);
    g_autofree char *folder = tks_scratch_folder();
    g_autofree char *path = NULL;
    g_autoptr(TksProfile) profile = NULL;
    g_autoptr(GError) problem = NULL;
    TksPlan plan = {&following->import_request, following->plan.job, .source = source,
                    .format = following->plan.format};
    int fd;

    if (!source)
        return FALSE;
    if ((fd = tks_temp_file_create(folder, "watch-", 0600, &path)) < 0)
        return tks_fail(error, TKS_ERROR_IO, _("Cannot write the profile in %s: %s."), folder,
                        g_strerror(errno));
    plan.destination = path;
    if (tks_plan_run(&plan, &problem))
        profile = tks_profile_open(path, &problem);
    g_unlink(path);
    close(fd);
    if (problem && (problem->domain != TKS_ERROR || problem->code == TKS_ERROR_IO)) {
        g_propagate_error(error, g_steal_pointer(&problem));
        return FALSE;
    }
    publish(following, source, size, profile, problem);
    following->due = g_get_monotonic_time();
    following->due += following->request->interval > 0
                          ? MAX(following->request->interval, IDLE_SHARE * (following->due - start))
                          : 0;
    return TRUE;
}

/* Chooses the format, and publishes the file while it is so short that the choice may change. */
static gboolean look_at_head(Following *following, guint64 size, gboolean *is_settled,
                             GError **error)
{
    const TksImportOptions *options = following->request->options;
    g_autoptr(TksSource) source = open_prefix(following, size, error);
    g_autoptr(TksInput) input = source ? tks_input_new(source, options->encoding, error) : NULL;
    g_autoptr(GError) problem = NULL;
    const TksFormat *format;
    TksProbe probe;

    if (!input)
        return FALSE;
    format = following->plan.format = tks_format_choose(input, options, &problem);
    probe = tks_probe_input(input, options);
    *is_settled = !probe.is_whole;
    if (format && tks_follow_check_format(format->name, &problem))
        return *is_settled || probe.head.length == 0 || publish_whole(following, size, error);
    if (*is_settled || options->format || (format && format->probe(&probe) == TKS_FIT_MAGIC)) {
        g_propagate_error(error, g_steal_pointer(&problem));
        return FALSE;
    }
    if (probe.head.length > 0)
        publish(following, source, size, NULL, problem);
    following->due = g_get_monotonic_time() + following->request->interval;
    return TRUE;
}

/* The work at the end of the input may rename things, and adds gaps and notes. That holds for one
 * snapshot only, so it is done on copies of the names. */
typedef struct {
    GArray *events;
    GArray *lanes;
    GArray *gaps;
    TksNotes *notes;
} Saved;

static Saved save(TksImport *import)
{
    TksCatalog *catalog = import->catalog;
    Saved saved = {g_array_copy(catalog->events), g_array_copy(catalog->lanes),
                   g_array_copy(catalog->gaps), import->notes};

    g_array_set_clear_func(saved.events, NULL);
    g_array_set_clear_func(saved.lanes, NULL);
    for (guint32 i = 0; i < catalog->events->len; i++) {
        TksEvent *event = tks_catalog_event(catalog, i);

        event->topic_label = g_strdup(event->topic_label);
        event->label = g_strdup(event->label);
    }
    for (guint32 i = 0; i < catalog->lanes->len; i++) {
        TksLane *lane = tks_catalog_lane(catalog, i);

        lane->name = g_strdup(lane->name);
        lane->process = g_strdup(lane->process);
    }
    import->notes = tks_notes_copy(saved.notes);
    return saved;
}

static void put_back(char **string, char *saved)
{
    g_free(*string);
    *string = saved;
}

static void restore(TksImport *import, const Saved *saved)
{
    TksCatalog *catalog = import->catalog;

    for (guint32 i = 0; i < saved->events->len; i++) {
        const TksEvent *event = &g_array_index(saved->events, TksEvent, i);

        put_back(&tks_catalog_event(catalog, i)->topic_label, event->topic_label);
        put_back(&tks_catalog_event(catalog, i)->label, event->label);
    }
    for (guint32 i = 0; i < saved->lanes->len; i++) {
        const TksLane *lane = &g_array_index(saved->lanes, TksLane, i);

        put_back(&tks_catalog_lane(catalog, i)->name, lane->name);
        put_back(&tks_catalog_lane(catalog, i)->process, lane->process);
        tks_catalog_lane(catalog, i)->is_idle = lane->is_idle;
    }
    g_array_append_vals(g_array_set_size(catalog->gaps, 0), saved->gaps->data, saved->gaps->len);
    g_array_set_size(catalog->notes, 0);
    g_array_unref(saved->events);
    g_array_unref(saved->lanes);
    g_array_unref(saved->gaps);
    tks_notes_free(import->notes);
    import->notes = saved->notes;
}

/* Fails with TKS_ERROR_READ_AGAIN if the file so far speaks against the plan. */
static TksProfile *take_snapshot(Following *following, GError **error)
{
    TksImport *import = following->import;
    Saved saved = save(import);
    guint64 count = import->count;
    TksProfile *snapshot = NULL;
    GError *failure = NULL;

    tks_growing_store_begin_provisional(import->growing);
    if (import->finish)
        import->finish(import->finish_data, &failure);
    if (tks_plan_review(&following->plan, import, failure, error) &&
        tks_pass_complete_catalog(import, error))
        snapshot = tks_growing_store_snapshot(import->growing, import->attachment, error);
    restore(import, &saved);
    import->count = count;
    return snapshot;
}

/* A pass that starts again says nothing until it has caught up. */
static gboolean update(Following *following, guint64 offset, GError **error)
{
    g_autoptr(TksProfile) snapshot = take_snapshot(following, error);

    if (!snapshot)
        return FALSE;
    if (offset <= following->published)
        return TRUE;
    if (!following->import->finish || tks_profile_catalog(snapshot)->counts[TKS_LOG_SOURCE] == 0)
        return g_get_monotonic_time() < following->due || publish_whole(following, offset, error);
    publish(following, following->plan.source, offset, snapshot, NULL);
    following->due = g_get_monotonic_time() + following->request->interval;
    return TRUE;
}

static gboolean pause_reading(gpointer data, guint64 offset, guint64 *size, GError **error)
{
    Following *following = data;
    gboolean has_news = offset > following->published;

    if (!following->import->input) /* it is being made */
        return TRUE;
    if (has_news && offset == *size && !wait_for_more(following, size, following->due, error))
        return FALSE;
    if ((tks_growing_store_is_full(following->import->growing) ||
         (has_news && g_get_monotonic_time() >= following->due)) &&
        !update(following, offset, error))
        return FALSE;
    while (offset == *size)
        if (!wait_for_more(following, size, G_MAXINT64, error))
            return FALSE;
    return TRUE;
}

/* A failure to wait looks to the reader like the end of its input. */
static gboolean follow_once(Following *following, GError **error)
{
    g_auto(TksImport) import = {0};
    g_autoptr(GError) failure = NULL;

    following->import = &import;
    if (!tks_pass_start(&following->plan, &import, error) ||
        !(import.growing =
              tks_growing_store_new(import.catalog, following->request->chunk_records, error)))
        return FALSE;
    following->plan.format->read(&import, &failure);
    return tks_input_check(import.input, error) &&
           tks_plan_review(&following->plan, &import, g_steal_pointer(&failure), error);
}

static gboolean follow(Following *following, GError **error)
{
    g_autoptr(TksSource) source = NULL;
    guint64 size = 0;

    for (gboolean is_settled = FALSE; !is_settled;) {
        g_usleep((gulong)MAX(following->due - g_get_monotonic_time(), 0));
        if (!wait_for_more(following, &size, G_MAXINT64, error) ||
            !look_at_head(following, size, &is_settled, error))
            return FALSE;
    }
    if (!(source = following->plan.source = open_prefix(following, size, error)))
        return FALSE;
    tks_source_follow(source, size, pause_reading, following);
    following->plan.is_sorting = TRUE;
    for (;;) {
        g_autoptr(GError) failure = NULL;

        if (follow_once(following, &failure))
            return TRUE;
        if (!g_error_matches(failure, TKS_ERROR, TKS_ERROR_READ_AGAIN)) {
            g_propagate_error(error, g_steal_pointer(&failure));
            return FALSE;
        }
    }
}

gboolean tks_follow(const TksFollowRequest *request, const TksJob *job, GError **error)
{
    Following following = {request,
                           .import_request = {.path = request->path, .options = request->options}};
    g_autoptr(GError) failure = NULL;

    following.plan = (TksPlan){&following.import_request, .job = job};
    if (follow(&following, &failure) || g_error_matches(failure, G_IO_ERROR, G_IO_ERROR_CLOSED))
        return TRUE;
    g_propagate_error(error, g_steal_pointer(&failure));
    return FALSE;
}
