/* A tagged value is a u32 of name and type, then a u64: the number, or the length of the text that
 * follows. A number's spelling comes after it, as a text whose name no catalog has. */
#pragma once

#include "base/value.h"

#define TKS_TAG_TYPE_BITS 3
#define TKS_SPELLING_NAME (G_MAXUINT32 >> TKS_TAG_TYPE_BITS)
#define TKS_TAGGED_HEADER (sizeof(guint32) + sizeof(guint64))

static inline guint32 tks_tag(guint32 name, TksValueType type)
{
    return name << TKS_TAG_TYPE_BITS | type;
}

static inline guint32 tks_tag_name(guint32 tag)
{
    return tag >> TKS_TAG_TYPE_BITS;
}

static inline TksValueType tks_tag_type(guint32 tag)
{
    return tag & ((1 << TKS_TAG_TYPE_BITS) - 1);
}

static inline void tks_tagged_load(const guint8 *header, guint32 *tag, guint64 *word)
{
    memcpy(tag, header, sizeof *tag);
    memcpy(word, header + sizeof *tag, sizeof *word);
    *tag = GUINT32_FROM_LE(*tag);
    *word = GUINT64_FROM_LE(*word);
}

static inline void tks_tagged_store(guint8 *header, guint32 tag, guint64 word)
{
    memcpy(header, &(guint32){GUINT32_TO_LE(tag)}, sizeof tag);
    memcpy(header + sizeof tag, &(guint64){GUINT64_TO_LE(word)}, sizeof word);
}
