/* The one error domain. Messages are whole sentences, translated and fit to show. */
#pragma once

#include <glib.h>
#include <glib/gi18n.h>

#define TKS_ERROR (tks_error_quark())

typedef enum {
    TKS_ERROR_USAGE,    /* an option or a setup entry makes no sense */
    TKS_ERROR_NO_MATCH, /* a selector names nothing in the recording */
    TKS_ERROR_INPUT,    /* a recording cannot be read */
    TKS_ERROR_COLUMNS,  /* a table needs its columns chosen */
    TKS_ERROR_UNKNOWN,  /* no reader recognises the file */
    TKS_ERROR_DAMAGED,  /* a profile fails its checks */
    TKS_ERROR_LIMIT,    /* a documented limit was passed */
    TKS_ERROR_IO,
    TKS_ERROR_EXISTS,    /* the output exists and may not be replaced */
    TKS_ERROR_READ_AGAIN /* never leaves the importer */
} TksError;

GQuark tks_error_quark(void);

/* Sets a TKS_ERROR and evaluates to FALSE, for `return tks_fail(...)`. */
#define tks_fail(error, code, ...) (g_set_error((error), TKS_ERROR, (code), __VA_ARGS__), FALSE)

/* The same, for a failure that giving or correcting an option would settle. */
#define tks_fail_for_option(error, code, option, ...)                                              \
    (g_set_error((error), TKS_ERROR, (code), __VA_ARGS__),                                         \
     tks_error_set_option((error), (option)), FALSE)

/* Names such an option in an error that is set already. `option` is static and has no dashes in
 * front, as in "time-unit". Returns FALSE, to follow another failure with `||`. */
gboolean tks_error_set_option(GError **error, const char *option);

/* NULL if no option would settle it. Takes an error of any domain. */
const char *tks_error_option(const GError *error);
