/* A capture file holds the bytes of a watched source as they arrived. After its magic come frames:
 * a word with the kind in its top byte and the payload's size below, the time of arrival in
 * microseconds since 1970, both little-endian, and the payload. It is whole wherever it is cut. */
#pragma once

#include "base/text.h"

#define TKS_CAPTURE_MAGIC "\x89TKS capture 1\r\n"
#define TKS_CAPTURE_MAGIC_SIZE 16
#define TKS_FRAME_HEAD_SIZE 12
#define TKS_MAX_FRAME_PAYLOAD ((1 << 24) - 1)

typedef enum {
    TKS_CAPTURE_SETUP = 'S', /* the first: the text of the setup that it was watched with */
    TKS_CAPTURE_DATA = 'D',
    TKS_CAPTURE_BREAK = 'B',  /* the source was lost and found again */
    TKS_CAPTURE_END = 'E',    /* the source ended, so its last line is whole */
    TKS_CAPTURE_CLOSED = 'Z', /* the last, unless the watch was cut off */
} TksCaptureKind;

void tks_capture_put_head(guint8 head[TKS_FRAME_HEAD_SIZE], TksCaptureKind kind, gsize size);

/* Takes the data out of a capture file's bytes. A zeroed one is at the start of the file. */
typedef struct {
    guint64 n_breaks;
    gint64 arrival; /* of the latest data */
    gboolean has_ended;
    gboolean is_damaged; /* nothing after that is read */

    /* Private. */
    gboolean is_past_magic;
    guint8 head[TKS_CAPTURE_MAGIC_SIZE];
    gsize head_size;
    gsize payload_left;
    gboolean is_data;
} TksUnframer;

/* Takes bytes off `framed`, and returns how many of data it put in `data`. No break lies within
 * those. */
gsize tks_unframe(TksUnframer *unframer, TksText *framed, guint8 *data, gsize room);

/* The setup's text, or NULL if the file is no capture. */
char *tks_capture_read_setup(const char *path);

/* Whether it is a capture with data whose watch did not end in order. */
gboolean tks_capture_was_cut_off(int fd);
