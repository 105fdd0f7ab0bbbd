/* The profiler's array as raw bytes. */
#include "import/formats/tfm/array.h"
#include "import/formats/tfm/items.h"
#include "import/memory/open.h"

static TksFit probe(const TksProbe *probe)
{
    if (probe->is_text || probe->head.length < TKS_TFM_ITEM_SIZE)
        return TKS_FIT_NONE;
    for (gsize at = 0; at + TKS_TFM_ITEM_SIZE <= probe->head.length; at += TKS_TFM_ITEM_SIZE) {
        guint32 tag = tks_word_at(probe->head.data + at);

        if (!tks_tfm_tag_is_record(tag) && !tks_tfm_tag_is_unused(tag))
            return TKS_FIT_NONE;
    }
    if (tks_tfm_tag_is_record(tks_word_at(probe->head.data)))
        return TKS_FIT_SPECIFIC;
    return probe->is_whole && tks_tfm_is_empty_array(probe->head) ? TKS_FIT_REMOTE : TKS_FIT_NONE;
}

/* With --format tfm, this is given the other forms of dump too. */
static gboolean read_dump(TksImport *import, GError **error)
{
    g_autoptr(TksImage) image = tks_dump_open(import, error);

    return image && tks_tfm_read_array(import, image, error);
}

const TksFormat tks_format_tfm = {"tfm", FALSE, probe, read_dump};
