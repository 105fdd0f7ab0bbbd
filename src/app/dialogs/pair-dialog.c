#include "app/dialogs/pair-dialog.h"

#include <glib/gi18n.h>

#include "app/core/helpers.h"
#include "app/dialogs/form.h"
#include "app/dialogs/pair-trial.h"
#include "app/document/edits.h"
#include "app/widgets/activity.h"
#include "model/recording/selector.h"
#include "model/timeline/track-groups.h"

/* As in the drop-down. */
typedef enum {
    SUBJECT_PAIR,
    SUBJECT_PERIOD,
    SUBJECT_SPAN,
    SUBJECT_CHAIN
} Subject;

struct _TksPairDialog {
    AdwWindow parent;
    GtkButton *accept_button;
    GtkEntry *name_entry;
    GtkDropDown *subject;
    GtkDropDown *option_start;
    GtkDropDown *option_end;
    GtkDropDown *option_period;
    GtkDropDown *option_span;
    GtkWidget *option_chain;
    GtkDropDown *option_match;
    GtkWidget *key_row;
    GtkDropDown *start_key;
    GtkDropDown *end_key;
    GtkDropDown *option_lane;
    GtkDropDown *option_end_lane;
    GtkDropDown *option_abort;
    GtkDropDown *option_by;
    GtkExpander *more;
    GtkLabel *match_count;
    GtkLabel *match_details;

    TksDocument *document;
    TksPairRule *original;
    TksWorker worker;
    char *default_name; /* nullable */
    char *field_events; /* nullable: the events whose fields are on offer */
    gboolean is_filling;
    gboolean is_accepted; /* while it was still being tried */
};

G_DEFINE_FINAL_TYPE(TksPairDialog, tks_pair_dialog, ADW_TYPE_WINDOW)

static TksPairRule *read_rule(TksPairDialog *self)
{
    TksPairRule *rule = tks_pair_rule_copy(self->original);
    g_autofree char *name =
        g_strstrip(g_strdup(gtk_editable_get_text(GTK_EDITABLE(self->name_entry))));
    const char *start_key = tks_choice_get(self->start_key);
    const char *end_key = tks_choice_get(self->end_key);

    tks_form_store(self, tks_pair_option_table, rule);
    tks_set_string(&rule->name, *name ? name : NULL);
    g_clear_pointer(&rule->key, g_free);
    if (start_key && !rule->span)
        rule->key = g_strconcat(start_key, end_key ? "=" : NULL, end_key, NULL);
    return rule;
}

static void show_result(TksPairDialog *self, const char *headline, const char *details,
                        gboolean is_valid)
{
    gtk_label_set_text(self->match_count, headline);
    tks_label_show(self->match_details, details);
    gtk_widget_set_sensitive(GTK_WIDGET(self->accept_button), is_valid);
}

static void offer_fields(TksPairDialog *self, const TksPairTrial *trial)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_auto(GStrv) groupings = NULL;

    g_strv_builder_add_many(builder, "lane", "path", NULL);
    g_strv_builder_addv(builder, (const char **)trial->end_fields);
    for (char **field = trial->start_fields; *field; field++)
        if (!g_strv_contains((const char *const *)trial->end_fields, *field))
            g_strv_builder_add(builder, *field);
    groupings = g_strv_builder_end(builder);
    self->is_filling = TRUE;
    tks_choice_offer(self->start_key, (const char *const *)trial->start_fields);
    tks_choice_offer(self->end_key, (const char *const *)trial->end_fields);
    tks_choice_offer(self->option_by, (const char *const *)groupings);
    self->is_filling = FALSE;
}

static void accept(TksPairDialog *self)
{
    TksPairRule *rule;

    if ((self->is_accepted = tks_worker_is_busy(&self->worker)))
        return;
    rule = read_rule(self);
    if (!rule->name)
        rule->name = g_strdup(self->default_name);
    tks_document_put_pair(self->document, self->original->name, rule);
    gtk_window_destroy(GTK_WINDOW(self));
}

static char *choose_free_name(TksPairDialog *self, const char *wanted)
{
    char *name = g_strdup(wanted);

    for (guint number = 2; g_strcmp0(name, self->original->name) != 0 &&
                           (tks_pair_set_find(self->document->pairs, name) ||
                            tks_setup_find_pair(self->document->setup, name));
         number++) {
        g_free(name);
        name = g_strdup_printf("%s %u", wanted, number);
    }
    return name;
}

