#include "model/recording/recording.h"

#include "base/error.h"
#include "model/recording/event-colours.h"
#include "model/recording/selector.h"
#include "store/thread-state.h"

static void clear_recording(gpointer data)
{
    TksRecording *recording = data;

    tks_profile_unref(recording->profile);
    tks_setup_free(recording->setup);
    g_free(recording->event_names);
    g_free(recording->event_colours);
    g_free(recording->overheads);
    g_array_unref(recording->notes);
    g_string_chunk_free(recording->strings);
}

TksRecording *tks_recording_ref(TksRecording *recording)
{
    return g_atomic_rc_box_acquire(recording);
}

void tks_recording_unref(TksRecording *recording)
{
    g_atomic_rc_box_release_full(recording, clear_recording);
}

void tks_recording_add_note(TksRecording *recording, const char *kind, guint64 count,
                            const char *message)
{
    TksNote note = {g_string_chunk_insert(recording->strings, kind),
                    g_string_chunk_insert(recording->strings, message), count};

    g_array_append_val(recording->notes, note);
}

const char *tks_name_in_source(const char *name, const char *source)
{
    gsize length = strlen(source);

    return g_ascii_strncasecmp(name, source, length) == 0 && name[length] == '/' ? name + length + 1
                                                                                 : NULL;
}

const char *tks_recording_own_name(const TksRecording *recording, guint source, const char *name)
{
    const char *own =
        recording->catalog->sources->len > 0
            ? tks_name_in_source(name, tks_catalog_source(recording->catalog, source)->name)
            : NULL;

    return own ? own : name;
}

/* `prefix` is "SOURCE/" or empty. `unused` holds the setup's keys that have named nothing so far.
 */
static const char *choose_name(const TksSetup *setup, GHashTable *unused, const char *prefix,
                               const char *key, const char *label, const char *stored)
{
    g_autofree char *full_key = g_strconcat(prefix, key, NULL);
    const char *chosen = *key ? tks_setup_get(setup, TKS_SECTION_NAMES, full_key) : NULL;

    if (!chosen && *key && *prefix)
        chosen = tks_setup_get(setup, TKS_SECTION_NAMES, key);
    g_hash_table_remove(unused, full_key);
    g_hash_table_remove(unused, key);
    if (chosen && *chosen)
        return chosen;
    return label ? label : stored;
}

static void note_unused_names(TksRecording *recording, GHashTable *unused)
{
    const TksSetting *setting = (TksSetting *)recording->setup->sections[TKS_SECTION_NAMES]->data;
    guint count = g_hash_table_size(unused);
    g_autofree char *first = NULL;
    g_autofree char *message = NULL;

    while (!g_hash_table_contains(unused, setting->key))
        setting++;
    first = tks_text_excerpt(tks_text(setting->key));
    message = g_strdup_printf(
        ngettext("%u name in the setup fits no event or topic of this recording: “%s”.",
                 "%u names in the setup fit no event or topic of this recording, the first “%s”.",
                 count),
        count, first);
    tks_recording_add_note(recording, "name-unused", count, message);
}

static char *name_prefix(const TksCatalog *catalog, guint32 event)
{
    return catalog->sources->len > 0
               ? g_strconcat(tks_catalog_source(catalog, tks_source_of_event(catalog, event))->name,
                             "/", NULL)
               : g_strdup("");
}

static void name_events(TksRecording *recording)
{
    const TksSetup *setup = recording->setup;
    g_autoptr(GHashTable) unused = g_hash_table_new(g_str_hash, g_str_equal);

    for (guint i = 0; i < setup->sections[TKS_SECTION_NAMES]->len; i++)
        g_hash_table_add(unused,
                         g_array_index(setup->sections[TKS_SECTION_NAMES], TksSetting, i).key);
    for (guint i = 0; i < recording->catalog->events->len; i++) {
        const TksEvent *event = tks_catalog_event(recording->catalog, i);
        TksEventName *names = &recording->event_names[i];
        g_autofree char *key = tks_event_name_join(event->topic, event->name);
        g_autofree char *prefix = name_prefix(recording->catalog, i);
        g_autofree char *full = NULL;

        names->topic =
            choose_name(setup, unused, prefix, event->topic, event->topic_label, event->topic);
        names->name = choose_name(setup, unused, prefix, key, event->label, event->name);
        if (*prefix) {
            const char **first = *names->topic ? &names->topic : &names->name;
            g_autofree char *prefixed = g_strconcat(prefix, *first, NULL);

            *first = g_string_chunk_insert(recording->strings, prefixed);
        }
        full = tks_event_name_join(names->topic, names->name);
        names->full = g_string_chunk_insert(recording->strings, full);
    }
    if (g_hash_table_size(unused) > 0)
        note_unused_names(recording, unused);
}

static gboolean set_clock(TksRecording *recording, GError **error)
{
    const char *rate = recording->setup->import.clock;
    TksClock given = {.kind = TKS_TICK_CYCLE};

    recording->clock = recording->catalog->clock;
    if (!rate || recording->catalog->sources->len > 0)
        return TRUE;
    if (!tks_clock_parse(rate, &given, error))
        return FALSE;
    if (recording->clock.kind == TKS_TICK_TIME)
        tks_recording_add_note(recording, "clock-unused", 1,
                               _("The recording’s times have a unit already, so the clock rate was "
                                 "not used."));
    else
        recording->clock = given;
    return TRUE;
}

