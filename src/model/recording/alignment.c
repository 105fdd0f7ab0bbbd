#include "model/recording/alignment.h"

#include "base/error.h"
#include "import/importer.h"
#include "model/recording/selector.h"
#include "model/recording/sync-marks.h"
#include "model/setup/setup-file.h"

#include <math.h>

/* A time from 1990 on is a date, since nothing has been up for twenty years. */
#define FIRST_DATE (G_GINT64_CONSTANT(631152000) * 1000000000)

/* Beyond what an RC oscillator is off by. */
#define DOUBTFUL_DRIFT 0.03

TksSetup *tks_source_setup(const TksSetup *setup, guint source)
{
    const TksSourceRule *rule = setup->sources->pdata[source];
    const GArray *names = setup->sections[TKS_SECTION_NAMES];
    g_autoptr(TksSetup) given = tks_setup_new();
    TksSetup *own = tks_setup_new();

    tks_options_overlay(tks_import_option_table, &own->import, &setup->import);
    g_clear_pointer(&own->import.overhead, g_free); /* it applies to the merged lanes */
    tks_options_overlay(tks_import_option_table, &given->import, &rule->import);
    for (guint i = 0; i < names->len; i++) {
        const TksSetting *name = &g_array_index(names, TksSetting, i);
        const char *key = tks_name_in_source(name->key, rule->name);

        tks_setup_set(key ? given : own, TKS_SECTION_NAMES, key ? key : name->key, name->value);
    }
    tks_setup_overlay(own, given);
    return own;
}

static TksRecording *open_source(const TksSetup *setup, guint source, const TksJob *job,
                                 GError **error)
{
    const TksSourceRule *rule = setup->sources->pdata[source];
    g_autoptr(TksSetup) own = tks_source_setup(setup, source);
    TksImportRequest request = {.path = rule->file, .options = &own->import};
    g_autoptr(TksProfile) profile = NULL;
    g_autoptr(TksSetup) stored = NULL;
    gboolean was_profile = FALSE;

    if (!rule->file) {
        g_set_error(error, TKS_ERROR, TKS_ERROR_USAGE, _("Name its recording with “file = …”."));
        return NULL;
    }
    if (!tks_setup_file_has_sources(rule->file) &&
        !(profile = tks_import(&request, job, &was_profile, error)))
        return NULL;
    if (!profile || tks_profile_catalog(profile)->sources->len > 0) {
        g_set_error(error, TKS_ERROR, TKS_ERROR_USAGE,
                    _("Its file has several sources itself. Name each of those instead."));
        return NULL;
    }
    if (!(stored = tks_setup_parse(tks_profile_setup(profile), error)))
        return NULL;
    tks_setup_overlay(stored, own);
    return tks_recording_new(profile, was_profile, stored, error);
}

/* What would settle it is a line in the source's section, and no flag. */
static void name_source(GError **error, const char *name)
{
    GError *inner = error ? g_steal_pointer(error) : NULL;

    if (!inner)
        return;
    *error = g_error_new(inner->domain, inner->code, "[source %s]: %s", name, inner->message);
    if (g_error_matches(inner, TKS_ERROR, TKS_ERROR_COLUMNS) ||
        g_error_matches(inner, TKS_ERROR, TKS_ERROR_UNKNOWN))
        (*error)->code = TKS_ERROR_INPUT;
    g_error_free(inner);
}

GPtrArray *tks_sources_open(const TksSetup *setup, const TksJob *job, GError **error)
{
    g_autoptr(GPtrArray) recordings =
        g_ptr_array_new_with_free_func((GDestroyNotify)tks_recording_unref);
    guint n = setup->sources->len;

    if (n > TKS_MAX_SOURCES) {
        g_set_error(error, TKS_ERROR, TKS_ERROR_LIMIT, _("At most %d sources can be merged."),
                    TKS_MAX_SOURCES);
        return NULL;
    }
    for (guint i = 0; i < n; i++) {
        TksJob part = tks_job_part(job, (double)i / n, (double)(i + 1) / n);
        TksRecording *recording = open_source(setup, i, &part, error);

        if (!recording) {
            name_source(error, ((TksSourceRule *)setup->sources->pdata[i])->name);
            return NULL;
        }
        g_ptr_array_add(recordings, recording);
    }
    return g_steal_pointer(&recordings);
}

