/* The .sr files of PulseView and sigrok-cli: a zip archive with a key file `metadata`, and the
 * samples in the member logic-1, or in logic-1-1, logic-1-2 and so on. */
#include "import/formats/logic/waveform.h"
#include "import/formats/logic/zip-source.h"
#include "import/text/lex.h"

#define DEVICE "device 1"

enum {
    MAX_METADATA_BYTES = 1 << 20,
    MAX_SAMPLE_BYTES = 64,
    BLOCK_SIZE = 256 << 10,
    FREE_EXPANSION = 256 << 20,
    MAX_EXPANSION = 1100, /* a little more than deflate can reach, as an idle line does */
};

typedef struct {
    guint bit;
    TksWaveform waveform;
} Probe;

typedef struct {
    TksImport *import;
    zip_t *zip;
    TksClock rate;
    gsize sample_size;
    GArray *probes;
    guint64 room; /* for unpacked bytes */

    guint8 *bytes;     /* the sample before, and then those that are yet to be looked at */
    gsize held;        /* after the sample before */
    guint64 n_samples; /* that were looked at */
} Session;

typedef struct {
    gint64 number; /* 0 for the only one */
    zip_uint64_t index;
} Chunk;

/* Besides the chunks of logic samples. */
static gboolean is_known_member(TksText name)
{
    return tks_text_has_prefix(name, "version") || tks_text_has_prefix(name, "metadata") ||
           tks_text_has_prefix(name, "analog-");
}

static TksFit probe(const TksProbe *probe)
{
    const gsize name_at = 30;
    TksText first = probe->head;

    if (first.length < name_at || !tks_text_has_prefix(first, "PK\3\4"))
        return TKS_FIT_NONE;
    tks_lex_take(&first, name_at);
    return is_known_member(first) || tks_text_has_prefix(first, "logic-1") ? TKS_FIT_MAGIC
                                                                           : TKS_FIT_NONE;
}

static gboolean fail_damaged(const char *member, const char *complaint, GError **error)
{
    g_autofree char *shown = tks_text_excerpt(tks_text(member));

    return tks_fail(error, TKS_ERROR_INPUT, _("The session’s member “%s” cannot be read: %s."),
                    shown, complaint);
}

static GKeyFile *read_metadata(zip_t *zip, GError **error)
{
    g_autoptr(zip_file_t) member = zip_fopen(zip, "metadata", 0);
    g_autofree char *text = g_malloc(MAX_METADATA_BYTES);
    zip_int64_t length = member ? zip_fread(member, text, MAX_METADATA_BYTES) : -1;
    g_autoptr(GKeyFile) keys = g_key_file_new();
    g_autofree char *valid = NULL;

    if (length < 0 || zip_fread(member, text, 1) != 0) {
        fail_damaged("metadata", member ? zip_file_strerror(member) : zip_strerror(zip), error);
        return NULL;
    }
    valid = tks_text_dup((TksText){text, (gsize)length});
    if (g_key_file_load_from_data(keys, valid, strlen(valid), 0, NULL) &&
        g_key_file_has_group(keys, DEVICE))
        return g_steal_pointer(&keys);
    g_set_error(error, TKS_ERROR, TKS_ERROR_INPUT,
                _("Its metadata is not that of a sigrok session."));
    return NULL;
}

static void add_probes(Session *session, GKeyFile *keys)
{
    TksImport *import = session->import;
    g_auto(GStrv) names = g_key_file_get_keys(keys, DEVICE, NULL, NULL);

    for (char **key = names; *key; key++) {
        g_autofree char *name = g_key_file_get_string(keys, DEVICE, *key, NULL);
        TksText rest = tks_text(*key);
        gint32 number;

        if (tks_lex_literal(&rest, "analog") && tks_lex_is_digits(rest)) {
            tks_notes_count(import->notes, "analogue", TKS_NOWHERE,
                            _("Analogue channels were skipped."));
        } else if (!tks_lex_literal(&rest, "probe") || !tks_lex_id(&rest, &number)) {
            continue;
        } else if (number == 0 || (gsize)number > 8 * session->sample_size ||
                   session->probes->len >= 8 * MAX_SAMPLE_BYTES) {
            tks_notes_count(import->notes, "bad-probe", TKS_NOWHERE,
                            _("A channel that the samples have no bit for was skipped."));
        } else {
            Probe added = {(guint)number - 1,
                           tks_waveform_new(import->catalog,
                                            tks_text(name && *g_strstrip(name) ? name : *key))};

            g_array_append_val(session->probes, added);
        }
    }
    if (g_key_file_has_group(keys, "device 2"))
        tks_notes_add(import->notes, "other-device", 1,
                      _("Only the session’s first device was read."));
}

