#include "app/dialogs/compare-dialog.h"

#include <glib/gi18n.h>
#include <math.h>

#include "app/core/helpers.h"
#include "app/dialogs/form.h"
#include "app/widgets/activity.h"
#include "app/widgets/table.h"
#include "model/compare/compare.h"
#include "model/recording/recording-file.h"
#include "plot/chart/chart.h"

#define CHART_WIDTH 520

enum {
    MISSES_COLUMN = 7,
    BUDGET_COLUMN = 8,
};

typedef struct {
    char *base_path;
    char *path;
    TksRecording *recording;
    TksSetup *setup;
    TksComparisons *comparisons;
    GPtrArray *charts; /* by pair */
    char *base_notes;
} Comparing;

struct _TksCompareDialog {
    AdwWindow parent;
    GtkWidget *copy_button;
    TksTable *comparison_table;
    GtkLabel *verdict;
    GtkLabel *method;
    GtkDrawingArea *overlay_canvas;

    TksWorker worker;
    Comparing shown; /* zeroed until it is done */
    TksPainter *painter;
    guint chosen;
};

G_DEFINE_FINAL_TYPE(TksCompareDialog, tks_compare_dialog, ADW_TYPE_WINDOW)

static void append_names(GString *text, const char *heading, GPtrArray *names)
{
    for (guint i = 0; i < names->len; i++) {
        g_autofree char *name = tks_text_printable(names->pdata[i]);

        g_string_append_printf(text, "%s%s%s", i ? "" : "\n", i ? ", " : heading, name);
    }
}

static gboolean compare(gpointer data, const TksJob *job, GError **error)
{
    Comparing *comparing = data;
    g_autoptr(TksRecording) newer =
        tks_recording_with_setup(comparing->recording, comparing->setup, error);
    g_autoptr(TksRecording) base = NULL;
    TksOpenRequest request = {.path = comparing->base_path,
                              .other_path = comparing->path,
                              .other_setup = comparing->setup};
    GString *notes;

    if (!newer || !(base = tks_recording_open(&request, job, error)) ||
        !(comparing->comparisons =
              tks_comparisons_new((TksSide){base, TKS_RANGE_ALL}, (TksSide){newer, TKS_RANGE_ALL},
                                  NULL, TKS_DEFAULT_THRESHOLD, job, error)))
        return FALSE;
    notes = g_string_new(NULL);
    for (guint i = 0; i < base->notes->len; i++)
        g_string_append_printf(notes, _("\nIn the base: %s"),
                               g_array_index(base->notes, TksNote, i).message);
    comparing->base_notes = g_string_free(notes, FALSE);
    comparing->charts = g_ptr_array_new_with_free_func((GDestroyNotify)tks_chart_unref);
    for (guint i = 0; i < comparing->comparisons->pairs->len; i++) {
        const TksComparison *pair = comparing->comparisons->pairs->pdata[i];
        TksChart *chart = tks_chart_new(TKS_PLOT_HISTOGRAM,
                                        &(TksChartRequest){pair->newer, pair->base, .colour = i},
                                        CHART_WIDTH, job, error);

        if (!chart)
            return FALSE;
        g_ptr_array_add(comparing->charts, chart);
    }
    return TRUE;
}

static void clear_comparing(gpointer data)
{
    Comparing *comparing = data;

    g_clear_pointer(&comparing->base_path, g_free);
    g_clear_pointer(&comparing->path, g_free);
    g_clear_pointer(&comparing->base_notes, g_free);
    g_clear_pointer(&comparing->recording, tks_recording_unref);
    g_clear_pointer(&comparing->setup, tks_setup_free);
    g_clear_pointer(&comparing->comparisons, tks_comparisons_free);
    g_clear_pointer(&comparing->charts, g_ptr_array_unref);
}

