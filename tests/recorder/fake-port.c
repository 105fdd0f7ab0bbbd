#include "fake-port.h"

guint64 fake_time;

static TickscopeClock fake_clock;
static guint32 lock_depth;
static guint32 *buffer;
static gsize buffer_size;

uint32_t tickscope_port_clock(void)
{
    guint32 elapsed = (guint32)(fake_time % ((guint64)fake_clock.top + 1));

    g_assert_cmpuint(lock_depth, >, 0);
    return fake_clock.counts_down ? fake_clock.top - elapsed : elapsed;
}

uint32_t tickscope_port_lock(void)
{
    return lock_depth++;
}

void tickscope_port_unlock(uint32_t state)
{
    g_assert_cmpuint(--lock_depth, ==, state);
}

void fake_start(guint n_slots, TickscopeClock clock, TickscopeWhenFull when_full)
{
    guint32 *earlier = buffer;

    fake_time = 0;
    fake_clock = clock;
    buffer_size = sizeof(TickscopeBuffer) + n_slots * sizeof(TickscopeRecord);
    buffer = memset(g_malloc(buffer_size), 0xa5, buffer_size);
    g_assert_true(tickscope_start(buffer, buffer_size, &clock, when_full));
    g_free(earlier);
}

GString *fake_dump(void)
{
    return g_string_new_len((const char *)buffer, (gssize)buffer_size);
}

void fake_write(const void *bytes, size_t size, void *string)
{
    g_assert_cmpuint(lock_depth, ==, 0);
    g_string_append_len(string, bytes, (gssize)size);
}
