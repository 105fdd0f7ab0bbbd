/* A port for the core on the host, whose time moves only when a test says so. */
#pragma once

#include "tickscope-recorder.h"

#include <glib.h>

extern guint64 fake_time;

/* Starts the recorder at time 0, in a buffer with room for `n_slots`, names included. */
void fake_start(guint n_slots, TickscopeClock clock, TickscopeWhenFull when_full);

/* The buffer, as a debugger would dump it. */
GString *fake_dump(void);

/* A TickscopeWrite whose context is a GString. */
void fake_write(const void *bytes, size_t size, void *string);

uint32_t tickscope_port_clock(void);
uint32_t tickscope_port_lock(void);
void tickscope_port_unlock(uint32_t state);
