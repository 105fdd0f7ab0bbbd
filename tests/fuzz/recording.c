#include "fuzz/exercise.h"
#include "fuzz/targets.h"
#include "import/formats.h"
#include "model/recording/recording-file.h"
#include "model/setup/setup-file.h"

#define SETUP_START "[import]\n"
#define SETUP_END "\n---\n"

/* Takes the setup off `bytes`. NULL if it is refused. It never gets to name other files. */
static TksSetup *take_setup(TksText *bytes)
{
    const char *end = tks_text_has_prefix(*bytes, SETUP_START)
                          ? memmem(bytes->data, bytes->length, SETUP_END, strlen(SETUP_END))
                          : NULL;
    gsize length = end ? (gsize)(end - bytes->data) : 0;
    g_autofree char *text = tks_text_dup((TksText){bytes->data, length});
    TksSetup *setup = tks_setup_parse(text, NULL);

    length += end ? strlen(SETUP_END) : 0;
    *bytes = (TksText){bytes->data + length, bytes->length - length};
    for (const TksOption *option = tks_import_option_table; setup && option->name; option++)
        if (tks_import_option_is_path(option))
            tks_option_set(option, &setup->import, NULL, NULL);
    return setup;
}

/* Only the target's own readers get the input. Trying every probe costs more than most readers, so
 * that is left to the inputs that are also imported. */
static const TksFormat *choose_format(const TksFuzzCase *fuzz, TksInput *input,
                                      TksImportOptions *options)
{
    TksProbe probe = {tks_input_peek(input, TKS_PROBE_BYTES), TRUE, TRUE, options};
    guint n_formats = g_strv_length((GStrv)fuzz->target->formats);
    const char *name = fuzz->target->formats[fuzz->bytes.length % n_formats];
    TksFit best = TKS_FIT_NONE;

    probe.head.length = MIN(probe.head.length, TKS_PROBE_BYTES);
    if (fuzz->depth != TKS_FUZZ_PARSE)
        tks_format_choose(input, options, NULL);
    for (const TksFormat *const *format = tks_formats; *format && probe.head.length; format++) {
        TksFit fit = tks_fuzz_target_of_format(*format) == fuzz->target ? (*format)->probe(&probe)
                                                                        : TKS_FIT_NONE;

        name = fit > best ? (*format)->name : name;
        best = MAX(best, fit);
    }
    g_free(options->format);
    options->format = g_strdup(name);
    return tks_format_choose(input, options, NULL);
}

/* One pass of the reader with no writer. FALSE if the input is refused. */
static gboolean survey(const TksFuzzCase *fuzz, const char *path, TksImportOptions *options)
{
    g_autoptr(TksSource) source = tks_source_open(path, NULL, NULL);
    g_autoptr(TksCatalog) catalog = tks_catalog_new();
    g_autoptr(TksNotes) notes = tks_notes_new();
    g_autoptr(GError) error = NULL;
    TksImport import = {.options = options, .source = source, .catalog = catalog, .notes = notes};
    const TksFormat *format = NULL;

    if (source && tks_timebase_init(&import.timebase, options, NULL, NULL) &&
        (import.input = tks_input_new(source, options->encoding, NULL)) &&
        (format = choose_format(fuzz, import.input, options))) {
        gboolean succeeded;

        import.is_sorting = format->is_out_of_order;
        succeeded = format->read(&import, &error);
        g_assert_true(succeeded == (error == NULL) || !tks_input_check(import.input, NULL));
    }
    g_clear_pointer(&import.input, tks_input_free);
    g_clear_pointer(&import.attachment, g_bytes_unref);
    return format && (!error || g_error_matches(error, TKS_ERROR, TKS_ERROR_READ_AGAIN));
}

void tks_fuzz_recording(const TksFuzzCase *fuzz)
{
    TksText bytes = fuzz->bytes;
    g_autoptr(TksSetup) setup = take_setup(&bytes);
    g_autofree char *path = tks_fuzz_write("recording", bytes);
    TksOpenRequest request = {.path = path, .flags = setup, .flags_are_all = TRUE};
    g_autoptr(TksRecording) recording = NULL;
    g_autoptr(GError) error = NULL;

    if (!setup || !survey(fuzz, path, &setup->import) || fuzz->depth == TKS_FUZZ_PARSE)
        return;
    recording = tks_recording_open(&request, NULL, &error);
    g_assert_true(!recording != !error);
    if (recording)
        tks_fuzz_exercise(recording, fuzz->depth, FALSE);
    else if (g_error_matches(error, TKS_ERROR, TKS_ERROR_DAMAGED) && !tks_profile_has_magic(bytes))
        g_assert_no_error(error);
}

void tks_fuzz_elf(const TksFuzzCase *fuzz)
{
    g_auto(TksImportOptions) options = {
        .elf = tks_fuzz_write("elf", fuzz->bytes),
        .base = g_strdup("0x20000000"),
    };

    survey(&(TksFuzzCase){.target = tks_fuzz_find_target("dumps")},
           TKS_TEST_FIXTURES "/dump/psa.ram.bin", &options);
}
