/* The records of Tickscope's recorder, whatever they came in. */
#pragma once

#include "import/formats/recorder/printed.h"
#include "recorder/tickscope-recorder.h"

typedef struct TksRecorderDecoder TksRecorderDecoder;

TksRecorderDecoder *tks_recorder_decoder_new(TksImport *import);
void tks_recorder_decoder_free(TksRecorderDecoder *decoder);

/* Whether the recorder could have written it, after the records that were added so far. */
gboolean tks_recorder_decoder_accepts(const TksRecorderDecoder *decoder,
                                      const TickscopeRecord *record);

/* A record that is not accepted counts as damage. */
gboolean tks_recorder_decoder_add(TksRecorderDecoder *decoder, const TickscopeRecord *record,
                                  TksPlace place, GError **error);

TksPrintedLines *tks_recorder_decoder_printed(const TksRecorderDecoder *decoder);

/* A line of text that came after the records so far. */
gboolean tks_recorder_decoder_add_line(TksRecorderDecoder *decoder, TksText line, TksPlace place,
                                       GError **error);

/* Times come in ticks, as in frames, so they need no clock. If the clock and the names then come
 * after other records, the decoder has the file read again, and wants to look ahead. */
void tks_recorder_decoder_take_ticks(TksRecorderDecoder *decoder);
gboolean tks_recorder_decoder_wants_look_ahead(const TksRecorderDecoder *decoder);

/* Before any record is added: takes the clock and the names from a stream's first description, for
 * the records before that. Returns FALSE once it has passed them. */
gboolean tks_recorder_decoder_look_ahead(TksRecorderDecoder *decoder,
                                         const TickscopeRecord *record);

gboolean tks_recorder_decoder_has_clock(const TksRecorderDecoder *decoder);

/* Records were lost here on their way from the target; 0 of them if the number is unknown. */
void tks_recorder_decoder_damage(TksRecorderDecoder *decoder, guint64 count, TksPlace place);

/* Gives the next record's number in its stream, which shows records that are missing and resets. */
void tks_recorder_decoder_count(TksRecorderDecoder *decoder, guint32 number, TksPlace place);

/* Leaves a gap if a capture's source was lost before what was just read. */
void tks_recorder_decoder_follow_break(TksRecorderDecoder *decoder);

/* `damage` is the place of damage that no record has followed, or TKS_NOWHERE. It changes nothing
 * but the catalog and the notes, so more records may follow. */
gboolean tks_recorder_decoder_finish(const TksRecorderDecoder *decoder, TksPlace damage,
                                     GError **error);

gboolean tks_recorder_check_version(guint version, TksPlace place, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TksRecorderDecoder, tks_recorder_decoder_free)
