/* An iteration starts at its first wall-clock timestamp, or else where the one before it ended.
 * Within it, each instrument's timers follow one another in the order in which the kernels ran. */
#include "import/formats/benchmark/acl-layout.h"

#include "import/text/lex.h"

#include <math.h>

enum {
    MAX_SCALES = 4,
    MIN_TELLING_SAMPLES = 3,
};

typedef struct {
    const TksAclMeasurement *values;
    const TksAclMeasurement *ends; /* NULL unless the values are starts */
    gboolean is_time;
    gboolean is_on_wall_clock;
    gboolean is_zero_missing;
    int shift; /* to nanoseconds, or to plain counts */
    char *instrument;
    gint64 kernel;
    guint32 event;
} Series;

static inline const TksNumber *value_at(const TksAclMeasurement *measurement, guint index)
{
    return &g_array_index(measurement->values, TksNumber, index);
}

static inline gboolean is_skipped(const TksAclMeasurement *measurement, guint index)
{
    return index < measurement->values->len &&
           value_at(measurement, index)->exponent == TKS_ACL_NO_VALUE.exponent;
}

/* Whether every `stride`th value has a scale of its own. */
static gboolean is_interleaved(const TksAclMeasurement *measurement, guint stride)
{
    double sums[MAX_SCALES] = {0};

    for (guint i = 0; i < measurement->values->len; i++)
        if (!is_skipped(measurement, i))
            sums[i % stride] += fabs(tks_number_to_double(value_at(measurement, i)));
    for (guint i = 1; i < stride; i++)
        if (MAX(sums[0], sums[i]) <= 100 * MIN(sums[0], sums[i]))
            return FALSE;
    return TRUE;
}

static void keep_first_scale(TksImport *import, TksAclMeasurement *measurement, guint64 n_samples)
{
    for (guint stride = MAX_SCALES; stride > 1; stride--) {
        guint n = measurement->values->len / stride;

        if (measurement->values->len % stride != 0 ||
            (n_samples ? n != n_samples : n < MIN_TELLING_SAMPLES) ||
            !is_interleaved(measurement, stride))
            continue;
        for (guint i = 0; i < n; i++)
            g_array_index(measurement->values, TksNumber, i) = *value_at(measurement, i * stride);
        g_array_set_size(measurement->values, n);
        tks_notes_count(import->notes, "mixed-scales", measurement->place,
                        _("A measurement interleaves several scales of one instrument. Only the "
                          "first was kept."));
        return;
    }
}

static guint32 add_counter_event(TksCatalog *catalog, const TksAclMeasurement *measurement,
                                 Series *series)
{
    TksText unit = tks_text(measurement->unit);
    TksText name = tks_text(measurement->key);
    TksText topic = strchr(measurement->key, '/') ? tks_lex_field(&name, '/') : tks_text("");
    guint32 event = tks_catalog_add_event(catalog, topic, name);

    series->shift = tks_lex_literal(&unit, "K ") ? 3 : tks_lex_literal(&unit, "M ") ? 6 : 0;
    series->is_zero_missing = tks_lex_is(topic, "PMU Counter");
    if (unit.length > 0)
        tks_catalog_set_text(&tks_catalog_event(catalog, event)->unit, unit);
    return event;
}

static char *replace(const char *key, const char *old, const char *new)
{
    GString *text = g_string_new(key);

    g_string_replace(text, old, new, 1);
    return g_string_free(text, FALSE);
}

/* FALSE if it gives no records of its own. */
static gboolean describe(TksImport *import, const TksAclMeasurement *measurement,
                         GHashTable *by_key, Series *series)
{
    const char *key = measurement->key;
    g_autofree char *start_key = replace(key, "/[end]", "/[start]");
    g_autofree char *end_key = replace(key, "/[start]", "/[end]");
    g_autofree char *name = replace(key, "/[start]", "/");
    const char *number = strrchr(key, '#');

    *series = (Series){.values = measurement};
    if (!g_str_equal(start_key, key) && g_hash_table_contains(by_key, start_key))
        return FALSE;
    if (!g_str_equal(end_key, key))
        series->ends = g_hash_table_lookup(by_key, end_key);
    series->is_time = tks_time_unit_parse(measurement->unit, &series->shift);
    if (series->is_time && !series->ends && (strstr(key, "/[") || strstr(key, "/Now "))) {
        tks_notes_count(import->notes, "lone-timestamp", measurement->place,
                        _("A timestamp that is not a start with its end was skipped."));
        return FALSE;
    }
    series->shift += 9;
    series->event = series->is_time
                        ? tks_catalog_add_event(import->catalog, tks_text(""), tks_text(name))
                        : add_counter_event(import->catalog, measurement, series);
    series->is_on_wall_clock = series->is_time && series->ends && !g_str_has_prefix(key, "OpenCL");
    series->instrument = g_strndup(key, strcspn(key, "/"));
    if (number)
        tks_parse_int(number + 1, strlen(number + 1), &series->kernel);
    return TRUE;
}

static int compare_series(gconstpointer a, gconstpointer b)
{
    const Series *x = a, *y = b;
    int order = strcmp(x->instrument, y->instrument);

    return order ? order : (x->kernel > y->kernel) - (x->kernel < y->kernel);
}

