/* The options that choose records, for the tables of the commands that take them. */
#pragma once

#include "base/option.h"

#include <glib/gi18n.h>

/* `Type` has the members `event`, `lane` and `where`. */
#define TKS_RECORD_OPTIONS(Type)                                                                   \
    {"event", "EVENT", N_("Only this event: topic:name, a name or a glob"),                        \
     G_STRUCT_OFFSET(Type, event), FALSE},                                                         \
        {"lane", "LANE", N_("Only this lane"), G_STRUCT_OFFSET(Type, lane), FALSE},                \
    {                                                                                              \
        "where", "'F OP V'", N_("Only records whose field fits: == != < <= > >= or ~"),            \
            G_STRUCT_OFFSET(Type, where), TRUE                                                     \
    }
