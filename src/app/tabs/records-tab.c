#include "app/tabs/records-tab.h"

#include <glib/gi18n.h>

#include "app/core/helpers.h"
#include "app/document/view.h"
#include "app/widgets/activity.h"
#include "app/widgets/record-rows.h"
#include "model/records/record-page.h"

#define WHEEL_ROWS 3
#define NO_ROW G_MAXUINT64

struct _TksRecordsTab {
    AdwBin parent;
    TksTable *record_table;
    GtkAdjustment *scroll; /* in rows */
    GtkEditable *record_search;
    GtkWidget *previous_button;
    GtkWidget *next_button;
    GtkLabel *match_count;
    GtkLabel *record_title;
    GtkLabel *record_fields;
    GMenuModel *menu;
    GMenu *field_menu;

    TksDocument *document;
    TksWorker indexing;
    TksWorker paging;
    TksWorker searching;
    TksRows *rows; /* these three are nullable */
    GArray *page;  /* TksListedRecord */
    TksMatches *matches;
    guint64 chosen; /* the picked record's row, or NO_ROW */
    guint page_size;
    gboolean is_leading; /* the change under way is the tab's own */
};

G_DEFINE_FINAL_TYPE(TksRecordsTab, tks_records_tab, ADW_TYPE_BIN)

static void show_count(TksRecordsTab *self)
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

static const TksListedRecord *find_listed(GArray *page, guint64 row)
{
    for (guint i = 0; page && i < page->len; i++)
        if (g_array_index(page, TksListedRecord, i).row == row)
            return &g_array_index(page, TksListedRecord, i);
    return NULL;
}

static void show_details(TksRecordsTab *self, const TksListedRecord *listed)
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

static void show_page(TksRecordsTab *self)
{
    TksClock clock = tks_document_clock(self->document);
    g_autofree char *id = g_strdup_printf("%" G_GUINT64_FORMAT, self->chosen);

    if (self->page)
        tks_record_rows_show(self->record_table, self->page, self->document->recording, &clock,
                             self->matches);
    tks_table_choose(self->record_table, id);
    show_count(self);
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
    show_details(self, listed);
    self->is_leading = TRUE;
    tks_document_bring_into_view(self->document, pick.range.from);
    tks_document_pick(self->document, &pick);
    self->is_leading = FALSE;
    show_count(self);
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
        show_details(self, listed);
    }
    show_page(self);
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
        .range = tks_viewport_range(document->view.viewport), .event = TKS_NONE, .lane = TKS_NONE};

    return tks_document_pick_is_on_view(document) ? document->pick : start;
}

static void follow_timeline(TksRecordsTab *self)
{
    request_page(self,
                 (Paging){tks_document_pick_is_on_view(self->document) ? GOAL_PICKED : GOAL_VIEW,
                          .place = find_place(self->document)});
}

static void pick_row(TksRecordsTab *self, guint64 row)
{
    self->chosen = row;
    request_page(self, (Paging){GOAL_ROW, .row = row});
}

void tks_records_tab_step(TksRecordsTab *self, gint64 step)
{
    gint64 last = self->rows ? (gint64)tks_rows_count(self->rows) - 1 : -1;

    if (last < 0)
        return;
    if (self->chosen != NO_ROW)
        pick_row(self, CLAMP((gint64)self->chosen + step, 0, last));
    else
        request_page(self, (Paging){GOAL_STEP, .place = find_place(self->document),
                                    .step = step - (step > 0)});
}

static void follow_scroll(TksRecordsTab *self)
{
    if (!self->is_leading)
        request_page(self, (Paging){.goal = GOAL_SCROLL});
}

static void on_row_chosen(TksRecordsTab *self, const TksRow *row)
{
    pick_listed(self, find_listed(self->page, row->tag));
}

