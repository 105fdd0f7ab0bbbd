/* What a format implements, and what it works with.
 *
 * A reader may be run several times over one file, each time from the start and with a fresh
 * catalog and notes: when records turn out to need sorting, when a counter is not what it was taken
 * for, or at its own request. So it keeps no state outside the call, other than its
 * `reparse_flags`. */
#pragma once

#include "base/error.h"
#include "import/io/input.h"
#include "import/reader/timebase.h"
#include "store/growing/growing-store.h"
#include "store/write/writer.h"

#define TKS_PROBE_BYTES (256 << 10)

typedef gboolean (*TksFinishFunc)(gpointer data, GError **error);

typedef struct {
    const TksImportOptions *options;
    const TksJob *job;
    TksInput *input;   /* the file as a stream */
    TksSource *source; /* the file at any offset */
    TksCatalog *catalog;
    TksNotes *notes;
    TksTimebase timebase;  /* TKS_TIMES_ABSOLUTE unless the reader sets a rule */
    GBytes *attachment;    /* nullable, owned: stored for tks_profile_read_attachment() */
    gboolean is_sorting;   /* the records are known to be out of order */
    guint64 reparse_flags; /* the reader's own: 0 at first, and kept from pass to pass */

    /* Private. */
    guint64 used_options;
    TksWriter *writer;        /* NULL once the pass is only a survey */
    TksGrowingStore *growing; /* instead of the writer, while a capture is followed */
    TksFinishFunc finish;
    gpointer finish_data;
    guint64 count;
    TksTime previous;
} TksImport;

/* The value of an option that the reader applies, as in tks_import_use(import, time_unit). The
 * importer gives a note for every option that was given and not taken in this way. */
#define tks_import_use(import, member)                                                             \
    ((import)->used_options |= TKS_OPTION_BIT(G_STRUCT_OFFSET(TksImportOptions, member)),          \
     (import)->options->member)
#define TKS_OPTION_BIT(offset) ((guint64)1 << (offset) / sizeof(gboolean))

/* The best fit wins. If two formats share it, the user is asked for --format. */
typedef enum {
    TKS_FIT_NONE,
    TKS_FIT_REMOTE,   /* the reader is only likely to have the most helpful complaint */
    TKS_FIT_GENERAL,  /* it fits a general form, such as a table or a log */
    TKS_FIT_SPECIFIC, /* it has this format's own lines or records */
    TKS_FIT_MAGIC,    /* it says so itself, or an option that only this format takes does */
} TksFit;

typedef struct {
    TksText head;      /* the first TKS_PROBE_BYTES */
    gboolean is_whole; /* nothing follows the head */
    gboolean is_text;  /* hardly any NULs or other control codes */
    const TksImportOptions *options;
} TksProbe;

/* Valid until the next call that reads the input. */
TksProbe tks_probe_input(TksInput *input, const TksImportOptions *options);

typedef struct {
    const char *name;         /* for --format and `info` */
    gboolean is_out_of_order; /* as a rule, so that the first pass sorts already */
    TksFit (*probe)(const TksProbe *probe);
    /* Errors leave out the file's name; the importer adds it. */
    gboolean (*read)(TksImport *import, GError **error);
} TksFormat;

/* Adds a source record, and replaces its raw time by the time on the axis. A record too large or
 * too long to store is skipped with a note. */
gboolean tks_import_add(TksImport *import, TksRecord *record, TksPlace place, GError **error);

/* For a record that is complete only later than its place in the source, such as a span: take its
 * order at that place, and add it with that. Such a format is out of order.
 *
 * This bypasses the timebase: the time must be on the axis already, and the options for counters
 * and restarts do not apply. */
guint64 tks_import_take_order(TksImport *import);
gboolean tks_import_add_ordered(TksImport *import, const TksRecord *record, guint64 order,
                                TksPlace place, GError **error);

/* For a format that is out of order only if it has spans: call it before the first. Unless this
 * pass sorts already, it fails so that the file is read again. */
gboolean tks_import_require_sorting(TksImport *import, GError **error);

/* The order that will be taken next, which is 0 until one has been. */
static inline guint64 tks_import_next_order(const TksImport *import)
{
    return import->count;
}

/* Adds a derived record; these may come in any order. Its time is on the axis already. */
gboolean tks_import_add_derived(TksImport *import, const TksRecord *record, guint64 order,
                                TksPlace place, GError **error);

/* Adds a loss on a lane, or with TKS_NONE on all, between the times of two records. `before` is
 * G_MININT64 if none came before. `after` is G_MAXINT64 if none follows, and then the gap reaches
 * `last`, the latest time on any lane. */
void tks_import_add_gap(TksImport *import, guint32 lane, TksTime before, TksTime after,
                        TksTime last, guint64 lost);

/* Lets a running board be followed. `finish` is all that the reader does at the end of its input.
 * It is also called whenever the reader waits for more, so it changes nothing but the catalog and
 * the notes. Without one, each update imports everything again. */
void tks_import_set_finish(TksImport *import, TksFinishFunc finish, gpointer data);

/* Whether a capture's source was lost since the last call, before the line or the bytes that were
 * just taken. tks_import_add() asks by itself, and adds the gap. */
static inline gboolean tks_import_take_break(TksImport *import)
{
    if (G_LIKELY(!import->input->is_after_break))
        return FALSE;
    import->input->is_after_break = FALSE;
    return TRUE;
}

/* Return this from a reader that has learnt something that changes what it has already added. */
gboolean tks_import_read_again(GError **error);

/* Makes `import->input` read from the start again, unless it has failed. */
void tks_import_rewind(TksImport *import);

/* A checkpoint with no CPU and no fields. */
static inline TksRecord tks_checkpoint(TksTime time, guint32 event, guint32 lane)
{
    return (TksRecord){.time = time, .event = event, .lane = lane, .cpu = TKS_NO_CPU};
}

/* Appends a field unless it is empty or the list has one of that name. */
void tks_add_field_once(TksCatalog *catalog, GString *fields, TksText name, TksValue value);

/* `fields` is a list built with tks_fields_append(). */
static inline void tks_record_set_fields(TksRecord *record, const GString *fields)
{
    record->fields = (const guint8 *)fields->str;
    record->fields_size = (guint32)MIN(fields->len, G_MAXUINT32);
}
