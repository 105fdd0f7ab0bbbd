/* Which rows the Records tab shows, and which of them is picked. */
#include <glib/gi18n.h>

#include "app/tabs/records-private.h"

static const TksListedRecord *find_listed(GArray *page, guint64 row)
{
    for (guint i = 0; page && i < page->len; i++)
        if (g_array_index(page, TksListedRecord, i).row == row)
            return &g_array_index(page, TksListedRecord, i);
    return NULL;
}

void tks_records_tab_show_details(TksRecordsTab *self, const TksListedRecord *listed)
{
    g_autofree char *title =
        listed
            ? tks_text_printable(self->document->recording->event_names[listed->record.event].full)
            : NULL;

    tks_label_show(self->record_title, title);
    gtk_label_set_text(self->record_fields, !listed ? _("Choose a record to read its fields.")
                                            : !*listed->details ? _("It has no fields.")
                                                                : listed->details);
    g_menu_remove_all(self->field_menu);
    for (char **name = listed ? listed->numbers : NULL; name && *name; name++) {
        g_autoptr(GString) label = g_string_new(*name);
        g_autoptr(GMenuItem) item = NULL;

        g_string_replace(label, "_", "__", 0);
        item = g_menu_item_new(label->str, NULL);
        g_menu_item_set_action_and_target(item, "doc.plot-field", "s", *name);
        g_menu_append_item(self->field_menu, item);
    }
}

void tks_records_tab_show_page(TksRecordsTab *self)
{
    TksClock clock = tks_document_clock(self->document);
    g_autofree char *id = g_strdup_printf("%" G_GUINT64_FORMAT, self->chosen);

    if (self->page)
        tks_record_rows_show(self->record_table, self->page, self->document->recording, &clock,
                             self->matches);
    tks_table_choose(self->record_table, id);
    tks_records_tab_show_count(self);
}

typedef enum {
    GOAL_SCROLL, /* `first` */
    GOAL_VIEW,   /* start with the first record at `place` */
    GOAL_PICKED, /* show the record at `place` */
    GOAL_STEP,   /* pick the record `step` rows from `place` */
    GOAL_ROW,    /* pick `row` */
} Goal;

typedef struct {
    Goal goal;
    TksRows *rows;
    TksPick place;
    gint64 step;
    guint64 row;
    guint64 first;
    guint size;
    GArray *page;
} Paging;

static gboolean read_page(gpointer data, const TksJob *job, GError **error)
{
    Paging *paging = data;
    const TksPick *place = &paging->place;
    gint64 count = (gint64)tks_rows_count(paging->rows);
    gint64 size = paging->size;
    gint64 first = (gint64)paging->first;
    gint64 row;

    if (paging->goal != GOAL_SCROLL && paging->goal != GOAL_ROW &&
        !tks_record_locate(paging->rows, place->range.from, place->event, place->lane, &paging->row,
                           job, error))
        return FALSE;
    row = MAX(MIN((gint64)paging->row + paging->step, count - 1), 0);
    paging->row = row;
    if (paging->goal == GOAL_VIEW)
        first = row;
    else if (paging->goal != GOAL_SCROLL && (row < first - 1 || row > first + size))
        first = row - size / 3;
    else if (paging->goal != GOAL_SCROLL)
        first = CLAMP(first, row - size + 1, row);
    paging->first = MAX(MIN(first, count - size), 0);
    paging->page = tks_record_page_read(paging->rows, paging->first, paging->size, job, error);
    return paging->page != NULL;
}

static void pick_listed(TksRecordsTab *self, const TksListedRecord *listed)
{
    TksPick pick = tks_pick_of_record(&listed->record);

    self->chosen = listed->row;
    tks_records_tab_show_details(self, listed);
    self->is_leading = TRUE;
    tks_document_bring_into_view(self->document, pick.range.from);
    tks_document_pick(self->document, &pick);
    self->is_leading = FALSE;
    tks_records_tab_show_count(self);
}

static void take_page(gpointer owner, gpointer data, const GError *error)
{
    TksRecordsTab *self = owner;
    Paging *paging = data;
    const TksListedRecord *listed = find_listed(paging->page, paging->row);
    gboolean is_newest = !tks_worker_is_busy(&self->paging);

    if (error) {
        tks_toast(self, error->message);
        return;
    }
    g_clear_pointer(&self->page, g_array_unref);
    self->page = g_steal_pointer(&paging->page);
    if (is_newest) {
        self->is_leading = TRUE;
        gtk_adjustment_configure(self->scroll, (double)paging->first, 0,
                                 (double)MAX(tks_rows_count(self->rows), paging->size), 1,
                                 paging->size, paging->size);
        self->is_leading = FALSE;
    }
    if (listed && is_newest && (paging->goal == GOAL_STEP || paging->goal == GOAL_ROW)) {
        pick_listed(self, listed);
    } else if (listed && paging->goal == GOAL_PICKED &&
               listed->record.time == self->document->pick.range.from) {
        self->chosen = listed->row;
        tks_records_tab_show_details(self, listed);
    }
    tks_records_tab_show_page(self);
}

static void clear_paging(gpointer data)
{
    Paging *paging = data;

    tks_rows_unref(paging->rows);
    g_clear_pointer(&paging->page, g_array_unref);
}

static void request_page(TksRecordsTab *self, Paging paging)
{
    static const TksWork work = {read_page, take_page, .clear = clear_paging};

    if (!self->rows)
        return;
    paging.rows = tks_rows_ref(self->rows);
    paging.first = (guint64)gtk_adjustment_get_value(self->scroll);
    paging.size = self->page_size;
    tks_worker_follow(&self->paging, &work, self, g_memdup2(&paging, sizeof paging));
}

static TksPick find_place(const TksDocument *document)
{
    TksPick start = {
        .range = tks_viewport_range(document->view), .event = TKS_NONE, .lane = TKS_NONE};

    return tks_document_pick_is_on_view(document) ? document->pick : start;
}

void tks_records_tab_follow_timeline(TksRecordsTab *self)
{
    request_page(self,
                 (Paging){tks_document_pick_is_on_view(self->document) ? GOAL_PICKED : GOAL_VIEW,
                          .place = find_place(self->document)});
}

void tks_records_tab_pick_row(TksRecordsTab *self, guint64 row)
{
    self->chosen = row;
    request_page(self, (Paging){GOAL_ROW, .row = row});
}

void tks_records_tab_step(TksRecordsTab *self, gint64 step)
{
    gint64 last = self->rows ? (gint64)tks_rows_count(self->rows) - 1 : -1;

    if (last < 0)
        return;
    if (self->chosen != TKS_NO_ROW)
        tks_records_tab_pick_row(self, CLAMP((gint64)self->chosen + step, 0, last));
    else
        request_page(self, (Paging){GOAL_STEP, .place = find_place(self->document),
                                    .step = step - (step > 0)});
}

void tks_records_tab_follow_scroll(TksRecordsTab *self)
{
    if (!self->is_leading)
        request_page(self, (Paging){.goal = GOAL_SCROLL});
}

void tks_records_tab_choose(TksRecordsTab *self, const TksRow *row)
{
    pick_listed(self, find_listed(self->page, row->tag));
}
