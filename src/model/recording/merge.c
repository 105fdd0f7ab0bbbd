#include "model/recording/merge.h"

#include "base/error.h"
#include "import/cache.h"
#include "import/io/notes.h"
#include "model/recording/alignment.h"
#include "model/setup/setup-file.h"
#include "store/read/cursor.h"
#include "store/write/writer.h"

enum {
    RECORDS_PER_REPORT = 1 << 14
};

/* One source on its way into the profile. */
typedef struct {
    const TksAlignedSource *aligned;
    const TksCatalog *own;
    TksMergedSource facts;
    guint32 *field_names; /* its numbers for them; NULL where they are the same */
    guint32 own_link;     /* its own number for the field `link` */
    guint32 link_ends[2]; /* the events link:from and link:to */
    guint8 *arrivals;     /* by its own events: those at which a sync ends */
    TksCursor *cursor;
    const TksRecord *next;
    TksTime time; /* of that, on the axis */
} Part;

typedef struct {
    const TksAlignment *alignment;
    TksCatalog *catalog;
    TksWriter *writer;
    Part *parts;
    guint32 link;
    GString *fields;
    GString *buffer;
    guint64 count;
} Merging;

static TksLayout *copy_layout(const TksLayout *layout, const Part *part)
{
    TksLayout *copy = layout ? tks_layout_new(layout->big_endian) : NULL;

    for (guint i = 0; layout && i < layout->slots->len; i++) {
        TksSlot slot = g_array_index(layout->slots, TksSlot, i);

        slot.name = part->field_names ? part->field_names[slot.name] : slot.name;
        slot.labels = g_strdupv(slot.labels);
        g_array_append_val(copy->slots, slot);
    }
    return copy;
}

static void add_field_names(TksCatalog *catalog, Part *part)
{
    guint count = tks_interner_count(part->own->field_names);
    g_autofree guint32 *names = g_new(guint32, count + 1);
    gboolean differs = FALSE;

    for (guint32 i = 0; i < count; i++) {
        names[i] = tks_catalog_add_field(catalog, tks_interner_get(part->own->field_names, i));
        differs |= names[i] != i;
    }
    part->field_names = differs ? g_steal_pointer(&names) : NULL;
    part->own_link = tks_interner_find(part->own->field_names, tks_text("link"));
}

static guint32 add_link_end(TksCatalog *catalog, const Part *part, const char *name)
{
    TksEvent event = {0};

    for (guint32 i = part->facts.first_event; i < catalog->events->len; i++) {
        const TksEvent *own = tks_catalog_event(catalog, i);

        if (g_str_equal(own->topic, "link") && g_str_equal(own->name, name) && !own->layout)
            return i;
    }
    event.topic = g_strdup("link");
    event.name = g_strdup(name);
    return g_array_append_val(catalog->events, event)->len - 1;
}

static char *label_of(const char *shown, const char *stored)
{
    return g_str_equal(shown, stored) ? NULL : g_strdup(shown);
}

static void add_events(TksCatalog *catalog, Part *part)
{
    for (guint32 i = 0; i < part->own->events->len; i++) {
        const TksEvent *own = tks_catalog_event(part->own, i);
        const TksEventName *names = &part->aligned->recording->event_names[i];
        TksEvent event = {g_strdup(own->topic),
                          g_strdup(own->name),
                          label_of(names->topic, own->topic),
                          label_of(names->name, own->name),
                          g_strdup(own->unit),
                          .layout = copy_layout(own->layout, part)};

        g_array_append_val(catalog->events, event);
    }
    part->link_ends[0] = add_link_end(catalog, part, "from");
    part->link_ends[1] = add_link_end(catalog, part, "to");
}

static void add_lanes(TksCatalog *catalog, const Part *part, guint source)
{
    for (guint32 i = 0; i < part->own->lanes->len; i++) {
        const TksLane *own = tks_catalog_lane(part->own, i);
        TksLength overhead = MIN(part->aligned->recording->overheads[i], G_MAXINT64);
        TksLane lane = {
            g_strconcat(part->facts.name, "/", own->name, NULL),
            own->process ? g_strconcat(part->facts.name, "/", own->process, NULL) : NULL,
            tks_merged_id(source, own->thread_id),
            tks_merged_id(source, own->process_id),
            own->is_idle,
            .overhead = (guint64)tks_aligned_nanoseconds(part->aligned, (TksTime)overhead),
        };

        g_array_append_val(catalog->lanes, lane);
    }
}

