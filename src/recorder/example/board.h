/* Arm's MPS2 board with the AN385 image, a Cortex-M3, as QEMU models it. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#define BOARD_HZ 25000000U

typedef enum {
    BOARD_TIMER_0,
    BOARD_TIMER_1,
} BoardTimer;

#define BOARD_TIMER_IRQ(timer) (8 + (timer))

/* The firmware defines these. When it returns, the board is reset. */
void firmware_main(void);
void timer_0_handler(void);
void timer_1_handler(void);
void systick_handler(void);
void pendsv_handler(void); /* optional */

/* Counts down from `ticks`, interrupts, and does so again. It also acknowledges an interrupt. */
void board_timer_start(BoardTimer timer, uint32_t ticks);
void board_timer_acknowledge(BoardTimer timer);
void board_timer_stop(BoardTimer timer);
uint32_t board_timer_read(BoardTimer timer);

/* Counts up freely, at the core's rate. */
#define BOARD_COUNTER ((volatile uint32_t *)0x40028018U)

void board_reset(void);

/* A TickscopeWrite to the first UART. */
void board_write(const void *bytes, size_t size, void *context);
