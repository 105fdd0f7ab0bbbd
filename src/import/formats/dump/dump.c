/* The formats that hold memory, and the choice of what to look for in it. */
#include "import/formats/recorder/memory.h"
#include "import/formats/tfm/array.h"
#include "import/memory/open.h"

static gboolean fail_without_records(const TksImport *import, const TksDumpForm *form,
                                     GError **error)
{
    if (import->options->elf)
        return tks_fail_for_option(
            error, TKS_ERROR_INPUT, "elf",
            _("It holds no recorder buffer, and the file given by --elf has no "
              "variable prof_database. Give the secure image’s ELF file, unstripped."));
    if (form)
        return tks_fail_for_option(
            error, TKS_ERROR_INPUT, "elf",
            _("This memory dump holds no recorder buffer and does not start with a "
              "TF-M profiler record. If it is all of a TF-M firmware’s RAM, give the "
              "firmware with --elf."));
    return tks_fail_for_option(
        error, TKS_ERROR_UNKNOWN, "elf",
        _("No reader recognises this file. For a RAM image, give the firmware with "
          "--elf and the image’s address with --base. Otherwise give the format with "
          "--format, a log’s layout with --pattern, or the encoding of text such as "
          "UTF-16 with --encoding."));
}

static gboolean read_as(TksImport *import, const TksDumpForm *form, GError **error)
{
    g_autoptr(TksImage) image = tks_dump_open_as(import, form, error);
    guint64 address;

    if (!image)
        return FALSE;
    if (tks_tfm_has_symbol(image))
        return tks_tfm_read_array(import, image, error);
    if (tks_recorder_find(import, image, &address))
        return tks_recorder_read_memory(import, image, address, error);
    if (form && !import->options->elf && tks_tfm_starts_image(image))
        return tks_tfm_read_array(import, image, error);
    return fail_without_records(import, form, error);
}

/* A recorder's buffer may lie beyond the head of a large image. */
static TksFit probe_ram(const TksProbe *probe)
{
    /* RAM that is mostly a fill pattern passes for text, but for its NULs. */
    if (probe->options->elf &&
        (!probe->is_text || (memchr(probe->head.data, 0, probe->head.length) &&
                             !tks_dump_find_form(probe, TKS_FIT_SPECIFIC))))
        return TKS_FIT_MAGIC;
    return probe->is_text || probe->is_whole ? TKS_FIT_NONE : TKS_FIT_REMOTE;
}

static gboolean read_ram(TksImport *import, GError **error)
{
    return read_as(import, NULL, error);
}

const TksFormat tks_format_ram_image = {"ram-image", TRUE, probe_ram, read_ram};

#define DEFINE_FORMAT(form, name)                                                                  \
    static TksFit probe_##form(const TksProbe *probe)                                              \
    {                                                                                              \
        return tks_dump_##form.probe(probe);                                                       \
    }                                                                                              \
    static gboolean read_##form(TksImport *import, GError **error)                                 \
    {                                                                                              \
        return read_as(import, &tks_dump_##form, error);                                           \
    }                                                                                              \
    const TksFormat tks_format_##form = {name, TRUE, probe_##form, read_##form}

DEFINE_FORMAT(intel_hex, "intel-hex");
DEFINE_FORMAT(s_records, "s-records");
DEFINE_FORMAT(gdb_print, "gdb-print");
DEFINE_FORMAT(words, "memory-words");
