/* What the recorder's tests ask of a recording. */
#pragma once

#include "support/support.h"

typedef struct {
    TksTime time;
    gint64 value; /* a checkpoint's or a counter's; -1 if it has none */
} Sample;

/* A Sample for each record of the event, in order. `lane` is nullable. */
GArray *samples_of(TksRecording *recording, const char *event, const char *lane);

#define SAMPLE(samples, index) g_array_index(samples, Sample, index)

/* The sum over its gaps. */
guint64 lost_in(const TksRecording *recording);

/* The path of what the build made for the tests. If it is absent, NULL, and the test is skipped. */
const char *product_or_skip(const char *name, const char *needs);

/* Asserts that the program succeeds. */
void run_program(const char *const *arguments);

#define FIRMWARE_NEEDS "arm-none-eabi-gcc and qemu-system-arm"

enum {
    FAST_SHIFT = 5, /* an instruction takes 2^shift ns */
    SLOW_SHIFT = 10,
};

/* Runs it in QEMU, and returns the path of what it sent. */
const char *run_firmware(const char *firmware, int shift, int scenario);