static guint16 merged_cpu(const Part *part, guint16 cpu)
{
    return cpu == TKS_NO_CPU ? cpu : cpu + part->facts.first_cpu;
}

typedef struct {
    TksGap gap;
    guint8 source;
} SourceGap;

static int compare_gaps(gconstpointer a, gconstpointer b)
{
    TksTime x = ((const SourceGap *)a)->gap.from;
    TksTime y = ((const SourceGap *)b)->gap.from;

    return (x > y) - (x < y);
}

/* In the order that the writer would give them, so that each keeps its source. */
static void add_gaps(const Merging *merging)
{
    g_autoptr(GArray) gaps = g_array_new(FALSE, FALSE, sizeof(SourceGap));

    for (guint source = 0; source < merging->alignment->n_sources; source++) {
        const Part *part = &merging->parts[source];

        for (guint i = 0; i < part->own->gaps->len; i++) {
            const TksGap *own = &g_array_index(part->own->gaps, TksGap, i);
            SourceGap merged = {
                {MAX(tks_aligned_time(part->aligned, own->from), G_MININT64 + 1),
                 tks_aligned_time(part->aligned, own->to), merged_cpu(part, own->cpu),
                 own->lane == TKS_NONE ? TKS_NONE : own->lane + part->facts.first_lane, own->lost},
                (guint8)source};

            g_array_append_val(gaps, merged);
        }
    }
    g_array_sort(gaps, compare_gaps);
    for (guint i = 0; i < gaps->len; i++) {
        const SourceGap *merged = &g_array_index(gaps, SourceGap, i);

        g_array_append_vals(merging->catalog->gaps, &merged->gap, 1);
        g_byte_array_append(merging->catalog->gap_sources, &merged->source, 1);
    }
}

static void add_note(TksCatalog *catalog, const char *kind, guint64 count, char *message)
{
    TksNote note = {g_strdup(kind), message, count};

    g_array_append_val(catalog->notes, note);
}

/* The setup's own names and clock are offered to every source, so they need not fit each. */
static void add_notes(TksCatalog *catalog, const Part *part, const TksSourceRule *rule)
{
    const GArray *notes = part->aligned->recording->notes;

    for (guint i = 0; i < notes->len; i++) {
        const TksNote *note = &g_array_index(notes, TksNote, i);
        gboolean is_harmless = tks_note_is_loss(catalog->format, note->kind) &&
                               !tks_note_is_loss(part->own->format, note->kind);

        if (!g_str_equal(note->kind, "name-unused") &&
            (rule->import.clock || !g_str_equal(note->kind, "clock-unused")))
            add_note(catalog, is_harmless ? "harmless-damage" : note->kind, note->count,
                     g_strconcat(part->facts.name, ": ", note->message, NULL));
    }
}

/* A source that names no CPU still has one. */
static gboolean count_cpus(const Part *part, guint *count, GError **error)
{
    *count = 1;
    for (guint i = 0; i < part->own->gaps->len; i++)
        *count = MAX(*count, (guint16)(g_array_index(part->own->gaps, TksGap, i).cpu + 1));
    for (TksLog log = 0; part->own->has_cpus && log < TKS_N_LOGS; log++) {
        for (guint chunk = 0; chunk < part->own->chunks[log]->len; chunk++) {
            g_autoptr(GArray) signatures =
                tks_profile_read_signatures(part->aligned->recording->profile, log, chunk, error);

            if (!signatures)
                return FALSE;
            for (guint i = 0; i < signatures->len; i++)
                *count = MAX(*count, (guint16)(g_array_index(signatures, TksSignature, i).cpu + 1));
        }
    }
    return TRUE;
}

