#include "cli/terminal.h"

#include "base/error.h"
#include "base/text.h"

#include <errno.h>
#include <gio/gio.h>
#include <glib-unix.h>
#include <signal.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum {
    QUIET_MICROSECONDS = 400000,
    REDRAW_MICROSECONDS = 100000,
    ECHO_MICROSECONDS = 300000,
    BAR_WIDTH = 24,
    USUAL_ROWS = 24,
};

/* There is one terminal, and one set of signals, to a process. */
static struct {
    TksJob job;
    gint64 next_redraw;
    gboolean shows_progress;
    gboolean has_left_stdout;
    int signal;
    TksJob open_ended_job;
    GString *panel;   /* while it is being printed */
    guint panel_rows; /* on the screen */
} terminal;

static void clear_progress(void)
{
    if (terminal.panel_rows > 0) {
        printf("\r\033[%uA\033[J", terminal.panel_rows);
        fflush(stdout);
    }
    terminal.panel_rows = 0;
    if (terminal.shows_progress)
        fputs("\r\033[K", stderr);
    terminal.shows_progress = FALSE;
}

void tks_print(const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    if (terminal.panel) {
        g_string_append_vprintf(terminal.panel, format, arguments);
    } else {
        clear_progress();
        vfprintf(terminal.has_left_stdout ? stderr : stdout, format, arguments);
    }
    va_end(arguments);
}

void tks_terminal_flush(void)
{
    fflush(stdout);
}

gboolean tks_terminal_has_screen(void)
{
    return isatty(STDOUT_FILENO) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
}

void tks_terminal_begin_panel(void)
{
    terminal.panel = g_string_new(NULL);
}

/* It is written over the last one, so as not to flicker, and with line wrapping off. */
void tks_terminal_end_panel(void)
{
    g_autoptr(GString) panel = g_steal_pointer(&terminal.panel);
    g_auto(GStrv) lines = g_strsplit(panel->str, "\n", -1);
    struct winsize size = {0};
    guint most = (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_row > 1 ? size.ws_row
                                                                                  : USUAL_ROWS) -
                 1U;

    if (terminal.shows_progress)
        clear_progress();
    g_string_assign(panel, "\r\033[?7l");
    if (terminal.panel_rows > 0)
        g_string_append_printf(panel, "\033[%uA", terminal.panel_rows);
    terminal.panel_rows = MIN(MAX(g_strv_length(lines), 1) - 1, most);
    for (guint i = 0; i < terminal.panel_rows; i++)
        g_string_append_printf(panel, "\033[K%s\n", lines[i]);
    fputs(g_string_append(panel, "\033[J\033[?7h")->str, stdout);
    fflush(stdout);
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
    if (terminal.panel_rows > 0)
        clear_progress();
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
    if (g_atomic_pointer_get(&terminal.open_ended_job.cancellable)) {
        g_cancellable_cancel(terminal.open_ended_job.cancellable);
        /* timeout(1) sends its signal twice: to the program, and to its group. */
        g_usleep(ECHO_MICROSECONDS);
        while (sigtimedwait(signals, NULL, &(struct timespec){0}) > 0)
            continue;
        sigwait(signals, &number);
    }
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

const TksJob *tks_terminal_open_ended_job(void)
{
    g_atomic_pointer_set(&terminal.open_ended_job.cancellable, g_cancellable_new());
    return &terminal.open_ended_job;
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
