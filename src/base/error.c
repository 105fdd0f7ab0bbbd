#include "base/error.h"

typedef struct {
    const char *option;
} TksErrorPrivate;

static void tks_error_private_init(TksErrorPrivate *detail)
{
    detail->option = NULL;
}

static void tks_error_private_copy(const TksErrorPrivate *from, TksErrorPrivate *to)
{
    *to = *from;
}

static void tks_error_private_clear(TksErrorPrivate *detail)
{
}

G_DEFINE_EXTENDED_ERROR(TksError, tks_error)

gboolean tks_error_set_option(GError **error, const char *option)
{
    if (error && *error && (*error)->domain == TKS_ERROR)
        tks_error_get_private(*error)->option = option;
    return FALSE;
}

const char *tks_error_option(const GError *error)
{
    return error->domain == TKS_ERROR ? tks_error_get_private(error)->option : NULL;
}