static void add_source(Merging *merging, guint source, guint16 first_cpu)
{
    const TksAlignment *alignment = merging->alignment;
    TksCatalog *catalog = merging->catalog;
    Part *part = &merging->parts[source];
    TksMergedSource *facts = &part->facts;

    *facts = part->aligned->facts;
    facts->name = g_strdup(facts->name);
    facts->file = g_strdup(part->own->source);
    facts->format = g_strdup(part->own->format);
    facts->is_kernel_trace = part->own->is_kernel_trace;
    facts->task_state_mask = part->own->task_state_mask;
    facts->first_event = catalog->events->len;
    facts->first_lane = catalog->lanes->len;
    facts->first_cpu = first_cpu;
    g_array_append_vals(catalog->sources, facts, 1);
    catalog->is_kernel_trace &= facts->is_kernel_trace;
    catalog->task_state_mask = MAX(catalog->task_state_mask, facts->task_state_mask);
    add_field_names(catalog, part);
    add_events(catalog, part);
    add_lanes(catalog, part, source);
    add_notes(catalog, part, alignment->setup->sources->pdata[source]);
    part->arrivals = g_new0(guint8, part->own->events->len + 1);
    for (guint i = 0; i < alignment->n_syncs; i++)
        for (guint j = 0; alignment->syncs[i].to == source && j < part->own->events->len; j++)
            part->arrivals[j] |= alignment->syncs[i].to_events[j];
}

static gboolean fill_catalog(Merging *merging, GError **error)
{
    const TksAlignment *alignment = merging->alignment;
    TksCatalog *catalog = merging->catalog;
    guint n_cpus = 0;

    catalog->format = g_strdup(TKS_FORMAT_MERGED);
    catalog->clock = TKS_CLOCK_NANOSECONDS;
    catalog->is_kernel_trace = TRUE;
    for (guint i = 0; i < alignment->n_sources; i++) {
        Part *part = &merging->parts[i];
        guint count;

        part->aligned = &alignment->sources[i];
        part->own = part->aligned->recording->catalog;
        if (!count_cpus(part, &count, error))
            return FALSE;
        if (n_cpus + count > TKS_NO_CPU)
            return tks_fail(error, TKS_ERROR_LIMIT,
                            _("The sources have too many CPUs between them."));
        add_source(merging, i, (guint16)n_cpus);
        n_cpus += count;
    }
    for (guint i = 0; i < alignment->notes->len; i++) {
        const TksNote *note = &g_array_index(alignment->notes, TksNote, i);

        add_note(catalog, note->kind, note->count, g_strdup(note->message));
    }
    add_gaps(merging);
    merging->link = tks_catalog_add_field(catalog, tks_text("link"));
    return TRUE;
}

/* Each source has its own series of link numbers, and the messages between them have the last. */
static void set_link(Merging *merging, TksRecord *record, guint series, guint64 number)
{
    TksValue link = tks_value_uint(number * (merging->alignment->n_sources + 1) + series);

    tks_fields_append(g_string_truncate(merging->fields, 0), merging->link, &link);
    record->fields = (const guint8 *)merging->fields->str;
    record->fields_size = (guint32)merging->fields->len;
}

static void convert_fields(Merging *merging, const Part *part, TksLog log, TksRecord *record)
{
    TksFields own = tks_catalog_fields(part->own, part->next);
    TksValue link = {.type = TKS_VALUE_MISSING};

    if (log == TKS_LOG_DERIVED &&
        (record->event == part->link_ends[0] || record->event == part->link_ends[1]))
        link = tks_fields_get(&own, part->own_link, merging->buffer);
    if (link.type == TKS_VALUE_INT) {
        set_link(merging, record, (guint)(part - merging->parts), link.large);
    } else if (part->field_names && !own.layout && own.size > 0) {
        tks_bytes_append(g_string_truncate(merging->fields, 0),
                         (TksText){(const char *)own.bytes, own.size});
        tks_fields_rename(merging->fields, part->field_names,
                          tks_interner_count(part->own->field_names));
        record->fields = (const guint8 *)merging->fields->str;
    }
}

static void advance(Part *part)
{
    if ((part->next = tks_cursor_next(part->cursor)))
        part->time = tks_aligned_time(part->aligned, part->next->time);
}

