#include "cli/terminal.h"

#include "base/error.h"
#include "base/text.h"

#include <errno.h>
#include <glib-unix.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

enum {
    QUIET_MICROSECONDS = 400000,
    REDRAW_MICROSECONDS = 100000,
    BAR_WIDTH = 24,
};

/* There is one terminal, and one set of signals, to a process. */
static struct {
    TksJob job;
    gint64 next_redraw;
    gboolean shows_progress;
    gboolean has_left_stdout;
    int signal;
} terminal;

static void clear_progress(void)
{
    if (terminal.shows_progress)
        fputs("\r\033[K", stderr);
    terminal.shows_progress = FALSE;
}

void tks_print(const char *format, ...)
{
    va_list arguments;

    clear_progress();
    va_start(arguments, format);
    vfprintf(terminal.has_left_stdout ? stderr : stdout, format, arguments);
    va_end(arguments);
}

void tks_terminal_leave_stdout(void)
{
    terminal.has_left_stdout = TRUE;
}

void tks_print_message(const char *label, const char *message)
{
    g_autofree char *printable = tks_text_printable(message);

    clear_progress();
    fflush(stdout);
    fprintf(stderr, "%s: %s\n", label, printable);
}

static void show_progress(const char *stage, double fraction, gpointer data)
{
    gint64 now = g_get_monotonic_time();

    if (now < terminal.next_redraw)
        return;
    terminal.next_redraw = now + REDRAW_MICROSECONDS;
    terminal.shows_progress = TRUE;
    fprintf(stderr, "\r\033[K%s [", stage);
    for (int i = 0; i < BAR_WIDTH; i++)
        fputc(i < (int)(fraction * BAR_WIDTH) ? '#' : '.', stderr);
    fprintf(stderr, "] %d%%", (int)(fraction * 100));
}

static gpointer watch_signals(gpointer signals)
{
    const gulong patience = 3 * G_USEC_PER_SEC; /* for a read that waits on a pipe */
    int number = 0;

    sigwait(signals, &number);
    g_atomic_int_set(&terminal.signal, number);
    g_cancellable_cancel(terminal.job.cancellable);
    pthread_sigmask(SIG_UNBLOCK, signals, NULL);
    g_usleep(patience);
    raise(number);
    return NULL;
}

const TksJob *tks_terminal_job(void)
{
    static sigset_t signals;

    terminal.job.cancellable = g_cancellable_new();
    terminal.job.report = isatty(STDERR_FILENO) ? show_progress : NULL;
    terminal.next_redraw = g_get_monotonic_time() + QUIET_MICROSECONDS;
    signal(SIGXFSZ, SIG_IGN); /* so that a file size limit is an error like a full disk */
    sigemptyset(&signals);
    sigaddset(&signals, SIGINT);
    sigaddset(&signals, SIGTERM);
    pthread_sigmask(SIG_BLOCK, &signals, NULL);
    g_thread_unref(g_thread_new("signals", watch_signals, &signals));
    return &terminal.job;
}

gboolean tks_terminal_finish(GError **error)
{
    int number = g_atomic_int_get(&terminal.signal);

    clear_progress();
    if (number) {
        sigset_t none;

        tks_print_message("tickscope-cli", _("Cancelled."));
        sigemptyset(&none);
        pthread_sigmask(SIG_SETMASK, &none, NULL);
        raise(number);
    }
    return (fflush(stdout) == 0 && !ferror(stdout)) ||
           tks_fail(error, TKS_ERROR_IO, _("Cannot write the results: %s."), g_strerror(errno));
}
