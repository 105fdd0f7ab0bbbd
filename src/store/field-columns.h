/* The tagged fields of many records as columns: all their first fields, then all their second, and
 * so on. The records of one event mostly have the same names in the same order, so that these
 * compress well, and a reader can pass over the fields that it does not want. */
#pragma once

#include "store/chunk-fields.h"

/* FALSE if the records are not all lists that suit this. The caller then drops what was written. */
gboolean tks_field_columns_encode(const TksChunkFields *fields, const guint16 *records, guint n,
                                  TksEncoder *encoder, guint64 *column);

/* Appends the records' fields: at least those marked in the `n_names` of `names`, or all if that is
 * NULL. */
void tks_field_columns_decode(TksChunkFields *fields, const guint16 *records, guint n,
                              const guint8 *names, guint n_names, TksDecoder *decoder);
