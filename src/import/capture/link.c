#include "import/capture/link.h"

#include "base/error.h"
#include "base/text.h"
#include "import/capture/serial.h"
#include "import/capture/simulated-board.h"

#include <errno.h>
#include <fcntl.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/stat.h>
#include <unistd.h>

#define TCP_PREFIX "tcp:"

enum {
    FILE_POLL_MILLISECONDS = 20,
    CONNECT_SECONDS = 5,
    KEEPALIVE_SECONDS = 3,
    SYSTEMVIEW_START = 1,
    SYSTEMVIEW_STOP = 2,
    SYSTEMVIEW_PORT = 19111, /* where the firmware itself serves it */
};

typedef enum {
    KIND_PIPE,
    KIND_FILE,
    KIND_SERIAL,
    KIND_TCP,
} Kind;

struct TksLink {
    char *source;
    char *baud;
    gboolean is_systemview;
    GSocketConnectable *address; /* for TCP */

    TksSimulatedBoard *board; /* instead of all that follows */
    Kind kind;
    int fd;
    GSocketConnection *connection; /* which owns `fd` */
    off_t file_size;               /* the largest seen */
};

static gboolean parse_address(TksLink *link, GError **error)
{
    g_autofree char *shown = tks_text_printable(link->source);

    link->address = g_network_address_parse(link->source + strlen(TCP_PREFIX), 0, NULL);
    return (link->address && g_network_address_get_port(G_NETWORK_ADDRESS(link->address)) != 0 &&
            *g_network_address_get_hostname(G_NETWORK_ADDRESS(link->address))) ||
           tks_fail(error, TKS_ERROR_USAGE,
                    _("“%s” needs a host and a port, as in tcp:localhost:19021."), shown);
}

TksLink *tks_link_new(const TksLinkRequest *request, GError **error)
{
    g_autoptr(TksLink) link = g_new0(TksLink, 1);

    link->source = g_strdup(request->source);
    link->baud = g_strdup(request->baud ? request->baud : TKS_USUAL_BAUD);
    link->is_systemview = request->is_systemview;
    link->fd = -1;
    if (!tks_serial_check_baud(link->baud, error) ||
        (g_str_has_prefix(link->source, TCP_PREFIX) && !parse_address(link, error)))
        return NULL;
    return g_steal_pointer(&link);
}

/* A failure shows at the next read. */
static void send_bytes(const TksLink *link, const char *bytes, gsize size)
{
    if (link->kind == KIND_TCP)
        g_socket_send_with_blocking(g_socket_connection_get_socket(link->connection), bytes, size,
                                    FALSE, NULL, NULL);
    else if (link->kind == KIND_SERIAL)
        while (write(link->fd, bytes, size) < 0 && errno == EINTR)
            continue;
}

/* A UART and the firmware's own server want a greeting before the start; RTT wants none. */
static void command_systemview(const TksLink *link, char command)
{
    static const char server_greeting[32] = "SEGGER SystemView V3.32.00";
    gboolean is_server = link->address && g_network_address_get_port(
                                              G_NETWORK_ADDRESS(link->address)) == SYSTEMVIEW_PORT;

    if (!link->is_systemview)
        return;
    if (command == SYSTEMVIEW_START && is_server)
        send_bytes(link, server_greeting, sizeof server_greeting);
    else if (command == SYSTEMVIEW_START && link->kind == KIND_SERIAL)
        send_bytes(link, (char[]){'S', 'V', 3, 32}, 4);
    if (is_server)
        send_bytes(link, (char[]){1, command}, 2); /* with its length */
    else
        send_bytes(link, &command, 1);
}

static void disconnect(TksLink *link)
{
    if (link->connection)
        g_clear_object(&link->connection);
    else if (link->fd >= 0)
        close(link->fd);
    link->fd = -1;
}

void tks_link_free(TksLink *link)
{
    if (link->fd >= 0)
        command_systemview(link, SYSTEMVIEW_STOP);
    disconnect(link);
    g_clear_pointer(&link->board, tks_simulated_board_free);
    g_clear_object(&link->address);
    g_free(link->source);
    g_free(link->baud);
    g_free(link);
}

static gboolean connect_socket(TksLink *link, GCancellable *cancellable, GError **error)
{
    g_autoptr(GSocketClient) client = g_socket_client_new();
    GSocket *socket;

    g_socket_client_set_enable_proxy(client, FALSE);
    g_socket_client_set_timeout(client, CONNECT_SECONDS);
    if (!(link->connection = g_socket_client_connect(client, link->address, cancellable, error)))
        return FALSE;
    socket = g_socket_connection_get_socket(link->connection);
    /* A board that loses its power or its cable does not close the connection. */
    g_socket_set_keepalive(socket, TRUE);
    g_socket_set_option(socket, IPPROTO_TCP, TCP_KEEPIDLE, KEEPALIVE_SECONDS, NULL);
    g_socket_set_option(socket, IPPROTO_TCP, TCP_KEEPINTVL, KEEPALIVE_SECONDS, NULL);
    link->kind = KIND_TCP;
    link->fd = g_socket_get_fd(socket);
    return TRUE;
}

