#include "live/board.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <stdlib.h>
#include <termios.h>
#include <unistd.h>

int tks_test_plug_in(const char *port)
{
    int board = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC);
    struct termios settings;

    g_assert_no_errno(board);
    g_assert_no_errno(unlockpt(board));
    g_assert_no_errno(tcgetattr(board, &settings));
    cfmakeraw(&settings);
    g_assert_no_errno(tcsetattr(board, TCSANOW, &settings));
    g_unlink(port);
    g_assert_no_errno(symlink(ptsname(board), port));
    return board;
}

GSocket *tks_test_listen(char **source)
{
    GSocket *socket =
        g_socket_new(G_SOCKET_FAMILY_IPV4, G_SOCKET_TYPE_STREAM, G_SOCKET_PROTOCOL_TCP, NULL);
    g_autoptr(GSocketAddress) any_port = g_inet_socket_address_new_from_string("127.0.0.1", 0);
    g_autoptr(GSocketAddress) address = NULL;

    g_assert_true(g_socket_bind(socket, any_port, FALSE, NULL) && g_socket_listen(socket, NULL));
    address = g_socket_get_local_address(socket, NULL);
    *source = g_strdup_printf("tcp:127.0.0.1:%u",
                              g_inet_socket_address_get_port(G_INET_SOCKET_ADDRESS(address)));
    return socket;
}

void tks_test_send(int fd, const char *text)
{
    for (gsize left = strlen(text); left > 0;) {
        gssize written;

        g_poll(&(GPollFD){.fd = fd, .events = G_IO_OUT}, 1, -1);
        written = write(fd, text, left);
        g_assert_cmpint(written, >, 0);
        text += written;
        left -= (gsize)written;
    }
}

void tks_test_send_rows(int fd, guint from, guint to, guint slow)
{
    g_autoptr(GString) rows = g_string_new(from == 0 ? "time_us,event\n" : "");

    for (guint i = from; i < to; i++) {
        g_string_append_printf(rows, "%u,start\n", 1000 * i);
        if (i == slow)
            g_string_append_printf(rows, "%u,dma\n", 1000 * i + 20);
        g_string_append_printf(rows, "%u,end\n", 1000 * i + (i == slow ? 300 : 50));
    }
    tks_test_send(fd, rows->str);
}

GSubprocess *tks_test_start_qemu(GSocket *socket)
{
    const char *firmware = g_getenv("TKS_TEST_MOTOR_LOOP");
    g_autoptr(GSubprocessLauncher) launcher =
        g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_STDERR_SILENCE);
    g_autoptr(GError) error = NULL;
    GSubprocess *qemu;

    if (!firmware) {
        g_test_skip("It needs arm-none-eabi-gcc and qemu-system-arm.");
        return NULL;
    }
    g_subprocess_launcher_take_fd(launcher, fcntl(g_socket_get_fd(socket), F_DUPFD_CLOEXEC, 0), 3);
    qemu = g_subprocess_launcher_spawn(launcher, &error, "qemu-system-arm", "-M", "mps2-an385",
                                       "-display", "none", "-monitor", "none", "-nic", "none",
                                       "-no-reboot", "-icount", "shift=5,sleep=off", "-chardev",
                                       "socket,id=uart,fd=3,server=on,wait=on", "-serial",
                                       "chardev:uart", "-kernel", firmware, NULL);
    g_assert_no_error(error);
    return qemu;
}