static void take_trial(gpointer owner, gpointer data, const GError *error)
{
    TksPairDialog *self = owner;
    const TksPairTrial *trial = data;
    g_autofree char *events = g_strdup_printf("%s\n%s", trial->start, trial->end);

    if (g_strcmp0(events, self->field_events) != 0)
        offer_fields(self, trial);
    tks_set_string(&self->field_events, events);
    gtk_widget_remove_css_class(GTK_WIDGET(self->match_count), "outdated");
    if (error) {
        show_result(self, _("This pair cannot be measured"), error->message, FALSE);
        return;
    }
    if (!trial->headline) {
        show_result(self, _("Choose what to measure"), NULL, FALSE);
        return;
    }
    g_free(self->default_name);
    self->default_name = choose_free_name(self, trial->name);
    gtk_entry_set_placeholder_text(self->name_entry, self->default_name);
    if (trial->rule->name && !g_str_equal(self->default_name, trial->name)) {
        show_result(self, _("Another pair has that name"), NULL, FALSE);
        return;
    }
    show_result(self, trial->headline, trial->details, TRUE);
    if (self->is_accepted)
        accept(self);
}

static void on_changed(TksPairDialog *self)
{
    static const TksWork work = {tks_pair_trial_run, take_trial, tks_pair_trial_clear,
                                 tks_activity_show, N_("Matching…")};
    Subject subject = gtk_drop_down_get_selected(self->subject);
    gboolean has_two_ends = subject == SUBJECT_PAIR || subject == SUBJECT_CHAIN;
    TksPairTrial *trial;

    if (self->is_filling || !self->document)
        return;
    tks_form_show_row(self->option_start, subject == SUBJECT_PAIR);
    tks_form_show_row(self->option_end, subject == SUBJECT_PAIR);
    tks_form_show_row(self->option_period, subject == SUBJECT_PERIOD);
    tks_form_show_row(self->option_span, subject == SUBJECT_SPAN);
    tks_form_show_row(self->option_chain, subject == SUBJECT_CHAIN);
    tks_form_show_row(self->option_match, has_two_ends);
    tks_form_show_row(self->option_end_lane, has_two_ends);
    tks_form_show_row(self->key_row, subject != SUBJECT_SPAN);
    tks_form_show_row(self->option_abort, subject != SUBJECT_SPAN);
    gtk_widget_set_sensitive(GTK_WIDGET(self->end_key), tks_choice_get(self->start_key) != NULL);

    trial = g_new0(TksPairTrial, 1);
    trial->recording = tks_recording_ref(self->document->recording);
    trial->clock = tks_document_clock(self->document);
    trial->rule = read_rule(self);
    self->is_accepted = FALSE;
    gtk_widget_add_css_class(GTK_WIDGET(self->match_count), "outdated");
    tks_worker_restart(&self->worker, &work, self, trial);
}

static void offer_events(TksPairDialog *self)
{
    const TksRecording *recording = self->document->recording;
    const TksCatalog *catalog = recording->catalog;
    g_autoptr(GArray) events = tks_list_frequent_events(recording, NULL);
    g_autoptr(GArray) lanes = tks_list_lanes(recording);
    g_autofree guint8 *is_span = g_new0(guint8, catalog->events->len + 1);
    g_autoptr(GPtrArray) event_names = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    g_autoptr(GPtrArray) span_names = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    g_autoptr(GPtrArray) lane_names = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    GtkDropDown *choices[] = {self->option_start, self->option_end, self->option_period,
                              self->option_abort};

    for (guint i = 0; i < catalog->streams->len; i++) {
        const TksStream *stream = &g_array_index(catalog->streams, TksStream, i);

        is_span[stream->event] |= stream->kind == TKS_KIND_SPAN;
    }
    for (guint i = 0; i < events->len; i++) {
        guint32 event = g_array_index(events, guint32, i);

        g_ptr_array_add(event_names, (gpointer)recording->event_names[event].full);
        if (is_span[event])
            g_ptr_array_add(span_names, (gpointer)recording->event_names[event].full);
    }
    for (guint i = 0; i < lanes->len; i++)
        g_ptr_array_add(lane_names, (gpointer)tks_recording_lane_name(
                                        recording, g_array_index(lanes, guint32, i)));
    for (guint i = 0; i < G_N_ELEMENTS(choices); i++)
        tks_choice_offer(choices[i], (const char *const *)event_names->pdata);
    tks_choice_offer(self->option_span, (const char *const *)span_names->pdata);
    tks_choice_offer(self->option_lane, (const char *const *)lane_names->pdata);
    tks_choice_offer(self->option_end_lane, (const char *const *)lane_names->pdata);
}

