/* A target's memory as a dump shows it: bytes at addresses, perhaps with holes. Every form of dump
 * becomes one of these, so that each kind of record has one decoder. */
#pragma once

#include "import/reader/reader.h"

#define TKS_MAX_IMAGE_BYTES (256 << 20)             /* of a text dump; a raw one is not held */
#define TKS_MAX_ADDRESS (G_MAXUINT64 - G_MAXUINT32) /* so that adding a size cannot overflow */

typedef struct {
    guint64 address;
    guint64 size; /* 0 if unknown */
} TksSymbol;

typedef struct TksImage TksImage;

/* The input's own bytes from address 0. They are streamed, so going back costs a new read. */
TksImage *tks_image_new_raw(TksImport *import);

/* An empty image: put the bytes, in any order, and then finish it. */
TksImage *tks_image_new(TksImport *import);
gboolean tks_image_put(TksImage *image, guint64 address, const guint8 *bytes, gsize size,
                       guint64 line, GError **error);
void tks_image_finish(TksImage *image);

void tks_image_free(TksImage *image);

/* An image that starts at 0 is taken to have only offsets, until this gives it addresses. */
void tks_image_set_base(TksImage *image, guint64 base);
gboolean tks_image_has_given_base(const TksImage *image);
gboolean tks_image_has_addresses(const TksImage *image);

/* The dump itself shows that it stops early. */
void tks_image_set_cut_short(TksImage *image);
gboolean tks_image_is_cut_short(const TksImage *image);

/* The bytes from `address`: at least `size`, unless a hole or the end comes first. Valid until the
 * next call that reads. */
TksText tks_image_view(TksImage *image, guint64 address, gsize size);

/* Moves `address` on to the first byte that the image has. FALSE if there is none. */
gboolean tks_image_skip_hole(TksImage *image, guint64 *address);

/* Where the file has that address. */
TksPlace tks_image_place(const TksImage *image, guint64 address);

void tks_image_add_symbol(TksImage *image, TksText name, TksSymbol symbol);

/* NULL if the name is unknown. */
const TksSymbol *tks_image_find_symbol(const TksImage *image, const char *name);

static inline guint32 tks_word_at(const char *bytes)
{
    guint32 word;

    memcpy(&word, bytes, sizeof word);
    return GUINT32_FROM_LE(word);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TksImage, tks_image_free)