static gboolean copy_record(Merging *merging, Part *part, GError **error)
{
    TksLog log = tks_cursor_log(part->cursor);
    TksRecord record = *part->next;

    if (record.kind == TKS_KIND_SPAN)
        record.extent = tks_time_saturate(
            (TksWide)tks_aligned_time(part->aligned,
                                      tks_time_saturate((TksWide)record.time + record.extent)) -
            part->time);
    record.time = part->time;
    record.event += part->facts.first_event;
    record.lane += part->facts.first_lane;
    record.cpu = merged_cpu(part, record.cpu);
    convert_fields(merging, part, log, &record);
    return tks_writer_add(merging->writer, log, &record, merging->count++, error);
}

/* A message that takes no time still leaves before it arrives. */
static Part *find_earliest(const Merging *merging)
{
    Part *earliest = NULL;

    for (Part *part = merging->parts; part < merging->parts + merging->alignment->n_sources; part++)
        if (part->next &&
            (!earliest || part->time < earliest->time ||
             (part->time == earliest->time && earliest->arrivals[earliest->next->event] &&
              !part->arrivals[part->next->event])))
            earliest = part;
    return earliest;
}

static gboolean copy_records(Merging *merging, const TksJob *job, GError **error)
{
    TksScan scan = {TKS_RANGE_ALL, .with_derived = TRUE, .with_fields = TRUE};
    double total = 1;

    for (guint i = 0; i < merging->alignment->n_sources; i++) {
        Part *part = &merging->parts[i];

        part->cursor = tks_cursor_new(part->aligned->recording->profile, &scan, job);
        total += (double)(part->own->counts[TKS_LOG_SOURCE] + part->own->counts[TKS_LOG_DERIVED]);
        advance(part);
    }
    for (Part *part; (part = find_earliest(merging)); advance(part))
        if ((merging->count % RECORDS_PER_REPORT == 0 &&
             !tks_job_step(job, _("Merging"), (double)merging->count / total, error)) ||
            !copy_record(merging, part, error))
            return FALSE;
    for (guint i = 0; i < merging->alignment->n_sources; i++)
        if (!tks_cursor_check(merging->parts[i].cursor, error))
            return FALSE;
    return TRUE;
}

static gboolean add_messages(Merging *merging, const TksAlignedSync *sync, guint64 *number,
                             GError **error)
{
    const Part *parts[] = {&merging->parts[sync->from], &merging->parts[sync->to]};

    for (guint i = 0; !sync->rule->same_instant && i < sync->matches->len; i++, ++*number) {
        const TksSyncMatch *match = &g_array_index(sync->matches, TksSyncMatch, i);
        TksTime times[] = {match->from, match->to};
        guint32 lanes[] = {match->from_lane, match->to_lane};
        TksRecord end = {G_MININT64, .cpu = TKS_NO_CPU};

        set_link(merging, &end, merging->alignment->n_sources, *number);
        for (guint side = 0; side < 2; side++) {
            TksTime time = tks_clock_map_apply(parts[side]->aligned->map, times[side]);

            end.time = MAX(end.time, time);
            end.event = parts[side]->link_ends[side];
            end.lane = parts[side]->facts.first_lane + lanes[side];
            if (!tks_writer_add(merging->writer, TKS_LOG_DERIVED, &end, merging->count++, error))
                return FALSE;
        }
    }
    return TRUE;
}

static gboolean write_records(Merging *merging, const char *setup, const TksJob *job,
                              GError **error)
{
    const TksAlignment *alignment = merging->alignment;
    g_autoptr(GBytes) attachment = NULL;
    guint64 n_messages = 0;

    for (guint i = alignment->n_sources; i-- > 0;) {
        g_clear_pointer(&attachment, g_bytes_unref);
        attachment =
            tks_profile_read_attachment(alignment->sources[i].recording->profile, 0, error);
        if (!attachment || (i > 0 && !tks_writer_attach(merging->writer, i, attachment, error)))
            return FALSE;
    }
    if (!copy_records(merging, job, error))
        return FALSE;
    for (guint i = 0; i < alignment->n_syncs; i++)
        if (!add_messages(merging, &alignment->syncs[i], &n_messages, error))
            return FALSE;
    return tks_writer_finish(merging->writer, setup, attachment, error);
}

