/* The cost of a checkpoint on Linux, against a bare read of the same clock. */
#include "tickscope-linux.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

enum {
    ROUNDS = 101,
    CALLS = 20000,
    PAUSE_US = 4000, /* for the drain, since a dropped record would be cheaper than a kept one */
};

static double time_clock_reads(void)
{
    uint64_t start = tickscope_now();
    struct timespec now;

    for (int i = 0; i < CALLS; i++)
        clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)(tickscope_now() - start) / CALLS;
}

static double time_checkpoints(void)
{
    uint64_t start = tickscope_now();

    for (int i = 0; i < CALLS; i++)
        TICKSCOPE_CHECKPOINT(0, 1);
    return (double)(tickscope_now() - start) / CALLS;
}

static int compare(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median(double *values)
{
    qsort(values, ROUNDS, sizeof *values, compare);
    return values[ROUNDS / 2];
}

/* Returns how many checkpoints the file holds. */
static long count_checkpoints(FILE *file)
{
    long count = 0;

    for (TickscopeRecord record; fread(&record, sizeof record, 1, file) == 1;)
        count += (record.tag & 0xff) == TICKSCOPE_KIND_CHECKPOINT;
    return count;
}

int main(void)
{
    double reads[ROUNDS], checkpoints[ROUNDS];
    FILE *file = tmpfile();
    char path[32];

    snprintf(path, sizeof path, "/proc/self/fd/%d", file ? fileno(file) : -1);
    if (!file || !tickscope_linux_start(path, &(TickscopeLinuxOptions){0, (size_t)8 * CALLS})) {
        perror("recorder-bench");
        return EXIT_FAILURE;
    }
    for (int round = 0; round < ROUNDS; round++) {
        usleep(PAUSE_US);
        reads[round] = time_clock_reads();
        usleep(PAUSE_US);
        checkpoints[round] = time_checkpoints();
    }
    if (!tickscope_linux_stop()) {
        perror("recorder-bench");
        return EXIT_FAILURE;
    }
    printf("clock read  %6.1f ns\ncheckpoint  %6.1f ns\nratio       %6.2f\n", median(reads),
           median(checkpoints), median(checkpoints) / median(reads));
    printf("Medians of %d alternating runs of %d calls; %ld checkpoints were dropped.\n", ROUNDS,
           CALLS, (long)ROUNDS * CALLS - count_checkpoints(file));
    return fclose(file) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