static void add_difference(TksRow *row, const TksComparison *pair, TksCompared figure)
{
    const TksDifference *difference = &pair->differences[figure];
    double sides[] = {difference->base, difference->newer};

    for (guint i = 0; i < G_N_ELEMENTS(sides); i++) {
        if (isnan(sides[i]))
            tks_row_add_missing(row);
        else
            tks_row_add_length(row, &pair->clock, sides[i]);
    }
    tks_row_add_number(row, tks_difference_format_change(difference), 0);
}

/* Takes the nullable text. The column is hidden until a pair has some. */
static void add_optional(TksCompareDialog *self, TksRow *row, guint column, char *text)
{
    tks_row_add_text(row, text ? text : "");
    if (text)
        gtk_column_view_column_set_visible(tks_table_column(self->comparison_table, column), TRUE);
    g_free(text);
}

static void choose(TksCompareDialog *self, const TksRow *row)
{
    const TksComparison *pair = self->shown.comparisons->pairs->pdata[row->tag];
    g_autofree char *text =
        g_strconcat(pair->sentence, pair->caveat ? "\n" : NULL, pair->caveat, NULL);

    self->chosen = (guint)row->tag;
    gtk_label_set_text(self->verdict, text);
    gtk_widget_queue_draw(GTK_WIDGET(self->overlay_canvas));
}

static void show_comparisons(TksCompareDialog *self)
{
    const TksComparisons *comparisons = self->shown.comparisons;
    g_autofree char *sentence = tks_comparisons_describe_method(comparisons);
    g_autoptr(GString) method = g_string_new(sentence);
    GPtrArray *rows = tks_rows_array_new();

    for (guint i = 0; i < comparisons->pairs->len; i++) {
        const TksComparison *pair = comparisons->pairs->pdata[i];
        TksRow *row = tks_row_new(rows, NULL, i);

        tks_row_add_text(row, pair->newer->plan->rule->name);
        add_difference(row, pair, TKS_COMPARED_P50);
        add_difference(row, pair, TKS_COMPARED_P99);
        add_optional(self, row, MISSES_COLUMN, tks_comparison_format_misses(pair));
        add_optional(self, row, BUDGET_COLUMN, tks_comparison_format_budget(pair));
        tks_row_add_text(row, tks_verdict_label(pair->verdict))->style =
            pair->verdict == TKS_VERDICT_SLOWER   ? "error"
            : pair->verdict == TKS_VERDICT_FASTER ? "success"
                                                  : NULL;
    }
    append_names(method, _("Only in the base: "), comparisons->only_in_base);
    append_names(method, _("Only in this recording: "), comparisons->only_in_new);
    gtk_label_set_text(self->method, g_string_append(method, self->shown.base_notes)->str);
    tks_table_set_rows(self->comparison_table, rows);
    tks_table_choose(self->comparison_table, "0");
    if (rows->len > 0)
        choose(self, rows->pdata[0]);
}

static void take_comparisons(gpointer owner, gpointer data, const GError *error)
{
    TksCompareDialog *self = owner;

    tks_table_set_placeholder(self->comparison_table,
                              error ? error->message
                                    : _("The two recordings have no pair in common."));
    if (error)
        return;
    self->shown = *(Comparing *)data;
    *(Comparing *)data = (Comparing){0};
    gtk_widget_set_sensitive(self->copy_button, TRUE);
    show_comparisons(self);
}

static void draw(GtkDrawingArea *canvas, cairo_t *cr, int width, int height, gpointer data)
{
    TksCompareDialog *self = data;
    GPtrArray *charts = self->shown.charts;

    tks_screen_painter_update(self->painter, canvas, FALSE);
    if (charts && charts->len > 0)
        tks_chart_paint(charts->pdata[self->chosen], self->painter, cr, width, height, NULL);
}

static void copy(TksCompareDialog *self)
{
    g_autofree char *markdown = tks_comparisons_to_markdown(self->shown.comparisons);

    gdk_clipboard_set_text(gtk_widget_get_clipboard(GTK_WIDGET(self)), markdown);
    tks_toast(self->verdict, _("Table copied"));
}