static void clear_merging(Merging *merging)
{
    for (guint i = 0; i < merging->alignment->n_sources; i++) {
        g_clear_pointer(&merging->parts[i].cursor, tks_cursor_free);
        g_free(merging->parts[i].field_names);
        g_free(merging->parts[i].arrivals);
    }
    g_clear_pointer(&merging->writer, tks_writer_free);
    tks_catalog_free(merging->catalog);
    g_string_free(merging->fields, TRUE);
    g_string_free(merging->buffer, TRUE);
    g_free(merging->parts);
}

static gboolean write_profile(const TksSetup *setup, const char *name, const char *destination,
                              const char *stored, const TksJob *job, GError **error)
{
    TksJob opening = tks_job_part(job, 0, 0.5);
    TksJob aligning = tks_job_part(job, 0.5, 0.6);
    TksJob writing = tks_job_part(job, 0.6, 1);
    g_autoptr(GPtrArray) recordings = tks_sources_open(setup, &opening, error);
    g_autoptr(TksAlignment) alignment =
        recordings ? tks_alignment_new(setup, recordings, &aligning, error) : NULL;
    Merging merging;
    gboolean is_written;

    if (!alignment)
        return FALSE;
    merging = (Merging){alignment, tks_catalog_new(), .parts = g_new0(Part, alignment->n_sources),
                        .fields = g_string_new(NULL), .buffer = g_string_new(NULL)};
    merging.catalog->source = g_strdup(name);
    is_written =
        fill_catalog(&merging, error) &&
        (merging.writer = tks_writer_new(destination, merging.catalog, FALSE, &writing, error)) &&
        write_records(&merging, stored, &writing, error);
    clear_merging(&merging);
    return is_written;
}

/* All of the setup that shapes the profile. */
static char *describe_recipe(const TksSetup *setup, const char *name)
{
    g_autoptr(TksSetup) shaping = tks_setup_copy(setup);
    g_autofree char *text = NULL;

    g_ptr_array_set_size(shaping->pairs, 0);
    g_array_set_size(shaping->sections[TKS_SECTION_MARKERS], 0);
    g_array_set_size(shaping->sections[TKS_SECTION_VIEW], 0);
    text = tks_setup_to_text(shaping);
    return g_strconcat(name, "\n", text, NULL);
}

static TksProfile *merge_in_cache(const TksSetup *setup, const char *name, const TksJob *job,
                                  GError **error)
{
    guint n = setup->sources->len;
    g_autoptr(GPtrArray) setups = g_ptr_array_new_with_free_func((GDestroyNotify)tks_setup_free);
    g_autofree TksCacheInput *inputs = g_new(TksCacheInput, n);
    g_autofree char *recipe = describe_recipe(setup, name);
    g_autoptr(TksCacheEntry) entry = NULL;
    TksProfile *profile;
    const char *draft;

    for (guint i = 0; i < n; i++) {
        const char *file = ((TksSourceRule *)setup->sources->pdata[i])->file;
        TksSetup *own = tks_source_setup(setup, i);

        g_ptr_array_add(setups, own);
        inputs[i] = (TksCacheInput){file ? file : "-", &own->import};
    }
    entry = tks_cache_entry_new(inputs, n, recipe);
    if ((profile = tks_cache_entry_open(entry)))
        return profile;
    if (!(draft = tks_cache_entry_start(entry, error)) ||
        !write_profile(setup, name, draft, NULL, job, error))
        return NULL;
    return tks_cache_entry_finish(entry, error);
}

TksProfile *tks_merge(const TksSetup *setup, const char *path, const char *destination,
                      const TksJob *job, GError **error)
{
    g_autofree char *name = g_filename_display_basename(path);
    g_autofree char *shown = g_filename_display_name(path);
    g_autofree char *stored = tks_setup_to_stored_text(setup);
    TksProfile *profile = NULL;

    if (!destination)
        profile = merge_in_cache(setup, name, job, error);
    else if (write_profile(setup, name, destination, stored, job, error))
        profile = tks_profile_open(destination, error);
    if (!profile)
        g_prefix_error(error, "%s: ", shown);
    return profile;
}
