/* A recording from its start to its stop: the file, the threads' lanes and the draining thread. */
#include "lane.h"
#include "tickscope-linux.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <unistd.h>

enum {
    DEFAULT_RECORDS = 1 << 16,
    DRAIN_PERIOD_NS = 1000000,
    CALIBRATION_ROUNDS = 256,
    FROZEN = 1, /* added to a session's number, which is even */
};

/* The session's number, or 0 outside one. The hot path reads nothing shared but these. */
static _Alignas(TICKSCOPE_CACHE_LINE) atomic_uint current;
static atomic_bool is_off[UINT8_MAX + 1]; /* by topic */
static _Thread_local TickscopeLane *own_lane __attribute__((tls_model("initial-exec")));

static _Alignas(TICKSCOPE_CACHE_LINE) pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_key_t exit_key;

/* Under the mutex. */
static struct {
    unsigned number;
    int fd; /* -1 outside a session */
    int error;
    TickscopeLinuxOptions options;
    TickscopeLane *lanes;
    pthread_t drainer;
} session = {.fd = -1};

static void write_to_file(const void *bytes, size_t size, void *context)
{
    for (size_t done = 0; done < size && !session.error;) {
        ssize_t written = write(session.fd, (const char *)bytes + done, size - done);

        if (written >= 0)
            done += (size_t)written;
        else if (errno != EINTR)
            session.error = errno;
    }
}

static void write_record(TickscopeRecord record)
{
    write_to_file(&record, sizeof record, NULL);
}

static void write_name(uint32_t kind, uint32_t subject, const char *name)
{
    TickscopeRecord part;

    for (uint32_t start = 0; start < tickscope_name_length(name); start += 8) {
        tickscope_name_part(&part, kind, subject, name, start);
        write_record(part);
    }
}

static void release_own_lane(void *unused)
{
    TickscopeLane *lane = own_lane;

    own_lane = NULL;
    if (lane)
        tickscope_lane_release(lane);
}

static bool add_own_lane(void)
{
    TickscopeLane *lane = tickscope_lane_new(session.number, session.options.records_per_thread,
                                             session.options.counters);

    release_own_lane(NULL);
    if (!lane)
        return false;
    lane->next = session.lanes;
    own_lane = session.lanes = lane;
    pthread_setspecific(exit_key, lane);
    return true;
}

static void write_thread_name(void)
{
    char name[16] = "";

    prctl(PR_GET_NAME, name);
    write_name(TICKSCOPE_KIND_TASK_NAME, own_lane->thread_id, name);
}

/* NULL outside a session. Without the memory for a lane, `n_records` are written off at once. */
static TickscopeLane *find_own_lane(unsigned number, uint32_t n_records)
{
    int callers_errno = errno;

    if (number == 0 || (own_lane && own_lane->session == (number & ~FROZEN)))
        return number ? own_lane : NULL;
    pthread_mutex_lock(&mutex);
    if (session.fd < 0) {
        release_own_lane(NULL);
    } else if (add_own_lane()) {
        write_thread_name();
    } else {
        write_record((TickscopeRecord){TICKSCOPE_KIND_THREAD, (uint32_t)gettid(), 0, 0});
        write_record((TickscopeRecord){TICKSCOPE_KIND_LOSS, 0, n_records, 0});
    }
    pthread_mutex_unlock(&mutex);
    errno = callers_errno;
    return own_lane;
}

/* Never inlined, so that the overhead is measured on a real call. */
__attribute__((noinline)) void tickscope_record(uint32_t tag, uint32_t value)
{
    unsigned number = atomic_load_explicit(&current, memory_order_relaxed);
    TickscopeLane *lane = own_lane;

    if (atomic_load_explicit(&is_off[tag >> 8 & 0xff], memory_order_relaxed) &&
        tickscope_has_topic(tag))
        return;
    if (!lane || lane->session != number) {
        if (!(lane = find_own_lane(number, 1)))
            return;
        if (number & FROZEN) {
            atomic_store(&lane->was_frozen, true);
            atomic_fetch_add(&lane->lost, 1);
            return;
        }
    }
    tickscope_lane_record(lane, tag, value);
}

void tickscope_switch_topic(uint8_t topic, int is_on)
{
    if (atomic_exchange(&is_off[topic], !is_on) != !is_on)
        TICKSCOPE_LOG(TOPIC_SWITCH, topic, 0, is_on != 0);
}

void tickscope_name(uint32_t kind, uint32_t subject, const char *name)
{
    pthread_mutex_lock(&mutex);
    if (session.fd >= 0)
        write_name(kind, subject, name);
    pthread_mutex_unlock(&mutex);
}

void tickscope_linux_name_thread(const char *name)
{
    TickscopeLane *lane = find_own_lane(atomic_load(&current), 0);

    if (lane)
        tickscope_name(TICKSCOPE_KIND_TASK_NAME, lane->thread_id, name);
}

uint64_t tickscope_now(void)
{
    return tickscope_read_clock();
}

void tickscope_freeze(void)
{
    unsigned number = atomic_load(&current);

    if (number)
        atomic_compare_exchange_strong(&current, &number, number | FROZEN);
}

