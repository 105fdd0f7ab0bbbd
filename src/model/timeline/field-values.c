#include "model/timeline/field-values.h"

#include "base/error.h"
#include "model/recording/field.h"
#include "store/read/cursor.h"

enum {
    BLOCK_SIZE = 256,
    MAX_VALUES = 50000000,
};

struct TksFieldValues {
    GArray *times;   /* TksTime */
    GArray *numbers; /* gint64, from tks_cell_from_real() */
    GArray *blocks;  /* TksCell, for each BLOCK_SIZE values */
};

void tks_field_values_free(TksFieldValues *values)
{
    g_array_unref(values->times);
    g_array_unref(values->numbers);
    g_array_unref(values->blocks);
    g_free(values);
}

static TksCell cell_of(const TksFieldValues *values, gsize index)
{
    gint64 number = g_array_index(values->numbers, gint64, index);

    return (TksCell){1,      0, number, number, g_array_index(values->times, TksTime, index),
                     number, 0, 0};
}

static void append(TksFieldValues *values, TksTime time, double real)
{
    gint64 number = tks_cell_from_real(real);
    guint index = values->times->len;
    TksCell cell;

    g_array_append_val(values->times, time);
    g_array_append_val(values->numbers, number);
    cell = cell_of(values, index);
    if (index % BLOCK_SIZE == 0)
        g_array_append_val(values->blocks, cell);
    else
        tks_cell_merge(&g_array_index(values->blocks, TksCell, index / BLOCK_SIZE), &cell);
}

static gboolean read_all(TksFieldValues *values, TksRecording *recording, guint32 event,
                         TksField field, const TksJob *job, GError **error)
{
    g_autofree guint8 *events = g_malloc0(recording->catalog->events->len);
    TksScan scan = {TKS_RANGE_ALL, events, .with_derived = TRUE,
                    .with_fields = tks_field_is_stored(field), .stage = _("Reading a field")};
    g_autoptr(TksFieldReader) reader = tks_field_reader_new(recording);
    g_autoptr(TksCursor) cursor = NULL;
    const TksRecord *record;

    events[event] = 1;
    cursor = tks_cursor_new(recording->profile, &scan, job);
    while ((record = tks_cursor_next(cursor))) {
        TksValue value = tks_field_reader_get(reader, record, field);

        if (!tks_value_is_number(&value))
            continue;
        if (values->times->len == MAX_VALUES)
            return tks_fail(error, TKS_ERROR_LIMIT,
                            _("A field’s track holds up to %d million values, and this has more."),
                            MAX_VALUES / 1000000);
        append(values, record->time, (double)tks_value_number(&value));
    }
    return tks_cursor_check(cursor, error);
}

TksFieldValues *tks_field_values_read(TksRecording *recording, guint32 event, const char *field,
                                      const TksJob *job, GError **error)
{
    g_autoptr(TksFieldValues) values = g_new(TksFieldValues, 1);
    TksField found;

    values->times = g_array_new(FALSE, FALSE, sizeof(TksTime));
    values->numbers = g_array_new(FALSE, FALSE, sizeof(gint64));
    values->blocks = g_array_new(FALSE, FALSE, sizeof(TksCell));
    if (!tks_field_find(recording, field, &found, error) ||
        !read_all(values, recording, event, found, job, error))
        return NULL;
    if (values->times->len == 0) {
        g_autofree char *name = tks_text_excerpt(tks_text(recording->event_names[event].full));
        g_autofree char *field_name = tks_text_excerpt(tks_text(field));

        g_set_error(error, TKS_ERROR, TKS_ERROR_NO_MATCH,
                    _("No record of “%s” has a number in the field “%s”."), name, field_name);
        return NULL;
    }
    return g_steal_pointer(&values);
}

/* Adds the values from `*next` on that come before `edge`. */
static void add_until(const TksFieldValues *values, gsize *next, TksWide edge, TksCell *cell)
{
    gsize end =
        tks_times_lower_bound((const TksTime *)values->times->data, values->times->len, edge);

    while (*next < end) {
        gboolean whole_block = *next % BLOCK_SIZE == 0 && *next + BLOCK_SIZE <= end;
        TksCell part = whole_block ? g_array_index(values->blocks, TksCell, *next / BLOCK_SIZE)
                                   : cell_of(values, *next);

        tks_cell_merge(cell, &part);
        *next += part.count;
    }
}

TksSeries *tks_field_values_summarise(const TksFieldValues *values, const TksGrid *grid)
{
    TksSeries *series = tks_series_new(grid);
    gsize next = 0;

    add_until(values, &next, grid->from, &series->before);
    for (guint bin = 0; bin < grid->n_bins; bin++)
        add_until(values, &next, tks_grid_edge(grid, bin + 1), &series->cells[bin]);
    series->after = values->times->len - next;
    return series;
}
