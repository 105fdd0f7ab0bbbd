#include "base/error.h"

GQuark tks_error_quark(void)
{
    return g_quark_from_static_string("tks-error");
}