static gboolean find_rate(TksAlignedSource *source, GError **error)
{
    const TksClock *clock = &source->recording->clock;
    TksUnsignedWide nanoseconds = (TksUnsignedWide)clock->seconds * 1000000000;
    TksUnsignedWide divisor = nanoseconds;

    if (!tks_clock_is_known(clock))
        return tks_fail(error, TKS_ERROR_USAGE,
                        _("The source “%s” counts ticks at an unknown rate. Give it a clock, such "
                          "as “clock = 48MHz”, under [source %s]."),
                        source->facts.name, source->facts.name);
    for (TksUnsignedWide rest = clock->ticks; rest > 0;) {
        TksUnsignedWide next = divisor % rest;

        divisor = rest;
        rest = next;
    }
    source->nanoseconds = (guint64)(nanoseconds / divisor);
    source->ticks = (guint64)(clock->ticks / divisor);
    return (nanoseconds / divisor <= G_MAXINT64 &&
            tks_aligned_nanoseconds(source, source->recording->catalog->first) > G_MININT64 &&
            tks_aligned_nanoseconds(source, source->recording->catalog->end) < G_MAXINT64) ||
           tks_fail(error, TKS_ERROR_LIMIT,
                    _("The times of “%s” do not fit in 64 bits as nanoseconds. Check its clock."),
                    source->facts.name);
}

static TksTime first_of(const TksAlignedSource *source)
{
    return tks_aligned_nanoseconds(source, source->recording->catalog->first);
}

/* Takes the message. */
static void add_note(TksAlignment *alignment, const char *kind, guint64 count, char *message)
{
    TksNote note = {g_string_chunk_insert(alignment->strings, kind),
                    g_string_chunk_insert(alignment->strings, message), count};

    g_array_append_val(alignment->notes, note);
    g_free(message);
}

/* A source's fit to those that are placed already. */
typedef struct {
    guint source;
    TksClockFit fit;
    guint64 neighbours; /* a bit for each */
    guint64 matched;
    TksLength resolution;
} Candidate;

static void add_points(const TksAlignment *alignment, const TksAlignedSync *sync,
                       Candidate *candidate, GArray *points)
{
    gboolean receives = sync->to == candidate->source;
    guint neighbour = receives ? sync->from : sync->to;
    const TksAlignedSource *other = &alignment->sources[neighbour];
    TksSyncKind kind = receives ? TKS_SYNC_ARRIVAL : TKS_SYNC_DEPARTURE;

    if ((!receives && sync->from != candidate->source) || !other->map)
        return;
    candidate->neighbours |= (guint64)1 << neighbour;
    candidate->resolution =
        MAX(candidate->resolution,
            tks_aligned_resolution(&alignment->sources[candidate->source], other));
    for (guint i = 0; i < sync->matches->len; i++) {
        const TksSyncMatch *match = &g_array_index(sync->matches, TksSyncMatch, i);
        TksSyncPoint point = {receives ? match->to : match->from,
                              tks_clock_map_apply(other->map, receives ? match->from : match->to),
                              sync->rule->same_instant ? TKS_SYNC_INSTANT : kind};

        g_array_append_val(points, point);
    }
}

/* Its fit has no map if no sync ties it to a placed source. */
static Candidate fit_source(const TksAlignment *alignment, guint index)
{
    const TksAlignedSource *source = &alignment->sources[index];
    g_autoptr(GArray) points = g_array_new(FALSE, FALSE, sizeof(TksSyncPoint));
    Candidate candidate = {.source = index};

    for (guint i = 0; i < alignment->n_syncs; i++)
        add_points(alignment, &alignment->syncs[i], &candidate, points);
    if (points->len > 0)
        candidate.fit = tks_clock_fit(
            points, first_of(source),
            tks_aligned_nanoseconds(source, source->recording->catalog->end), candidate.resolution);
    candidate.matched = points->len - candidate.fit.n_strays;
    return candidate;
}

static gboolean is_better(const TksClockFit *fit, const TksClockFit *other)
{
    if (!fit->map || !other->map)
        return fit->map != NULL;
    if (tks_tie_has_uncertainty(fit->tie) != tks_tie_has_uncertainty(other->tie))
        return tks_tie_has_uncertainty(fit->tie);
    return fit->uncertainty < other->uncertainty;
}

/* A fit to several sources carries their errors against each other, so it counts as a tie to the
 * first of them that is as weak as the weakest way between them. */
static TksCrossing cross_neighbours(const TksAlignment *alignment, guint64 neighbours, guint first)
{
    g_autoptr(GArray) facts = g_array_new(FALSE, FALSE, sizeof(TksMergedSource));
    TksCrossing worst = {.tie = TKS_TIE_AXIS};

    for (guint i = 0; i < alignment->n_sources; i++)
        g_array_append_val(facts, alignment->sources[i].facts);
    for (guint i = 0; i < alignment->n_sources; i++)
        if (neighbours >> i & 1)
            tks_crossing_take_worse(
                &worst, tks_sources_crossing(&(TksCatalog){.sources = facts}, first, i));
    return worst;
}