/* A step of 0 stays on a chosen row that matches. */
static void step_to_match(TksRecordsTab *self, int step)
{
    const TksMatches *matches = self->matches;
    guint64 row = self->chosen != NO_ROW ? self->chosen + (step > 0)
                                         : (guint64)gtk_adjustment_get_value(self->scroll);
    guint64 number;

    if (!matches || matches->count == 0)
        return;
    number = tks_matches_before(matches, row) + (step < 0 ? matches->count - 1 : 0);
    pick_row(self, tks_matches_row(matches, number % matches->count));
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
    show_page(self);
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
    show_page(self);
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

static void connect_search(TksRecordsTab *self)
{
    tks_connect(self->record_search, "search-changed", on_text_changed, self);
    tks_connect(self->record_search, "activate", on_next, self);
    tks_connect(self->record_search, "next-match", on_next, self);
    tks_connect(self->record_search, "previous-match", on_previous, self);
    tks_connect(self->record_search, "stop-search", on_stop, self);
    tks_connect(self->next_button, "clicked", on_next, self);
    tks_connect(self->previous_button, "clicked", on_previous, self);
}

typedef struct {
    TksFilter *filter;
    TksRows *rows;
} Indexing;

static gboolean index_rows(gpointer data, const TksJob *job, GError **error)
{
    Indexing *indexing = data;

    return (indexing->rows = tks_rows_new(indexing->filter, job, error)) != NULL;
}

static void take_rows(gpointer owner, gpointer data, const GError *error)
{
    TksRecordsTab *self = owner;

    tks_table_set_placeholder(self->record_table,
                              error ? error->message
                                    : _("No record passes the filters. Remove one above."));
    self->rows = g_steal_pointer(&((Indexing *)data)->rows);
    follow_timeline(self);
    search(self, FALSE);
}

static void clear_indexing(gpointer data)
{
    Indexing *indexing = data;

    tks_filter_unref(indexing->filter);
    g_clear_pointer(&indexing->rows, tks_rows_unref);
}

static void drop_rows(TksRecordsTab *self)
{
    tks_worker_cancel(&self->indexing);
    tks_worker_cancel(&self->paging);
    tks_worker_cancel(&self->searching);
    g_clear_pointer(&self->rows, tks_rows_unref);
    g_clear_pointer(&self->page, g_array_unref);
    g_clear_pointer(&self->matches, tks_matches_free);
}

static void on_document_changed(TksRecordsTab *self, TksChange changes)
{
    static const TksWork work = {index_rows, take_rows, clear_indexing, tks_activity_show,
                                 N_("Filtering…")};

    if (self->is_leading)
        return;
    if (changes & (TKS_CHANGE_FILTER | TKS_CHANGE_PICK)) {
        self->chosen = NO_ROW;
        show_details(self, NULL);
    }
    if (changes & TKS_CHANGE_FILTER) {
        Indexing indexing = {.filter = tks_filter_ref(self->document->filter)};

        drop_rows(self);
        tks_table_set_placeholder(self->record_table, "");
        tks_table_set_rows(self->record_table, tks_rows_array_new());
        tks_worker_restart(&self->indexing, &work, self, g_memdup2(&indexing, sizeof indexing));
        show_count(self);
    } else if (changes & TKS_CHANGE_PICK ||
               (changes & TKS_CHANGE_VIEW && gtk_widget_get_mapped(GTK_WIDGET(self)))) {
        follow_timeline(self);
    } else if (changes & TKS_CHANGE_UNITS) {
        show_page(self);
    }
}

static void on_resized(TksRecordsTab *self)
{
    guint page_size = tks_table_rows_that_fit(self->record_table);

    if (page_size != self->page_size) {
        self->page_size = page_size;
        follow_timeline(self);
    }
}

static void on_row_activated(TksRecordsTab *self)
{
    TksRange range = self->document->pick.range;

    if (range.from < range.to)
        tks_document_visit_range(self->document, range);
}

static gboolean on_wheel(TksRecordsTab *self, double dx, double dy,
                         GtkEventControllerScroll *controller)
{
    gboolean is_wheel = gtk_event_controller_scroll_get_unit(controller) == GDK_SCROLL_UNIT_WHEEL;

    gtk_adjustment_set_value(self->scroll, gtk_adjustment_get_value(self->scroll) +
                                               (is_wheel ? dy * WHEEL_ROWS : dy / 10));
    return dy != 0;
}

static gboolean on_key(TksRecordsTab *self, guint key)
{
    gint64 distance = key == GDK_KEY_Up || key == GDK_KEY_Down             ? 1
                      : key == GDK_KEY_Page_Up || key == GDK_KEY_Page_Down ? self->page_size
                      : key == GDK_KEY_Home || key == GDK_KEY_End          ? G_MAXINT64 / 2
                                                                           : 0;
    gboolean is_back = key == GDK_KEY_Up || key == GDK_KEY_Page_Up || key == GDK_KEY_Home;

    if (distance > 0)
        tks_records_tab_step(self, is_back ? -distance : distance);
    return distance > 0;
}

void tks_records_tab_bind(TksRecordsTab *self, TksDocument *document)
{
    GtkWidget *list = gtk_widget_get_first_child(GTK_WIDGET(self->record_table));
    GtkEventController *keys = tks_add_controller(list, gtk_event_controller_key_new());
    GtkEventController *wheel = tks_add_controller(
        list, gtk_event_controller_scroll_new(GTK_EVENT_CONTROLLER_SCROLL_VERTICAL));

    self->document = g_object_ref(document);
    gtk_event_controller_set_propagation_phase(keys, GTK_PHASE_CAPTURE);
    gtk_event_controller_set_propagation_phase(wheel, GTK_PHASE_CAPTURE);
    tks_connect(keys, "key-pressed", on_key, self);
    tks_connect(wheel, "scroll", on_wheel, self);
    tks_connect(self, "map", follow_timeline, self);
    tks_connect(self->scroll, "value-changed", follow_scroll, self);
    tks_connect(self->record_table, "resized", on_resized, self);
    tks_connect(self->record_table, "chosen", on_row_chosen, self);
    tks_connect(self->record_table, "activated", on_row_activated, self);
    connect_search(self);
    tks_document_watch(document, on_document_changed, self);
}

static void tks_records_tab_dispose(GObject *object)
{
    TksRecordsTab *self = TKS_RECORDS_TAB(object);

    drop_rows(self);
    g_clear_object(&self->document);
    G_OBJECT_CLASS(tks_records_tab_parent_class)->dispose(object);
}

static void tks_records_tab_class_init(TksRecordsTabClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

    G_OBJECT_CLASS(klass)->dispose = tks_records_tab_dispose;
    g_type_ensure(TKS_TYPE_TABLE);
    gtk_widget_class_set_template_from_resource(widget_class, TKS_RESOURCE("records-tab.ui"));
    gtk_widget_class_bind_template_child(widget_class, TksRecordsTab, record_table);
    gtk_widget_class_bind_template_child(widget_class, TksRecordsTab, scroll);
    gtk_widget_class_bind_template_child(widget_class, TksRecordsTab, record_search);
    gtk_widget_class_bind_template_child(widget_class, TksRecordsTab, previous_button);
    gtk_widget_class_bind_template_child(widget_class, TksRecordsTab, next_button);
    gtk_widget_class_bind_template_child(widget_class, TksRecordsTab, match_count);
    gtk_widget_class_bind_template_child(widget_class, TksRecordsTab, record_title);
    gtk_widget_class_bind_template_child(widget_class, TksRecordsTab, record_fields);
    gtk_widget_class_bind_template_child(widget_class, TksRecordsTab, menu);
    gtk_widget_class_bind_template_child(widget_class, TksRecordsTab, field_menu);
}

static void tks_records_tab_init(TksRecordsTab *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    self->page_size = 1;
    tks_record_rows_add_columns(self->record_table);
    tks_table_make_paged(self->record_table);
    tks_table_set_menu(self->record_table, self->menu);
}