void tickscope_resume(void)
{
    atomic_fetch_and(&current, ~(unsigned)FROZEN);
}

/* A freeze is one loss, so it is told only at its end. */
static void drain_lanes(bool is_frozen, bool is_last)
{
    for (TickscopeLane **link = &session.lanes, *lane; (lane = *link);) {
        bool has_ended = is_last || atomic_load(&lane->owners) == 1;

        tickscope_lane_drain(lane, has_ended || !is_frozen, write_to_file, NULL);
        if (has_ended) {
            *link = lane->next;
            tickscope_lane_release(lane);
        } else {
            link = &lane->next;
        }
    }
}

static void *keep_draining(void *unused)
{
    for (unsigned number; (number = atomic_load(&current));) {
        pthread_mutex_lock(&mutex);
        drain_lanes(number & FROZEN, false);
        pthread_mutex_unlock(&mutex);
        nanosleep(&(struct timespec){0, DRAIN_PERIOD_NS}, NULL);
    }
    return NULL;
}

static uint64_t time_of(const TickscopeRecord *record)
{
    return (uint64_t)record->high << 32 | record->low;
}

/* The least time between two checkpoints in a row. */
static uint32_t measure_overhead(TickscopeLane *lane)
{
    uint64_t least = UINT32_MAX;

    for (int round = 0; round < CALIBRATION_ROUNDS; round++) {
        uint64_t cost;

        tickscope_record(TICKSCOPE_KIND_CHECKPOINT, 0);
        tickscope_record(TICKSCOPE_KIND_CHECKPOINT, 0);
        cost = time_of(&lane->records[1 + lane->counters.count]) - time_of(&lane->records[0]);
        least = cost < least ? cost : least;
        lane->written = lane->lost = 0;
    }
    return (uint32_t)least;
}

/* It takes none of the program's signals. Returns an errno. */
static int start_drainer(void)
{
    sigset_t all, before;
    int error;

    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    error = pthread_create(&session.drainer, NULL, keep_draining, NULL);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return error;
}

/* Returns an errno. */
static int close_session(bool is_frozen)
{
    drain_lanes(is_frozen, true);
    write_record((TickscopeRecord){TICKSCOPE_KIND_STOP, 0, 0, 0});
    if (close(session.fd) != 0 && !session.error)
        session.error = errno;
    session.fd = -1;
    release_own_lane(NULL);
    return session.error;
}

/* Returns an errno. */
static int open_session(const char *path)
{
    session.fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    if (session.fd < 0)
        return errno;
    session.number += 2;
    session.error = add_own_lane() ? 0 : ENOMEM;
    if (!session.error) {
        for (size_t topic = 0; topic <= UINT8_MAX; topic++)
            is_off[topic] = false;
        current = session.number;
        write_record(
            (TickscopeRecord){TICKSCOPE_MAGIC_TAG, TICKSCOPE_MAGIC_VALUE, TICKSCOPE_VERSION, 0});
        write_record(
            (TickscopeRecord){TICKSCOPE_TAG(TICKSCOPE_KIND_CLOCK, TICKSCOPE_NANOSECONDS, 0),
                              1000000000, UINT32_MAX, measure_overhead(own_lane)});
        write_thread_name();
    }
    if (!session.error && !(session.error = start_drainer()))
        return 0;
    current = 0;
    return close_session(false);
}

static void lock_for_fork(void)
{
    pthread_mutex_lock(&mutex);
}

static void unlock_after_fork(void)
{
    pthread_mutex_unlock(&mutex);
}

static void forget_parent(void)
{
    if (session.fd >= 0)
        close(session.fd);
    current = 0;
    session.fd = -1;
    session.lanes = NULL;
    pthread_mutex_unlock(&mutex);
}

static void stop_at_exit(void)
{
    tickscope_linux_stop();
}

static void prepare_process(void)
{
    pthread_key_create(&exit_key, release_own_lane);
    pthread_atfork(lock_for_fork, unlock_after_fork, forget_parent);
    atexit(stop_at_exit);
}

static int succeeds(int error)
{
    if (error)
        errno = error;
    return !error;
}

int tickscope_linux_start(const char *path, const TickscopeLinuxOptions *options)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    int error = EALREADY;

    pthread_once(&once, prepare_process);
    pthread_mutex_lock(&mutex);
    if (session.fd < 0) {
        session.options = options ? *options : (TickscopeLinuxOptions){0};
        if (session.options.records_per_thread == 0)
            session.options.records_per_thread = DEFAULT_RECORDS;
        error = open_session(path);
    }
    pthread_mutex_unlock(&mutex);
    return succeeds(error);
}

int tickscope_linux_stop(void)
{
    unsigned number;
    int error;

    pthread_mutex_lock(&mutex);
    number = atomic_exchange(&current, 0);
    pthread_mutex_unlock(&mutex);
    if (number == 0)
        return 1;
    pthread_join(session.drainer, NULL);
    pthread_mutex_lock(&mutex);
    error = close_session(number & FROZEN);
    pthread_mutex_unlock(&mutex);
    return succeeds(error);
}
