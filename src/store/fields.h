/* A record's fields are a string of bytes. If its event has a layout, they are a C struct as the
 * source wrote it, so that importing is a copy. Otherwise they are a list of tagged values. Field
 * names are numbers from the catalog. */
#pragma once

#include "base/value.h"

/* Profiles store the numbers of both enums. */
typedef enum {
    TKS_SLOT_SIGNED,
    TKS_SLOT_UNSIGNED,
    TKS_SLOT_CHARS, /* up to the first NUL, without a final newline */
    TKS_SLOT_ARRAY, /* of `element_size` integers, shown as hex text */
    TKS_N_SLOT_TYPES,
} TksSlotType;

typedef enum {
    TKS_PLACE_FIXED,    /* `size` bytes at `offset` */
    TKS_PLACE_REST,     /* from `offset` to the end */
    TKS_PLACE_LOCATED,  /* the u32 at `offset` holds length << 16 | position */
    TKS_PLACE_RELATIVE, /* the same, with the position counted from after that u32 */
    TKS_N_PLACES,
} TksSlotPlace;

typedef struct {
    guint32 name;
    TksSlotType type;
    TksSlotPlace place;
    guint32 offset;
    guint32 size;
    guint32 element_size;
    guint64 mask; /* if not 0, an integer is these bits, shifted down */
    GStrv labels; /* nullable, owned: an integer that indexes these is that text */
} TksSlot;

typedef struct {
    gboolean big_endian;
    GArray *slots; /* TksSlot */
} TksLayout;

TksLayout *tks_layout_new(gboolean big_endian);
void tks_layout_free(TksLayout *layout);

/* Appends to a tagged list. A missing value adds nothing. */
void tks_fields_append(GString *fields, guint32 name, const TksValue *value);

/* Changes each name in a tagged list that is below `n_names` to its entry in `names`. */
void tks_fields_rename(GString *fields, const guint32 *names, guint n_names);

typedef struct {
    const TksLayout *layout; /* NULL for a tagged list */
    const guint8 *bytes;
    gsize size;
    gsize position; /* of tks_fields_next(); starts at 0 */
} TksFields;

/* Both check every bound, and pass over a field that lies outside the bytes. A text points into
 * the bytes, the layout or `buffer`. */
gboolean tks_fields_next(TksFields *fields, GString *buffer, guint32 *name, TksValue *value);
TksValue tks_fields_get(const TksFields *fields, guint32 name, GString *buffer);

/* tks_fields_get() for each of the distinct `names`, in one pass. */
void tks_fields_get_several(const TksFields *fields, const guint32 *names, guint n_names,
                            GString *buffer, TksValue *values);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TksLayout, tks_layout_free)
