/* Built with ThreadSanitizer. Threads come and go, and record faster than their small buffers are
 * drained. Usage: threads FILE THREADS RECORDS */
#include "tickscope-linux.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    MAX_THREADS = 16,
    BURST = 300,
};

static long n_records;

static void *record(void *name)
{
    tickscope_linux_name_thread(name);
    for (long i = 0; i < n_records; i++) {
        TICKSCOPE_CHECKPOINT_VALUE(0, 1, i);
        if (i % BURST == BURST - 1)
            usleep(1000);
    }
    return NULL;
}

int main(int argc, char **argv)
{
    long n_threads = argc == 4 ? strtol(argv[2], NULL, 10) : 0;
    pthread_t threads[MAX_THREADS];
    char names[MAX_THREADS][32];

    if (n_threads < 1 || n_threads > MAX_THREADS ||
        !tickscope_linux_start(argv[1], &(TickscopeLinuxOptions){TICKSCOPE_PAGE_FAULTS, 512}))
        return EXIT_FAILURE;
    n_records = strtol(argv[3], NULL, 10);
    for (int i = 0; i < n_threads; i++) {
        snprintf(names[i], sizeof names[i], "worker %d", i);
        if (pthread_create(&threads[i], NULL, record, names[i]) != 0)
            return EXIT_FAILURE;
        usleep(2000);
    }
    tickscope_freeze();
    usleep(2000);
    tickscope_resume();
    for (int i = 0; i < n_threads; i++)
        pthread_join(threads[i], NULL);
    return tickscope_linux_stop() ? EXIT_SUCCESS : EXIT_FAILURE;
}
