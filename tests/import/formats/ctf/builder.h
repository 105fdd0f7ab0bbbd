/* Writes CTF traces as Zephyr and LTTng do. */
#pragma once

#include <glib.h>

/* The ids in fixtures/ctf/zephyr/metadata. */
enum {
    ZEPHYR_OUT = 16,
    ZEPHYR_IN = 17,
    ZEPHYR_CREATE = 19,
    ZEPHYR_ABORT = 20,
    ZEPHYR_READY = 23,
    ZEPHYR_PENDING = 24,
    ZEPHYR_ISR_ENTER = 27,
    ZEPHYR_ISR_EXIT = 28,
    ZEPHYR_MUTEX_BLOCKING = 42,
    ZEPHYR_MUTEX_LOCKED = 43,
    ZEPHYR_CALL = 50,
    ZEPHYR_RETURN = 51,
};

/* Those in the metadata that ctf_save_lttng() writes. */
enum {
    LTTNG_SWITCH,   /* "s444s44": name, id, priority and state; name, id and priority */
    LTTNG_WAKING,   /* "s4": name and id */
    LTTNG_REGISTER, /* "44s4s": process, thread and its name; callback and symbol */
    LTTNG_START,    /* "44s4": the same without the symbol, as are the rest */
    LTTNG_END,
    LTTNG_FUNC_ENTRY,
    LTTNG_FUNC_EXIT,
};

/* A 32-bit time and an id, then for each letter of `form`: '4' an int in four bytes, 's' a string
 * with its end, or 'n' a name in 20 bytes. */
void ctf_append(GString *stream, guint64 time, int id, const char *form, ...);

/* Each writes a trace with one stream in that folder of the test's own, and returns its path. */
const char *ctf_save(const char *folder, const char *metadata, const GString *stream);
const char *ctf_save_zephyr(const char *folder, const GString *stream);
const char *ctf_save_lttng(const char *folder, gboolean is_kernel, const GString *events);
