/* The records of Tickscope's recorder, whatever they came in. */
#pragma once

#include "import/reader/reader.h"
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

/* Gives the clock ahead of its record, for the records that come before that. */
gboolean tks_recorder_decoder_set_clock(TksRecorderDecoder *decoder, const TickscopeRecord *clock,
                                        TksPlace place, GError **error);

/* Records were lost here on their way from the target; 0 of them if the number is unknown. */
void tks_recorder_decoder_damage(TksRecorderDecoder *decoder, guint64 count, TksPlace place);

/* Gives the next record's number in its stream, which shows records that are missing and resets. */
void tks_recorder_decoder_count(TksRecorderDecoder *decoder, guint32 number, TksPlace place);

gboolean tks_recorder_decoder_finish(TksRecorderDecoder *decoder, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TksRecorderDecoder, tks_recorder_decoder_free)