static void note_fit(TksAlignment *alignment, const TksClockFit *fit, const TksSourceRule *rule)
{
    g_autofree char *earliness = tks_format_length(&TKS_CLOCK_NANOSECONDS, fit->earliness);

    if (rule->offset)
        add_note(alignment, "offset-unused", 1,
                 g_strdup_printf(_("A sync ties “%s”, so its offset was not used."), rule->name));
    if (fit->n_strays > 0)
        add_note(alignment, "stray-sync", fit->n_strays,
                 g_strdup_printf(ngettext("%u sync point of “%s” was left out of the fit, as it or "
                                          "a neighbour lies far from the others.",
                                          "%u sync points of “%s” were left out of the fit, as "
                                          "they or their neighbours lie far from the others.",
                                          fit->n_strays),
                                 fit->n_strays, rule->name));
    if (fit->n_early > 0)
        add_note(alignment, "early-message", fit->n_early,
                 g_strdup_printf(ngettext("%u message from “%s” seems to arrive up to %s before it "
                                          "left, as the clocks are known no better.",
                                          "%u messages from “%s” seem to arrive up to %s before "
                                          "they left, as the clocks are known no better.",
                                          fit->n_early),
                                 fit->n_early, rule->name, earliness));
    if (fabs(fit->drift) > DOUBTFUL_DRIFT)
        add_note(alignment, "large-drift", 1,
                 g_strdup_printf(_("The clock of “%s” is off by %.0f%%. Check the rates that were "
                                   "given, and the syncs."),
                                 rule->name, 100 * fit->drift));
}

/* Takes the candidate's map. */
static gboolean adopt_fit(TksAlignment *alignment, Candidate *candidate, GError **error)
{
    TksAlignedSource *source = &alignment->sources[candidate->source];
    TksMergedSource *facts = &source->facts;
    TksClockFit *fit = &candidate->fit;
    guint first = (guint)__builtin_ctzll(candidate->neighbours);
    TksCrossing between = cross_neighbours(alignment, candidate->neighbours, first);

    source->map = g_steal_pointer(&fit->map);
    facts->tied_to = first;
    facts->tie = MAX(fit->tie, between.tie);
    facts->uncertainty = fit->uncertainty + between.uncertainty;
    facts->has_drift = fit->has_drift && alignment->sources[first].facts.has_drift;
    facts->drift = llround(CLAMP(fit->drift, -1, 1e6) * 1e12);
    facts->matched = candidate->matched;
    facts->n_pieces = fit->n_pieces;
    note_fit(alignment, fit, alignment->setup->sources->pdata[candidate->source]);
    return !tks_tie_has_uncertainty(between.tie) ||
           fit->earliness <= candidate->resolution + between.uncertainty ||
           tks_fail(error, TKS_ERROR_USAGE,
                    _("No clock for “%s” lets every message arrive after it left. In each [sync], "
                      "check that “from” is the sender, and that the key names one message."),
                    facts->name);
}

/* The best tied goes first, so that the others can be tied through it. */
static gboolean place_by_sync(TksAlignment *alignment, gboolean *has_placed, GError **error)
{
    Candidate best = {0};

    for (guint i = 0; i < alignment->n_sources; i++) {
        Candidate candidate = alignment->sources[i].map ? (Candidate){0} : fit_source(alignment, i);
        gboolean wins = is_better(&candidate.fit, &best.fit);

        tks_clock_fit_clear(wins ? &best.fit : &candidate.fit);
        if (wins)
            best = candidate;
    }
    *has_placed = best.fit.map != NULL;
    return !*has_placed || adopt_fit(alignment, &best, error);
}

static gboolean place_by_offset(TksAlignment *alignment, guint index, GError **error)
{
    TksAlignedSource *source = &alignment->sources[index];
    const char *text = ((TksSourceRule *)alignment->setup->sources->pdata[index])->offset;
    TksWide offset = 0;

    if (text && !tks_ticks_parse(text, &TKS_CLOCK_NANOSECONDS, &offset, error)) {
        name_source(error, source->facts.name);
        return FALSE;
    }
    source->map = tks_clock_map_new();
    if (offset != 0)
        tks_clock_map_add(source->map, first_of(source), first_of(source) + offset);
    source->facts.tie = index > 0 ? TKS_TIE_OFFSET : TKS_TIE_AXIS;
    source->facts.tied_to = index > 0 ? 0 : TKS_NONE;
    source->facts.has_drift = index == 0;
    return TRUE;
}

static gboolean has_dates(const TksAlignedSource *source)
{
    return source->recording->clock.kind == TKS_TICK_TIME && first_of(source) >= FIRST_DATE;
}

static gboolean place_by_wall_clock(TksAlignment *alignment, TksAlignedSource *source)
{
    for (guint i = 0; has_dates(source) && i < alignment->n_sources; i++) {
        if (alignment->sources[i].map && has_dates(&alignment->sources[i])) {
            source->map = g_array_copy(alignment->sources[i].map);
            source->facts.tie = TKS_TIE_WALL_CLOCK;
            source->facts.tied_to = i;
            return TRUE;
        }
    }
    return FALSE;
}