/* "17", or "secure=17". */
static gboolean set_overhead(TksRecording *recording, char *item, GError **error)
{
    char *equals = strrchr(item, '=');
    g_autofree guint8 *lanes = NULL;
    TksWide cost = 0;

    if (!tks_ticks_parse(equals ? equals + 1 : item, &recording->clock, &cost, error))
        return FALSE;
    if (cost < 0)
        return tks_fail(error, TKS_ERROR_USAGE, _("An overhead cannot be negative."));
    if (equals) {
        *equals = '\0';
        if (!(lanes = tks_select_lanes(recording, g_strstrip(item), error)))
            return FALSE;
    }
    for (guint lane = 0; lane < recording->catalog->lanes->len; lane++)
        if (!lanes || lanes[lane])
            recording->overheads[lane] = (TksLength)cost;
    return TRUE;
}

static gboolean set_overheads(TksRecording *recording, GError **error)
{
    g_auto(GStrv) items = tks_option_split(recording->setup->import.overhead, ",;");

    for (guint lane = 0; !*items && lane < recording->catalog->lanes->len; lane++)
        recording->overheads[lane] = tks_catalog_lane(recording->catalog, lane)->overhead;
    for (char **item = items; *item; item++) {
        if (!set_overhead(recording, *item, error)) {
            g_prefix_error_literal(error, "--overhead: ");
            return FALSE;
        }
    }
    return TRUE;
}

static void find_capabilities(TksRecording *recording)
{
    const TksCatalog *catalog = recording->catalog;
    guint busy_cpus = 0;

    for (guint i = 0; i < catalog->tracks->len; i++) {
        const TksStoredTrack *track = &g_array_index(catalog->tracks, TksStoredTrack, i);

        recording->has_thread_states |= track->kind == TKS_TRACK_STATE;
        busy_cpus += track->kind == TKS_TRACK_CPU;
    }
    recording->is_ftrace = catalog->is_kernel_trace;
    recording->is_linux = catalog->task_state_mask != 0;
    recording->threads_migrate = recording->is_linux || busy_cpus > 1;
}

TksRecording *tks_recording_new(TksProfile *profile, gboolean is_profile, const TksSetup *setup,
                                GError **error)
{
    g_autoptr(TksRecording) recording = g_atomic_rc_box_new0(TksRecording);
    const TksCatalog *catalog = tks_profile_catalog(profile);

    *recording = (TksRecording){
        .profile = tks_profile_ref(profile),
        .catalog = catalog,
        .setup = tks_setup_copy(setup),
        .is_profile = is_profile,
        .event_names = g_new0(TksEventName, catalog->events->len + 1),
        .event_colours = tks_event_colours_new(catalog),
        .overheads = g_new0(TksLength, catalog->lanes->len + 1),
        .notes = g_array_new(FALSE, FALSE, sizeof(TksNote)),
        .strings = g_string_chunk_new(4096),
    };
    g_array_append_vals(recording->notes, catalog->notes->data, catalog->notes->len);
    find_capabilities(recording);
    name_events(recording);
    if (!set_clock(recording, error) || !set_overheads(recording, error))
        return NULL;
    return g_steal_pointer(&recording);
}

TksRecording *tks_recording_with_setup(const TksRecording *recording, const TksSetup *setup,
                                       GError **error)
{
    return tks_recording_new(recording->profile, recording->is_profile, setup, error);
}

TksRange tks_recording_range(const TksRecording *recording)
{
    return (TksRange){recording->catalog->first, (TksWide)recording->catalog->last + 1};
}

gboolean tks_recording_parse_range(const TksRecording *recording, const char *from, const char *to,
                                   TksRange *range, GError **error)
{
    if ((from && !tks_ticks_parse(from, &recording->clock, &range->from, error)) ||
        (to && !tks_ticks_parse(to, &recording->clock, &range->to, error)))
        return FALSE;
    if (range->from <= range->to)
        return TRUE;
    if (from && to)
        return tks_fail(error, TKS_ERROR_USAGE, _("--from is later than --to."));
    /* The given edge lies beyond the recording's other end, which leaves nothing. */
    if (from)
        range->to = range->from;
    else
        range->from = range->to;
    return TRUE;
}

/* The id is in decimal or hex, and may be followed by a remark in brackets. */
/* What a thread with no name is called says nothing without its id. */
static gboolean is_placeholder(TksText name)
{
    return tks_text_equal(name, tks_text("thread")) || tks_text_equal(name, tks_text("<...>"));
}

TksText tks_lane_bare_name(const TksLane *lane)
{
    TksText name = tks_text(lane->name);

    for (gsize length = name.length; lane->thread_id != TKS_NO_ID && length-- > 1;) {
        const char *digits = lane->name + length + 1;
        gboolean is_hex = g_str_has_prefix(digits, "0x");
        char *end;
        guint64 id;

        if (lane->name[length] != '-')
            continue;
        id = g_ascii_strtoull(digits, &end, is_hex ? 16 : 10);
        if (end > digits && ((guint64)lane->thread_id - id) % TKS_THREAD_ID_STEP == 0 &&
            (!*end || g_str_has_prefix(end, " (")))
            return is_placeholder((TksText){lane->name, length}) ? name
                                                                 : (TksText){lane->name, length};
    }
    return name;
}
