/* The search in the Records tab. */
#include <glib/gi18n.h>

#include "app/tabs/records-private.h"
#include "app/widgets/activity.h"

void tks_records_tab_show_count(TksRecordsTab *self)
{
    const TksMatches *matches = self->matches;
    guint64 count = matches ? matches->count : self->rows ? tks_rows_count(self->rows) : 0;
    g_autofree char *total = tks_format_count(count);
    g_autofree char *number = NULL;
    g_autofree char *text = NULL;

    if (tks_worker_is_busy(&self->indexing) || tks_worker_is_busy(&self->searching)) {
        text = g_strdup(_("Searching…"));
    } else if (!self->rows) {
        text = g_strdup("");
    } else if (!matches) {
        text = g_strdup_printf(ngettext("%s record", "%s records", count), total);
    } else if (tks_matches_contain(matches, self->chosen)) {
        number = tks_format_count(tks_matches_before(matches, self->chosen) + 1);
        text = g_strdup_printf(_("%s of %s"), number, total);
    } else {
        text = g_strdup_printf(ngettext("%s match", "%s matches", count), total);
    }
    gtk_label_set_text(self->match_count, text);
}

/* A step of 0 stays on a chosen row that matches. */
static void step_to_match(TksRecordsTab *self, int step)
{
    const TksMatches *matches = self->matches;
    guint64 row = self->chosen != TKS_NO_ROW ? self->chosen + (step > 0)
                                             : (guint64)gtk_adjustment_get_value(self->scroll);
    guint64 number;

    if (!matches || matches->count == 0)
        return;
    number = tks_matches_before(matches, row) + (step < 0 ? matches->count - 1 : 0);
    tks_records_tab_pick_row(self, tks_matches_row(matches, number % matches->count));
}

typedef struct {
    TksRecording *recording;
    TksRows *rows;
    char *text;
    gboolean goes_there;
    TksMatches *matches;
} Searching;

static gboolean find_matches(gpointer data, const TksJob *job, GError **error)
{
    Searching *searching = data;

    searching->matches =
        tks_matches_find(searching->recording, searching->rows, searching->text, job, error);
    return searching->matches != NULL;
}

static void take_matches(gpointer owner, gpointer data, const GError *error)
{
    TksRecordsTab *self = owner;
    Searching *searching = data;

    if (error)
        tks_toast(self, error->message);
    self->matches = g_steal_pointer(&searching->matches);
    tks_records_tab_show_page(self);
    if (searching->goes_there)
        step_to_match(self, 0);
}

static void clear_searching(gpointer data)
{
    Searching *searching = data;

    tks_recording_unref(searching->recording);
    tks_rows_unref(searching->rows);
    g_free(searching->text);
    g_clear_pointer(&searching->matches, tks_matches_free);
}

static void search(TksRecordsTab *self, gboolean goes_there)
{
    static const TksWork work = {find_matches, take_matches, clear_searching, tks_activity_show,
                                 N_("Searching…")};
    g_autofree char *text = g_strstrip(g_strdup(gtk_editable_get_text(self->record_search)));

    tks_worker_cancel(&self->searching);
    g_clear_pointer(&self->matches, tks_matches_free);
    if (*text && self->rows) {
        Searching searching = {tks_recording_ref(self->document->recording),
                               tks_rows_ref(self->rows), g_steal_pointer(&text), goes_there, NULL};

        tks_worker_restart(&self->searching, &work, self, g_memdup2(&searching, sizeof searching));
    }
    tks_records_tab_show_page(self);
}

void tks_records_tab_search_again(TksRecordsTab *self)
{
    search(self, FALSE);
}

static void on_text_changed(TksRecordsTab *self)
{
    search(self, TRUE);
}

static void on_next(TksRecordsTab *self)
{
    step_to_match(self, 1);
}

static void on_previous(TksRecordsTab *self)
{
    step_to_match(self, -1);
}

static void on_stop(TksRecordsTab *self)
{
    gtk_editable_set_text(self->record_search, "");
    gtk_widget_activate_action(GTK_WIDGET(self), "doc.focus-timeline", NULL);
}

void tks_records_tab_focus_search(TksRecordsTab *self)
{
    gtk_widget_grab_focus(GTK_WIDGET(self->record_search));
}

void tks_records_tab_add_search(TksRecordsTab *self)
{
    tks_connect(self->record_search, "search-changed", on_text_changed, self);
    tks_connect(self->record_search, "activate", on_next, self);
    tks_connect(self->record_search, "next-match", on_next, self);
    tks_connect(self->record_search, "previous-match", on_previous, self);
    tks_connect(self->record_search, "stop-search", on_stop, self);
    tks_connect(self->next_button, "clicked", on_next, self);
    tks_connect(self->previous_button, "clicked", on_previous, self);
}