static gboolean describe_capture(Session *session, GKeyFile *keys, GError **error)
{
    g_autofree char *rate = g_key_file_get_value(keys, DEVICE, "samplerate", NULL);
    int sample_size = g_key_file_get_integer(keys, DEVICE, "unitsize", NULL);

    if (!g_key_file_has_key(keys, DEVICE, "unitsize", NULL))
        return tks_fail(error, TKS_ERROR_INPUT,
                        _("The session has no digital channels, and analogue ones are not read."));
    if (sample_size < 1 || sample_size > MAX_SAMPLE_BYTES)
        return tks_fail(error, TKS_ERROR_INPUT, _("The session’s unitsize must be from 1 to %d."),
                        MAX_SAMPLE_BYTES);
    session->sample_size = (gsize)sample_size;
    if (rate)
        tks_clock_parse(g_strstrip(rate), &session->rate, NULL);
    tks_waveforms_set_rate(session->import, &session->rate);
    add_probes(session, keys);
    return TRUE;
}

static gboolean add_sample(Session *session, const guint8 *sample, guint64 number, GError **error)
{
    TksTime time;

    if (!tks_waveforms_time_of_sample(&session->rate, number, &time))
        return tks_fail(error, TKS_ERROR_INPUT, _("Its times do not fit 64 bits of nanoseconds."));
    for (guint i = 0; i < session->probes->len; i++) {
        Probe *known = &g_array_index(session->probes, Probe, i);
        TksLevel level =
            sample[known->bit / 8] >> known->bit % 8 & 1 ? TKS_LEVEL_HIGH : TKS_LEVEL_LOW;

        if (level != known->waveform.level &&
            !tks_waveform_set(&known->waveform, session->import, time, level, error))
            return FALSE;
    }
    return TRUE;
}

/* The first place from `at` on where the two differ, or `end`. */
static gsize find_difference(const guint8 *a, const guint8 *b, gsize at, gsize end)
{
    while (at + 8 <= end && memcmp(a + at, b + at, 8) == 0)
        at += 8;
    while (at < end && a[at] == b[at])
        at++;
    return at;
}

/* Looks only at the samples that differ from the one before. A part of a sample stays held. */
static gboolean add_held_samples(Session *session, GError **error)
{
    gsize size = session->sample_size;
    gsize whole = session->held / size * size;
    guint8 *samples = session->bytes + size;

    for (gsize at = 0; at < whole; at += size) {
        if (at > 0 || session->n_samples > 0)
            at = find_difference(session->bytes, samples, at, whole) / size * size;
        if (at < whole && !add_sample(session, samples + at, session->n_samples + at / size, error))
            return FALSE;
    }
    session->n_samples += whole / size;
    session->held -= whole;
    memmove(session->bytes, session->bytes + whole, size + session->held);
    return TRUE;
}

static gboolean read_chunk(Session *session, zip_uint64_t index, const TksJob *job, GError **error)
{
    g_autoptr(zip_file_t) member = zip_fopen_index(session->zip, index, 0);
    zip_stat_t status;
    guint64 done = 0;

    if (zip_stat_index(session->zip, index, 0, &status) != 0 || !member)
        return fail_damaged(zip_get_name(session->zip, index, 0), zip_strerror(session->zip),
                            error);
    for (;;) {
        zip_int64_t got =
            zip_fread(member, session->bytes + session->sample_size + session->held, BLOCK_SIZE);

        if (got <= 0)
            return got == 0 || fail_damaged(status.name, zip_file_strerror(member), error);
        if ((guint64)got > session->room)
            return tks_fail(error, TKS_ERROR_LIMIT, _("It unpacks to more than %d times its size."),
                            MAX_EXPANSION);
        session->room -= (guint64)got;
        session->held += (gsize)got;
        done += (guint64)got;
        if (!tks_job_step(job, _("Reading"), (double)done / (double)MAX(status.size, 1), error) ||
            !add_held_samples(session, error))
            return FALSE;
    }
}