void tks_compare_dialog_show(gpointer widget, TksDocument *document, const char *base_path)
{
    static const TksWork work = {compare, take_comparisons, clear_comparing, tks_activity_show,
                                 N_("Comparing…")};
    g_autofree char *name = g_filename_display_basename(base_path);
    g_autofree char *title = g_strdup_printf(_("Compared With “%s”"), name);
    TksCompareDialog *self = g_object_new(TKS_TYPE_COMPARE_DIALOG, "title", title, NULL);
    Comparing comparing = {g_strdup(base_path), g_strdup(document->path),
                           tks_recording_ref(document->recording),
                           .setup = tks_setup_copy(document->setup)};

    self->painter = tks_screen_painter_new(self->overlay_canvas);
    gtk_drawing_area_set_draw_func(self->overlay_canvas, draw, self, NULL);
    tks_connect(self->comparison_table, "chosen", choose, self);
    tks_connect(self->copy_button, "clicked", copy, self);
    tks_worker_restart(&self->worker, &work, self, g_memdup2(&comparing, sizeof comparing));
    tks_dialog_present(self, widget);
}

static void tks_compare_dialog_dispose(GObject *object)
{
    TksCompareDialog *self = TKS_COMPARE_DIALOG(object);

    tks_worker_cancel(&self->worker);
    clear_comparing(&self->shown);
    g_clear_pointer(&self->painter, tks_painter_free);
    G_OBJECT_CLASS(tks_compare_dialog_parent_class)->dispose(object);
}

static void tks_compare_dialog_class_init(TksCompareDialogClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

    G_OBJECT_CLASS(klass)->dispose = tks_compare_dialog_dispose;
    g_type_ensure(TKS_TYPE_ACTIVITY);
    gtk_widget_class_set_template_from_resource(widget_class, TKS_RESOURCE("compare-dialog.ui"));
    gtk_widget_class_bind_template_child(widget_class, TksCompareDialog, copy_button);
    gtk_widget_class_bind_template_child(widget_class, TksCompareDialog, comparison_table);
    gtk_widget_class_bind_template_child(widget_class, TksCompareDialog, verdict);
    gtk_widget_class_bind_template_child(widget_class, TksCompareDialog, method);
    gtk_widget_class_bind_template_child(widget_class, TksCompareDialog, overlay_canvas);
}

static void tks_compare_dialog_init(TksCompareDialog *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    tks_table_add_column(self->comparison_table, _("Pair"), TKS_COLUMN_WIDE_TEXT, 10);
    tks_table_add_column(self->comparison_table, _("Base p50"), TKS_COLUMN_NUMBER, 9);
    tks_table_add_column(self->comparison_table, _("New p50"), TKS_COLUMN_NUMBER, 9);
    tks_table_add_column(self->comparison_table, _("Change"), TKS_COLUMN_NUMBER, 7);
    tks_table_add_column(self->comparison_table, _("Base p99"), TKS_COLUMN_NUMBER, 11);
    tks_table_add_column(self->comparison_table, _("New p99"), TKS_COLUMN_NUMBER, 9);
    tks_table_add_column(self->comparison_table, _("Change"), TKS_COLUMN_NUMBER, 7);
    tks_table_add_column(self->comparison_table, _("Misses"), TKS_COLUMN_NUMBER, 6);
    tks_table_add_column(self->comparison_table, _("Budget"), TKS_COLUMN_TEXT, 12);
    tks_table_add_column(self->comparison_table, _("Verdict"), TKS_COLUMN_TEXT, 9);
    for (guint column = MISSES_COLUMN; column <= BUDGET_COLUMN; column++)
        gtk_column_view_column_set_visible(tks_table_column(self->comparison_table, column), FALSE);
}
