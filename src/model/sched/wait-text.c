#include "model/sched/wait-text.h"

#include <glib/gi18n.h>

char *tks_label_printable(const TksInterner *labels, guint32 label)
{
    return tks_text_printable(label == TKS_NONE ? "" : tks_interner_get(labels, label).data);
}

char *tks_wait_name_object(const TksWait *wait, const TksInterner *labels)
{
    static const struct {
        const char *kind;
        const char *named;
        const char *unnamed;
    } phrases[] = {
        {"mutex", N_("the mutex"), N_("a mutex")},
        {"semaphore", N_("the semaphore"), N_("a semaphore")},
        {"queue", N_("the queue"), N_("a queue")},
        {"notification", N_("the notification"), N_("a notification")},
        {"event group", N_("the event group"), N_("an event group")},
        {"stream buffer", N_("the stream buffer"), N_("a stream buffer")},
    };
    g_autofree char *kind = tks_label_printable(labels, wait->object_kind);
    g_autofree char *object = tks_label_printable(labels, wait->object);

    for (gsize i = 0; i < G_N_ELEMENTS(phrases); i++)
        if (g_str_equal(kind, phrases[i].kind))
            return *object ? g_strdup_printf("%s %s", _(phrases[i].named), object)
                           : g_strdup(_(phrases[i].unnamed));
    return *object ? g_strdup_printf("%s %s", kind, object) : NULL;
}

char *tks_wait_name_place(const TksWait *wait, const TksInterner *labels)
{
    g_autofree char *object = tks_wait_name_object(wait, labels);
    g_autofree char *call = tks_label_printable(labels, wait->call);
    g_autofree char *function = tks_label_printable(labels, wait->function);

    if (object)
        return g_strdup_printf(C_("waited", "for %s"), object);
    if (*call && *function)
        return g_strdup_printf(C_("waited", "in %s (%s)"), call, function);
    return *call || *function ? g_strdup_printf(C_("waited", "in %s"), *call ? call : function)
                              : NULL;
}

static void add_sentence(GString *text, char *sentence)
{
    g_string_append_printf(text, "%s%s", text->len > 0 ? " " : "", sentence);
    g_free(sentence);
}

char *tks_wait_describe(const TksWait *wait, const TksRecording *recording,
                        const TksInterner *labels)
{
    GString *text = g_string_new(NULL);
    g_autofree char *place = tks_wait_name_place(wait, labels);
    g_autofree char *waker =
        wait->waker == TKS_WAKER_THREAD
            ? tks_text_printable(tks_recording_lane_name(recording, wait->waker_lane))
            : tks_label_printable(labels, wait->handler);

    if (place)
        add_sentence(text, g_strdup_printf(_("Waited %s."), place));
    if (wait->holder != TKS_NONE) {
        g_autofree char *holder =
            tks_text_printable(tks_recording_lane_name(recording, wait->holder));

        add_sentence(text, g_strdup_printf(_("Held by %s."), holder));
    }
    if (wait->waker == TKS_WAKER_THREAD)
        add_sentence(text, g_strdup_printf(_("Woken by %s."), waker));
    else if (wait->waker == TKS_WAKER_DEVICE)
        add_sentence(text, g_strdup_printf(_("Woken by the interrupt %s."), waker));
    else if (wait->waker == TKS_WAKER_TIMER)
        add_sentence(text, g_strdup(_("Woken by a timer.")));
    else if (wait->waker == TKS_WAKER_UNNAMED)
        add_sentence(text, g_strdup(_("Woken by an interrupt.")));
    return g_string_free(text, FALSE);
}
