#include "base/scratch.h"
#include "fuzz/exercise.h"
#include "fuzz/targets.h"
#include "model/recording/recording-file.h"

#define METADATA_END "\n---\n"

void tks_fuzz_ctf(const TksFuzzCase *fuzz)
{
    TksText bytes = fuzz->bytes;
    const char *end =
        bytes.length ? memmem(bytes.data, bytes.length, METADATA_END, strlen(METADATA_END)) : NULL;
    gsize length = end ? (gsize)(end - bytes.data) : 0;
    g_autofree char *scratch = tks_scratch_folder();
    g_autofree char *folder = g_build_filename(scratch, "trace", NULL);
    g_autoptr(TksRecording) recording = NULL;
    g_autoptr(GError) error = NULL;

    if (!end)
        return;
    g_assert_cmpint(g_mkdir_with_parents(folder, 0700), ==, 0);
    g_free(tks_fuzz_write("trace/metadata", (TksText){bytes.data, length}));
    length += strlen(METADATA_END);
    g_free(tks_fuzz_write("trace/stream_0", (TksText){bytes.data + length, bytes.length - length}));
    recording = tks_recording_open(&(TksOpenRequest){.path = folder}, NULL, &error);
    g_assert_true(!recording != !error);
    g_assert_false(g_error_matches(error, TKS_ERROR, TKS_ERROR_DAMAGED));
    if (recording && fuzz->depth != TKS_FUZZ_PARSE)
        tks_fuzz_exercise(recording, fuzz->depth, FALSE);
}