static void clear_series(gpointer series)
{
    g_free(((Series *)series)->instrument);
}

static gboolean get_time(const TksAclMeasurement *measurement, guint iteration, int shift,
                         gint64 *time)
{
    return iteration < measurement->values->len && !is_skipped(measurement, iteration) &&
           tks_number_to_int(value_at(measurement, iteration), shift, time);
}

/* Negative if it is out of range, which is skipped with a note. */
static gint64 get_duration(const Series *series, guint iteration)
{
    gint64 value, end, duration;

    if (!get_time(series->values, iteration, series->shift, &value))
        return -1;
    if (!series->ends)
        return value;
    return get_time(series->ends, iteration, series->shift, &end) &&
                   !__builtin_sub_overflow(end, value, &duration)
               ? duration
               : -1;
}

static void set_counter(TksImport *import, const Series *series, guint iteration, TksRecord *record)
{
    TksNumber number = *value_at(series->values, iteration);
    TksValue value;

    number.exponent += series->shift;
    value = tks_value_from_number(number);
    if (number.digits == 0 && series->is_zero_missing) {
        value.type = TKS_VALUE_MISSING;
        tks_notes_count(import->notes, "failed-read", series->values->place,
                        _("A PMU count of 0 is a failed read or below its scale, so it is "
                          "missing."));
    }
    tks_record_set_counter(record, &value);
}

static gboolean find_start(GArray *all, guint iteration, TksTime *start)
{
    gboolean is_found = FALSE;

    for (guint i = 0; i < all->len; i++) {
        const Series *series = &g_array_index(all, Series, i);
        TksTime time;

        if (series->is_on_wall_clock &&
            (get_time(series->values, iteration, series->shift, &time) ||
             get_time(series->ends, iteration, series->shift, &time)) &&
            (!is_found || time < *start)) {
            *start = time;
            is_found = TRUE;
        }
    }
    return is_found;
}

/* Moves `end` on from the iteration's start. */
static gboolean add_iteration(TksImport *import, GArray *all, TksRecord shape, guint iteration,
                              TksTime *end, GError **error)
{
    const TksTime start = *end;
    TksTime next = start;

    for (guint i = 0; i < all->len; i++) {
        const Series *series = &g_array_index(all, Series, i);
        TksRecord record = shape;

        if (i > 0 && !g_str_equal(series[-1].instrument, series->instrument))
            next = start;
        if (iteration >= series->values->values->len || is_skipped(series->values, iteration) ||
            (series->ends && is_skipped(series->ends, iteration)))
            continue;
        record.event = series->event;
        record.time = series->is_time ? next : start;
        if (series->is_on_wall_clock && !import->catalog->is_end_to_end)
            get_time(series->values, iteration, series->shift, &record.time);
        if (series->is_time) {
            record.kind = TKS_KIND_SPAN;
            record.extent = get_duration(series, iteration);
            next = (TksTime)MIN((TksWide)record.time + MAX(record.extent, 0), G_MAXINT64);
        } else {
            set_counter(import, series, iteration, &record);
        }
        *end = MAX(*end, next);
        if (!tks_import_add_ordered(import, &record, tks_import_take_order(import),
                                    series->values->place, error))
            return FALSE;
    }
    *end += *end == start && start < G_MAXINT64; /* without a timer, a tick for each iteration */
    return TRUE;
}

gboolean tks_acl_add_test(TksImport *import, const char *name, GArray *measurements,
                          guint64 n_samples, GError **error)
{
    g_autoptr(GHashTable) by_key = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(Series));
    g_autoptr(GString) fields = g_string_new(NULL);
    guint n_iterations = 0;
    TksTime time = 0;

    g_array_set_clear_func(all, clear_series);
    for (guint i = 0; i < measurements->len; i++) {
        TksAclMeasurement *measurement = &g_array_index(measurements, TksAclMeasurement, i);

        keep_first_scale(import, measurement, n_samples);
        g_hash_table_insert(by_key, measurement->key, measurement);
    }
    for (guint i = 0; i < measurements->len; i++) {
        Series series;

        if (!describe(import, &g_array_index(measurements, TksAclMeasurement, i), by_key, &series))
            continue;
        g_array_append_val(all, series);
        n_iterations = MAX(n_iterations, series.values->values->len);
        if (series.is_time)
            import->catalog->clock = TKS_CLOCK_NANOSECONDS;
    }
    g_array_sort(all, compare_series);
    for (guint i = 0; i < n_iterations; i++) {
        TksRecord shape =
            tks_checkpoint(0, 0, tks_catalog_add_lane(import->catalog, tks_text(name)));
        TksValue number = tks_value_int(i + 1);

        if (!import->catalog->is_end_to_end && !find_start(all, i, &time)) {
            import->reparse_flags |= TKS_ACL_REPARSE_END_TO_END;
            return tks_import_read_again(error);
        }
        tks_fields_append(g_string_truncate(fields, 0),
                          tks_catalog_add_field(import->catalog, tks_text("iteration")), &number);
        tks_record_set_fields(&shape, fields);
        if (!add_iteration(import, all, shape, i, &time, error))
            return FALSE;
    }
    return TRUE;
}
