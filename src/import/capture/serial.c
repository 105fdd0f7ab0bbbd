#include "import/capture/serial.h"

#include "base/error.h"
#include "base/output-file.h"

#include <glob.h>
#include <stdlib.h>
#include <termios.h>

#define RATE(number)                                                                               \
    {                                                                                              \
#number, B##number                                                                         \
    }

static const struct {
    const char *name;
    speed_t speed;
} rates[] = {
    RATE(1200),    RATE(2400),    RATE(4800),    RATE(9600),    RATE(19200),   RATE(38400),
    RATE(57600),   RATE(115200),  RATE(230400),  RATE(460800),  RATE(500000),  RATE(576000),
    RATE(921600),  RATE(1000000), RATE(1152000), RATE(1500000), RATE(2000000), RATE(2500000),
    RATE(3000000), RATE(3500000), RATE(4000000),
};

static speed_t find_speed(const char *baud)
{
    for (guint i = 0; i < G_N_ELEMENTS(rates); i++)
        if (g_str_equal(rates[i].name, baud))
            return rates[i].speed;
    return B0;
}

gboolean tks_serial_check_baud(const char *baud, GError **error)
{
    g_autoptr(GString) names = g_string_new(NULL);

    for (guint i = 0; i < G_N_ELEMENTS(rates); i++)
        g_string_append_printf(names, "%s%s", i > 0 ? ", " : "", rates[i].name);
    return find_speed(baud) != B0 ||
           tks_fail(error, TKS_ERROR_USAGE, _("--baud must be one of %s."), names->str);
}

gboolean tks_serial_configure(int fd, const char *baud)
{
    struct termios settings;

    if (tcgetattr(fd, &settings) != 0)
        return FALSE;
    cfmakeraw(&settings);
    settings.c_iflag &= ~(tcflag_t)IXOFF;
    settings.c_cflag = (settings.c_cflag & ~(tcflag_t)(CSTOPB | CRTSCTS)) | CLOCAL | CREAD;
    return cfsetspeed(&settings, find_speed(baud)) == 0 && tcsetattr(fd, TCSANOW, &settings) == 0;
}

gboolean tks_serial_is_port(const char *path)
{
    g_autofree char *device = realpath(path, NULL);

    return device &&
           (g_str_has_prefix(device, "/dev/tty") || g_str_has_prefix(device, "/dev/pts/"));
}

/* The kernel lists built-in ports that are not fitted, with the type 0. */
static gboolean is_fitted(const char *path)
{
    g_autofree char *name = g_path_get_basename(path);
    g_autofree char *type_path = g_build_filename("/sys/class/tty", name, "type", NULL);
    g_autofree char *type = NULL;

    return !g_file_get_contents(type_path, &type, NULL, NULL) || !g_str_equal(type, "0\n");
}

static gboolean is_same_port(gconstpointer a, gconstpointer b)
{
    return tks_paths_are_one_file(a, b);
}

GStrv tks_serial_list_ports(void)
{
    GPtrArray *ports = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    glob_t found = {0};

    glob("/dev/{serial/by-id/,ttyACM,ttyUSB,ttyAMA,ttyS}*", GLOB_BRACE, NULL, &found);
    for (gsize i = 0; i < found.gl_pathc; i++)
        if (is_fitted(found.gl_pathv[i]) &&
            !g_ptr_array_find_with_equal_func(ports, found.gl_pathv[i], is_same_port, NULL))
            g_ptr_array_add(ports, g_strdup(found.gl_pathv[i]));
    globfree(&found);
    return (GStrv)g_ptr_array_free(ports, FALSE);
}