/* A rule may know an event by its number, and the lists know it by its name. */
static void use_present_names(TksPairRule *rule, const TksRecording *recording)
{
    g_autoptr(GHashTable) renames = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    for (guint32 event = 0; event < recording->catalog->events->len; event++)
        g_hash_table_insert(renames, tks_event_source_name(recording->catalog, event),
                            (gpointer)recording->event_names[event].full);
    tks_pair_rule_rename_events(rule, renames);
}

void tks_pair_dialog_show(gpointer widget, TksDocument *document, const TksPairRule *rule)
{
    TksPairDialog *self = g_object_new(TKS_TYPE_PAIR_DIALOG, NULL);
    g_auto(GStrv) keys = tks_option_split(rule->key, "=");

    self->document = g_object_ref(document);
    self->original = tks_pair_rule_copy(rule);
    offer_events(self);
    use_present_names(self->original, document->recording);
    tks_form_load(self, tks_pair_option_table, self->original);
    tks_choice_set(self->start_key, keys[0]);
    tks_choice_set(self->end_key, keys[0] ? keys[1] : NULL);
    gtk_drop_down_set_selected(self->subject, rule->period  ? SUBJECT_PERIOD
                                              : rule->span  ? SUBJECT_SPAN
                                              : rule->chain ? SUBJECT_CHAIN
                                                            : SUBJECT_PAIR);
    gtk_expander_set_expanded(self->more, tks_form_has_values(gtk_expander_get_child(self->more)));
    if (rule->name) {
        gtk_editable_set_text(GTK_EDITABLE(self->name_entry), rule->name);
        gtk_window_set_title(GTK_WINDOW(self), _("Edit Pair"));
        gtk_button_set_label(self->accept_button, _("_Apply"));
    }
    tks_form_watch(self, G_CALLBACK(on_changed));
    tks_connect(self->accept_button, "clicked", accept, self);
    on_changed(self);
    tks_dialog_present(self, widget);
}

static void tks_pair_dialog_dispose(GObject *object)
{
    TksPairDialog *self = TKS_PAIR_DIALOG(object);

    tks_worker_cancel(&self->worker);
    g_clear_object(&self->document);
    g_clear_pointer(&self->original, tks_pair_rule_free);
    g_clear_pointer(&self->default_name, g_free);
    g_clear_pointer(&self->field_events, g_free);
    G_OBJECT_CLASS(tks_pair_dialog_parent_class)->dispose(object);
}

static void tks_pair_dialog_class_init(TksPairDialogClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

    G_OBJECT_CLASS(klass)->dispose = tks_pair_dialog_dispose;
    g_type_ensure(TKS_TYPE_ACTIVITY);
    gtk_widget_class_set_template_from_resource(widget_class, TKS_RESOURCE("pair-dialog.ui"));
    gtk_widget_class_bind_template_child(widget_class, TksPairDialog, accept_button);
    gtk_widget_class_bind_template_child(widget_class, TksPairDialog, name_entry);
    gtk_widget_class_bind_template_child(widget_class, TksPairDialog, subject);
    gtk_widget_class_bind_template_child(widget_class, TksPairDialog, option_start);
    gtk_widget_class_bind_template_child(widget_class, TksPairDialog, option_end);
    gtk_widget_class_bind_template_child(widget_class, TksPairDialog, option_period);
    gtk_widget_class_bind_template_child(widget_class, TksPairDialog, option_span);
    gtk_widget_class_bind_template_child(widget_class, TksPairDialog, option_chain);
    gtk_widget_class_bind_template_child(widget_class, TksPairDialog, option_match);
    gtk_widget_class_bind_template_child(widget_class, TksPairDialog, key_row);
    gtk_widget_class_bind_template_child(widget_class, TksPairDialog, start_key);
    gtk_widget_class_bind_template_child(widget_class, TksPairDialog, end_key);
    gtk_widget_class_bind_template_child(widget_class, TksPairDialog, option_lane);
    gtk_widget_class_bind_template_child(widget_class, TksPairDialog, option_end_lane);
    gtk_widget_class_bind_template_child(widget_class, TksPairDialog, option_abort);
    gtk_widget_class_bind_template_child(widget_class, TksPairDialog, option_by);
    gtk_widget_class_bind_template_child(widget_class, TksPairDialog, more);
    gtk_widget_class_bind_template_child(widget_class, TksPairDialog, match_count);
    gtk_widget_class_bind_template_child(widget_class, TksPairDialog, match_details);
}

static void tks_pair_dialog_init(TksPairDialog *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