static gboolean place_without_sync(TksAlignment *alignment, GError **error)
{
    const char *name = NULL;

    for (guint i = 0; i < alignment->n_sources; i++)
        if (!alignment->sources[i].map &&
            ((TksSourceRule *)alignment->setup->sources->pdata[i])->offset)
            return place_by_offset(alignment, i, error);
    for (guint i = 0; i < alignment->n_sources; i++) {
        if (alignment->sources[i].map)
            continue;
        if (place_by_wall_clock(alignment, &alignment->sources[i]))
            return TRUE;
        name = name ? name : alignment->sources[i].facts.name;
    }
    return tks_fail(error, TKS_ERROR_USAGE,
                    _("Nothing ties the source “%s” to “%s”. Add a [sync] between them, or give it "
                      "an offset: “offset = 0” if their clocks agree."),
                    name, alignment->sources[0].facts.name);
}

static gboolean place_sources(TksAlignment *alignment, const TksJob *job, GError **error)
{
    if (!place_by_offset(alignment, 0, error))
        return FALSE;
    for (guint i = 1; i < alignment->n_sources; i++) {
        gboolean has_placed = FALSE;

        if (!tks_job_check(job, error) || !place_by_sync(alignment, &has_placed, error) ||
            (!has_placed && !place_without_sync(alignment, error)))
            return FALSE;
    }
    for (guint i = 0; i < alignment->n_sources; i++) {
        TksAlignedSource *source = &alignment->sources[i];
        TksTime first = tks_aligned_time(source, source->recording->catalog->first);

        source->facts.offset = tks_time_saturate((TksWide)first - first_of(source));
        if (first == G_MININT64 ||
            tks_aligned_time(source, source->recording->catalog->end) == G_MAXINT64)
            return tks_fail(error, TKS_ERROR_LIMIT, _("The offset of “%s” takes it off the axis."),
                            source->facts.name);
    }
    return TRUE;
}

TksAlignment *tks_alignment_new_unplaced(const TksSetup *setup, GPtrArray *recordings,
                                         GError **error)
{
    g_autoptr(TksAlignment) alignment = g_new0(TksAlignment, 1);

    alignment->setup = tks_setup_copy(setup);
    alignment->sources = g_new0(TksAlignedSource, recordings->len);
    alignment->syncs = g_new0(TksAlignedSync, setup->syncs->len + 1);
    alignment->notes = g_array_new(FALSE, FALSE, sizeof(TksNote));
    alignment->strings = g_string_chunk_new(1024);
    for (guint i = 0; i < recordings->len; i++) {
        TksAlignedSource *source = &alignment->sources[alignment->n_sources++];

        source->recording = tks_recording_ref(recordings->pdata[i]);
        source->facts.name = ((TksSourceRule *)alignment->setup->sources->pdata[i])->name;
        source->facts.format = source->recording->catalog->format;
        if (!find_rate(source, error))
            return NULL;
    }
    return g_steal_pointer(&alignment);
}

TksAlignment *tks_alignment_new(const TksSetup *setup, GPtrArray *recordings, const TksJob *job,
                                GError **error)
{
    g_autoptr(TksAlignment) alignment = tks_alignment_new_unplaced(setup, recordings, error);

    if (!alignment)
        return NULL;
    for (guint i = 0; i < setup->syncs->len; i++) {
        TksAlignedSync *sync = &alignment->syncs[alignment->n_syncs++];
        TksJob part =
            tks_job_part(job, (double)i / setup->syncs->len, (double)(i + 1) / setup->syncs->len);

        sync->rule = alignment->setup->syncs->pdata[i];
        sync->matches = g_array_new(FALSE, FALSE, sizeof(TksSyncMatch));
        if (!tks_sync_find_matches(alignment, sync, &part, error)) {
            g_prefix_error(error, "[sync %s]: ", sync->rule->name);
            return NULL;
        }
    }
    return place_sources(alignment, job, error) ? g_steal_pointer(&alignment) : NULL;
}

void tks_alignment_free(TksAlignment *alignment)
{
    for (guint i = 0; i < alignment->n_sources; i++) {
        tks_recording_unref(alignment->sources[i].recording);
        g_clear_pointer(&alignment->sources[i].map, g_array_unref);
    }
    for (guint i = 0; i < alignment->n_syncs; i++) {
        g_free(alignment->syncs[i].to_events);
        g_array_unref(alignment->syncs[i].matches);
    }
    g_free(alignment->sources);
    g_free(alignment->syncs);
    g_array_unref(alignment->notes);
    g_string_chunk_free(alignment->strings);
    tks_setup_free(alignment->setup);
    g_free(alignment);
}