static int compare_chunks(gconstpointer a, gconstpointer b)
{
    gint64 x = ((const Chunk *)a)->number, y = ((const Chunk *)b)->number;

    return (x > y) - (x < y);
}

/* By their numbers, since neither the archive's order nor the alphabet's is safe. */
static GArray *list_chunks(zip_t *zip, GKeyFile *keys, TksNotes *notes)
{
    g_autofree char *stem = g_key_file_get_value(keys, DEVICE, "capturefile", NULL);
    GArray *chunks = g_array_new(FALSE, FALSE, sizeof(Chunk));
    zip_int64_t count = zip_get_num_entries(zip, 0);

    for (zip_uint64_t i = 0; i < (zip_uint64_t)count; i++) {
        const char *name = zip_get_name(zip, i, ZIP_FL_ENC_RAW);
        TksText rest = tks_text(name ? name : "");
        Chunk chunk = {0, i};

        if (tks_lex_literal(&rest, stem ? g_strstrip(stem) : "logic-1") &&
            (rest.length == 0 ||
             (tks_lex_char(&rest, '-') && tks_lex_count(&rest, &chunk.number) && rest.length == 0)))
            g_array_append_val(chunks, chunk);
        else if (!name || !is_known_member(tks_text(name)))
            tks_notes_count(
                notes, "other-member", TKS_NOWHERE,
                _("The archive has members that are no part of the session. They were skipped."));
    }
    g_array_sort(chunks, compare_chunks);
    return chunks;
}

static gboolean read_chunks(Session *session, const GArray *chunks, GError **error)
{
    for (guint i = 0; i < chunks->len; i++) {
        const Chunk *chunk = &g_array_index(chunks, Chunk, i);
        TksJob part =
            tks_job_part(session->import->job, (double)i / chunks->len, (i + 1.0) / chunks->len);

        if (chunk->number != i + 1 && (chunk->number != 0 || chunks->len > 1)) {
            tks_notes_add(
                session->import->notes, "missing-chunk", chunks->len - i,
                _("Chunk %u of the samples is missing, so the times of the later ones are "
                  "unknown, and they were skipped."),
                i + 1);
            return TRUE;
        }
        if (!read_chunk(session, chunk->index, &part, error))
            return FALSE;
    }
    if (session->held > 0)
        tks_notes_add(session->import->notes, "cut-sample", 1,
                      _("The last sample is cut short, and was skipped."));
    return TRUE;
}

static gboolean read_session(TksImport *import, GError **error)
{
    guint64 size = 0;
    g_autoptr(zip_t) zip = tks_zip_open(import, &size, error);
    g_autoptr(GKeyFile) keys = zip ? read_metadata(zip, error) : NULL;
    g_autoptr(GArray) probes = g_array_new(FALSE, FALSE, sizeof(Probe));
    g_autofree guint8 *bytes = g_malloc0(2 * MAX_SAMPLE_BYTES + BLOCK_SIZE);
    g_autoptr(GArray) chunks = NULL;
    Session session = {import, zip, .probes = probes, .room = FREE_EXPANSION + MAX_EXPANSION * size,
                       .bytes = bytes};

    tks_waveforms_start(import);
    if (!keys || !describe_capture(&session, keys, error))
        return FALSE;
    chunks = list_chunks(zip, keys, import->notes);
    if (!read_chunks(&session, chunks, error))
        return FALSE;
    tks_waveforms_finish(import);
    return TRUE;
}

const TksFormat tks_format_sigrok_session = {
    .name = "sigrok", .probe = probe, .read = read_session};
