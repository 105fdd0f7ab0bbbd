#include "import/formats/log/announcements.h"

#include "import/formats/log/template.h"
#include "import/text/lex.h"

/* `word` is looked for first, since that is much faster. */
static const struct {
    const char *word;
    const char *template;
    TksNews news;
} announcements[] = {
    {"message", "%*--- %n messages dropped", TKS_NEWS_LOSS},       /* Zephyr */
    {"message", "%*** %n printk messages dropped", TKS_NEWS_LOSS}, /* Linux's console */
    {"message", "%*Suppressed %n messages from", TKS_NEWS_LOSS},   /* journald */
    {"message", "%*Missed %n kernel messages", TKS_NEWS_LOSS},
    {"message", "%*/dev/kmsg buffer overrun, some messages lost", TKS_NEWS_LOSS},
    {"message", "%*imuxsock%* lost %n messages", TKS_NEWS_LOSS}, /* rsyslog */
    {"message", "%*: %n messages lost due to rate-limiting", TKS_NEWS_LOSS},
    {"message", "%*message repeated %n time", TKS_NEWS_LOSS},
    /* Linux's rate limits */
    {"suppressed", "%*: %n {callbacks|messages|output lines} suppressed", TKS_NEWS_LOSS},
    {"expire", "%*chatty%* expire %n line", TKS_NEWS_LOSS}, /* Android */
    {"oot", "-- {Boot %a|Reboot} --$", TKS_NEWS_BOOT},      /* journalctl */
    {"oot", "%*{*** Booting |Booting TF-M}", TKS_NEWS_BANNER},
    {"oot", "%*Booting Linux", TKS_NEWS_KERNEL_BANNER},
    {"Linux version ", "", TKS_NEWS_KERNEL_BANNER},
    {"rst:0x", "", TKS_NEWS_BANNER},
    {"ESP-ROM:", "", TKS_NEWS_BANNER},
};

TksNews tks_read_announcement(TksImport *import, TksText line, guint64 *lost)
{
    gboolean has_word = FALSE;
    TksLogLine found;

    for (guint i = 0; i < G_N_ELEMENTS(announcements); i++) {
        if (i == 0 || announcements[i].word != announcements[i - 1].word)
            has_word = tks_lex_contains(line, announcements[i].word);
        if (!has_word || !tks_template_match(announcements[i].template, line, &found))
            continue;
        if (announcements[i].news == TKS_NEWS_LOSS) {
            *lost += (guint64)found.count;
            tks_notes_count(import->notes, "lost-events", TKS_LINE(import->input->line),
                            _("The logger dropped messages, which is shown as a gap."));
        }
        return announcements[i].news;
    }
    return TKS_NEWS_NONE;
}

gboolean tks_take_announced_loss(TksImport *import, TksText line)
{
    gboolean is_loss = tks_read_announcement(import, line, &(guint64){0}) == TKS_NEWS_LOSS;

    import->input->is_after_break |= is_loss;
    return is_loss;
}
