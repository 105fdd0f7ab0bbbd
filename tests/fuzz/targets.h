/* The fuzz targets. Each takes any bytes, and aborts on a fault. See docs/robustness.md. */
#pragma once

#include "import/reader/reader.h"

typedef struct TksFuzzTarget TksFuzzTarget;

/* Each takes far longer than the one before. */
typedef enum {
    TKS_FUZZ_PARSE,
    TKS_FUZZ_ANSWER,
    TKS_FUZZ_PLOT,
} TksFuzzDepth;

typedef struct {
    const TksFuzzTarget *target;
    TksText bytes;
    TksFuzzDepth depth;
} TksFuzzCase;

struct TksFuzzTarget {
    const char *name;
    void (*run)(const TksFuzzCase *fuzz);
    const char *formats[8]; /* the readers that it serves, up to a NULL */
    const char *suffix;     /* nullable: of the files that seed it, where they are no recordings */
};

/* Ends with an entry that has no name. */
extern const TksFuzzTarget tks_fuzz_targets[];

/* Both are NULL if there is none. */
const TksFuzzTarget *tks_fuzz_find_target(const char *name);
const TksFuzzTarget *tks_fuzz_target_of_format(const TksFormat *format);

/* Replaces a file in the cache folder, and returns its path. */
char *tks_fuzz_write(const char *name, TksText bytes);

/* A recording, optionally after a setup and a line "---". */
void tks_fuzz_recording(const TksFuzzCase *fuzz);

/* The same for the recorder's frames. They get fresh checks, so that the damage is decoded. */
void tks_fuzz_frames(const TksFuzzCase *fuzz);

/* A CTF trace: its metadata, a line "---" and its stream. */
void tks_fuzz_ctf(const TksFuzzCase *fuzz);

/* A profile's rows, in the form that tks_fuzz_profile_seed() gives. They get fresh checksums. */
void tks_fuzz_profile(const TksFuzzCase *fuzz);
GString *tks_fuzz_profile_seed(const char *profile_path);

/* The files that go with a recording. */
void tks_fuzz_setup(const TksFuzzCase *fuzz);
void tks_fuzz_elf(const TksFuzzCase *fuzz);
void tks_fuzz_header(const TksFuzzCase *fuzz);