static gboolean fail_to_open(TksLink *link, int code, GError **error)
{
    disconnect(link);
    return tks_fail(error, TKS_ERROR_IO,
                    code == EACCES && g_str_has_prefix(link->source, "/dev/")
                        ? _("Cannot open it: %s. Serial ports usually need the group dialout.")
                        : _("Cannot open it: %s."),
                    g_strerror(code));
}

static gboolean open_path(TksLink *link, GError **error)
{
    struct stat status;
    int access;

    if (stat(link->source, &status) != 0)
        return fail_to_open(link, errno, error);
    if (S_ISDIR(status.st_mode))
        return fail_to_open(link, EISDIR, error);
    access = link->is_systemview && S_ISCHR(status.st_mode) ? O_RDWR : O_RDONLY;
    if ((link->fd = open(link->source, access | O_NONBLOCK | O_NOCTTY | O_CLOEXEC)) < 0)
        return fail_to_open(link, errno, error);
    link->kind = isatty(link->fd) ? KIND_SERIAL : S_ISREG(status.st_mode) ? KIND_FILE : KIND_PIPE;
    link->file_size = 0;
    return link->kind != KIND_SERIAL || tks_serial_configure(link->fd, link->baud) ||
           fail_to_open(link, errno, error);
}

gboolean tks_link_connect(TksLink *link, GCancellable *cancellable, GError **error)
{
    disconnect(link);
    if (g_str_equal(link->source, TKS_SIMULATED_SOURCE))
        return (link->board = tks_simulated_board_new()) != NULL;
    if (g_str_equal(link->source, "-"))
        return (link->fd = fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)) >= 0 ||
               fail_to_open(link, errno, error);
    if (!(link->address ? connect_socket(link, cancellable, error) : open_path(link, error)))
        return FALSE;
    command_systemview(link, SYSTEMVIEW_START);
    return TRUE;
}

/* Whether `fd` has something to read; -1 is none. */
static gboolean wait_for(int fd, int milliseconds, GCancellable *cancellable)
{
    GPollFD watched[2] = {{.fd = fd, .events = G_IO_IN}};
    gboolean can_be_cancelled = g_cancellable_make_pollfd(cancellable, &watched[1]);

    while (g_poll(watched, can_be_cancelled ? 2 : 1, milliseconds) < 0 && errno == EINTR)
        continue;
    if (can_be_cancelled)
        g_cancellable_release_fd(cancellable);
    return watched[0].revents != 0;
}

gboolean tks_sleep(int milliseconds, GCancellable *cancellable)
{
    wait_for(-1, milliseconds, cancellable);
    return !g_cancellable_is_cancelled(cancellable);
}

/* It was emptied, or another file has taken its name. */
static gboolean file_starts_over(TksLink *link)
{
    struct stat open_file, named;

    if (fstat(link->fd, &open_file) != 0 || open_file.st_size < link->file_size)
        return TRUE;
    link->file_size = open_file.st_size;
    return stat(link->source, &named) == 0 &&
           (named.st_ino != open_file.st_ino || named.st_dev != open_file.st_dev);
}

static TksLinkOutcome read_simulated(TksLink *link, guint8 *bytes, gsize *size,
                                     GCancellable *cancellable)
{
    for (gsize room = *size; tks_sleep(FILE_POLL_MILLISECONDS, cancellable);)
        if ((*size = tks_simulated_board_read(link->board, bytes, room)) > 0)
            return TKS_LINK_DATA;
    return TKS_LINK_STOPPED;
}

TksLinkOutcome tks_link_read(TksLink *link, guint8 *bytes, gsize *size, GCancellable *cancellable)
{
    if (link->board)
        return read_simulated(link, bytes, size, cancellable);
    while (wait_for(link->fd, -1, cancellable)) {
        gssize got = read(link->fd, bytes, *size);
        gboolean is_dry = got < 0 ? errno == EAGAIN || errno == EINTR : link->kind == KIND_FILE;

        if (got > 0) {
            *size = (gsize)got;
            return TKS_LINK_DATA;
        }
        if (link->kind == KIND_PIPE && !is_dry)
            return TKS_LINK_ENDED;
        if (!is_dry || (link->kind == KIND_FILE && file_starts_over(link))) {
            disconnect(link); /* at once, so that a port that is plugged in again keeps its name */
            return TKS_LINK_LOST;
        }
        if (!tks_sleep(link->kind == KIND_FILE ? FILE_POLL_MILLISECONDS : 0, cancellable))
            break;
    }
    return TKS_LINK_STOPPED;
}
