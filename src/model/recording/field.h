/* Reads a record's fields by name: those that it stores, and those that it implies. */
#pragma once

#include "model/recording/recording.h"

/* What a name means for a record that stores no such field. */
typedef enum {
    TKS_IMPLIED_NONE,
    TKS_IMPLIED_CPU,      /* "cpu" and "common_cpu" */
    TKS_IMPLIED_VALUE,    /* a counter's */
    TKS_IMPLIED_DURATION, /* a span's */
    TKS_IMPLIED_LANE,
    TKS_IMPLIED_TEXT,    /* what the kernel would print for a record of a trace.dat */
    TKS_IMPLIED_SYSCALL, /* the name of a system call, also where it is only numbered */
} TksImplied;

typedef struct {
    guint32 name; /* in the catalog, or TKS_NONE */
    TksImplied implied;
} TksField;

/* Fails with TKS_ERROR_NO_MATCH and the nearest names. */
gboolean tks_field_find(const TksRecording *recording, const char *name, TksField *field,
                        GError **error);

/* Whether a scan needs `with_fields` to read it. */
gboolean tks_field_is_stored(TksField field);

/* For one thread. It must not outlive the recording. */
typedef struct TksFieldReader TksFieldReader;

TksFieldReader *tks_field_reader_new(const TksRecording *recording);
void tks_field_reader_free(TksFieldReader *reader);

/* A text lasts as long as the record, and until the reader's next call. */
TksValue tks_field_reader_get(TksFieldReader *reader, const TksRecord *record, TksField field);

/* Whether the field holds an RTOS task's id, which people know by the task's name. */
gboolean tks_field_is_task(const TksRecording *recording, const char *name);

/* The lane of the task with that id. TKS_NONE if there is none, or if several have had the id. */
guint32 tks_find_task(const TksRecording *recording, gint64 id);

/* A field's value for people: as from tks_value_show(), but a task by its name. */
char *tks_field_reader_show(const TksFieldReader *reader, const char *name, const TksValue *value);

typedef void (*TksFieldFunc)(const char *name, const TksValue *value, gpointer data);

/* Every field that a table of records shows. */
void tks_field_reader_foreach(TksFieldReader *reader, const TksRecord *record, TksFieldFunc func,
                              gpointer data);

/* "prev_pid=12 next_pid=7", or a kernel record's text; printable. */
char *tks_field_reader_describe(TksFieldReader *reader, const TksRecord *record);

/* The names of the fields that the first records of the marked events have. */
GStrv tks_list_fields(const TksRecording *recording, const guint8 *events, const TksJob *job,
                      GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TksFieldReader, tks_field_reader_free)
