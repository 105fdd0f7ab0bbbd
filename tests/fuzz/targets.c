#include "fuzz/targets.h"

#include "base/scratch.h"

#include <glib/gstdio.h>

const TksFuzzTarget tks_fuzz_targets[] = {
    {"tables", tks_fuzz_recording, .formats = {"csv"}},
    {"dumps", tks_fuzz_recording,
     .formats = {"tfm", "tfm-uart", "intel-hex", "s-records", "gdb-print", "memory-words",
                 "ram-image"}},
    {"recorder", tks_fuzz_recording, .formats = {"recorder", "recorder-log"}},
    {"recorder-frames", tks_fuzz_frames, .formats = {"recorder-frames"}},
    {"trace-dat", tks_fuzz_recording, .formats = {"trace.dat"}},
    {"ftrace", tks_fuzz_recording, .formats = {"ftrace"}},
    {"chrome", tks_fuzz_recording, .formats = {"chrome-json"}},
    {"perfetto", tks_fuzz_recording, .formats = {"perfetto"}},
    {"systemview", tks_fuzz_recording, .formats = {"systemview"}},
    {"ctf", tks_fuzz_ctf, .formats = {"ctf"}},
    {"perf", tks_fuzz_recording, .formats = {"perf-script", "perf-stat"}},
    {"logs", tks_fuzz_recording,
     .formats = {"zephyr", "esp-idf", "dmesg", "logcat", "syslog", "pattern"}},
    {"logic", tks_fuzz_recording, .formats = {"vcd", "saleae-csv", "sigrok-csv"}},
    {"sigrok", tks_fuzz_recording, .formats = {"sigrok"}},
    {"benchmarks", tks_fuzz_recording, .formats = {"acl-json", "ittiam", "cyclictest", "averages"}},
    {"elf", tks_fuzz_elf, .suffix = ".elf"},
    {"header", tks_fuzz_header, .suffix = ".h"},
    {"setup", tks_fuzz_setup, .suffix = ".ini"},
    {"profile", tks_fuzz_profile, .suffix = NULL},
    {0},
};

const TksFuzzTarget *tks_fuzz_find_target(const char *name)
{
    for (const TksFuzzTarget *target = tks_fuzz_targets; target->name; target++)
        if (g_strcmp0(target->name, name) == 0)
            return target;
    return NULL;
}

const TksFuzzTarget *tks_fuzz_target_of_format(const TksFormat *format)
{
    for (const TksFuzzTarget *target = tks_fuzz_targets; target->name; target++)
        if (g_strv_contains(target->formats, format->name))
            return target;
    return NULL;
}

char *tks_fuzz_write(const char *name, TksText bytes)
{
    g_autofree char *folder = tks_scratch_folder();
    char *path = g_build_filename(folder, name, NULL);

    g_unlink(path);
    g_assert_true(g_file_set_contents_full(path, bytes.data, (gssize)bytes.length,
                                           G_FILE_SET_CONTENTS_NONE, 0600, NULL));
    return path;
}
