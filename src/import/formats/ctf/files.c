#include "import/formats/ctf/files.h"

#include "import/io/folder.h"
#include "import/text/lex.h"
#include "store/read/profile.h"

#include <glib/gstdio.h>

enum {
    METADATA_HEAD = 1 << 20,
    /* Where a packet's header has the sizes of its content and of itself, in bits. */
    METADATA_PACKET_SIZES = 24,
    STREAM_HEAD = 4096,
    SWITCHED_OUT = 0x10,
    SWITCHED_IN = 0x11,
    THREAD_EVENT_SIZE = 29, /* with an id of one byte */
};

gboolean tks_ctf_starts_with_packet(TksText head)
{
    return tks_text_has_prefix(head, "\xc1\x1f\xfc\xc1") ||
           tks_text_has_prefix(head, "\xc1\xfc\x1f\xc1");
}

/* The id of a thread event is followed by the thread's, and by 20 bytes of name. */
static gboolean is_thread_event(const char *id, guint8 wanted, gsize id_size)
{
    const char *name = id + id_size + 4;

    return (guint8)*id == wanted && (id_size == 1 || id[1] == 0) && g_ascii_isgraph(*name) &&
           name[19] == 0;
}

guint tks_ctf_count_zephyr_switches(TksText bytes)
{
    guint count = 0;

    for (gsize i = 0; i + 2 * (gsize)(THREAD_EVENT_SIZE + 1) <= bytes.length; i++)
        for (gsize id_size = 1; id_size <= 2 && bytes.data[i] == SWITCHED_OUT; id_size++)
            count += is_thread_event(bytes.data + i, SWITCHED_OUT, id_size) &&
                     is_thread_event(bytes.data + i + THREAD_EVENT_SIZE + id_size - 1, SWITCHED_IN,
                                     id_size);
    return count;
}

/* Without a magic number, only what is plainly something else can be told from a stream. */
static gboolean is_stream(TksText head, gboolean has_magic)
{
    const char *end;

    if (has_magic)
        return tks_ctf_starts_with_packet(head);
    g_utf8_validate_len(head.data, head.length, &end);
    if (head.data + head.length - end < (head.length == STREAM_HEAD ? 4 : 1))
        return FALSE;
    return !tks_profile_has_magic(head) && !tks_text_has_prefix(head, "\177ELF") &&
           !tks_text_has_prefix(head, "\211PNG") && !tks_text_has_prefix(head, "%PDF");
}

static void add_streams(TksCtfFiles *files, const char *folder, gboolean has_magic, TksNotes *notes)
{
    g_autoptr(GPtrArray) paths = tks_folder_list_files(folder);

    for (guint i = 0; i < paths->len; i++) {
        const char *path = paths->pdata[i];
        g_autofree char *name = g_filename_display_basename(path);
        g_autofree char *shown = tks_text_printable(name);
        g_autoptr(GBytes) head = tks_file_read_head(path, STREAM_HEAD);
        GStatBuf status;

        if (g_str_equal(name, TKS_FOLDER_METADATA) || g_str_has_suffix(name, ".ini") ||
            g_stat(path, &status) != 0 || status.st_size == 0)
            continue;
        if (is_stream(tks_text_of_bytes(head), has_magic)) {
            g_ptr_array_add(files->paths, g_strdup(path));
            files->size += (guint64)status.st_size;
        } else {
            tks_notes_count(notes, "stray-file", TKS_NOWHERE,
                            _("“%s” cannot be read as a stream of the trace, and was skipped."),
                            shown);
        }
    }
}

static gboolean matches(TksText text, const char *pattern)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);

    return g_regex_match_full(regex, text.data, (gssize)text.length, 0, 0, NULL, NULL);
}

/* LTTng writes its metadata in packets. libbabeltrace2 never returns from one that stops short. */
static gboolean has_cut_packet(const char *path)
{
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, NULL);
    g_autoptr(GBytes) bytes = file ? g_mapped_file_get_bytes(file) : NULL;
    TksText rest = tks_text_of_bytes(bytes);
    gboolean big_endian = tks_text_has_prefix(rest, TKS_METADATA_MAGIC_BIG);

    if (!big_endian && !tks_text_has_prefix(rest, TKS_METADATA_MAGIC_LITTLE))
        return FALSE;
    while (rest.length >= TKS_METADATA_PACKET_HEADER) {
        guint32 sizes[2];

        memcpy(sizes, rest.data + METADATA_PACKET_SIZES, sizeof sizes);
        for (guint i = 0; i < G_N_ELEMENTS(sizes); i++)
            sizes[i] = (big_endian ? GUINT32_FROM_BE(sizes[i]) : GUINT32_FROM_LE(sizes[i])) / 8;
        if (sizes[0] < TKS_METADATA_PACKET_HEADER || sizes[0] > MIN(sizes[1], rest.length))
            return TRUE;
        tks_lex_take(&rest, MIN(sizes[1], rest.length));
    }
    return FALSE;
}

gboolean tks_ctf_files_list(TksCtfFiles *files, const char *folder, TksNotes *notes, GError **error)
{
    char *path = g_build_filename(folder, TKS_FOLDER_METADATA, NULL);
    g_autoptr(GBytes) bytes = tks_file_read_head(path, METADATA_HEAD);
    TksText metadata = tks_text_of_bytes(bytes);

    *files = (TksCtfFiles){.paths = g_ptr_array_new_with_free_func(g_free)};
    g_ptr_array_add(files->paths, path);
    if (tks_folder_metadata_version(metadata) == 2)
        return tks_fail(error, TKS_ERROR_INPUT,
                        _("This trace is in CTF 2, and only CTF 1.8 can be read. Record it again "
                          "with “lttng create --trace-format=ctf-1.8”."));
    if (has_cut_packet(path))
        return tks_fail(error, TKS_ERROR_INPUT,
                        _("The trace’s metadata is cut off or damaged. Copy it again from where "
                          "the trace was made."));
    files->is_zephyr = matches(metadata, "\\b(thread_switched_in|func_entry_with_context)\\b");
    files->has_narrow_time =
        files->is_zephyr && matches(metadata, "event_header\\s*\\{\\s*uint32_t\\s+timestamp");
    add_streams(
        files, folder,
        matches(metadata, "(?s)packet\\.header\\s*:=\\s*struct\\s*\\{.{0,400}?\\bmagic\\s*;"),
        notes);
    return TRUE;
}

void tks_ctf_files_clear(TksCtfFiles *files)
{
    g_clear_pointer(&files->paths, g_ptr_array_unref);
}
