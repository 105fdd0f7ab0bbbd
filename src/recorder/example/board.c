#include "board.h"

#define REGISTER(address) (*(volatile uint32_t *)(uintptr_t)(address))
#define TIMER_CONTROL(timer) REGISTER(0x40000000U + 0x1000U * (timer))
#define TIMER_VALUE(timer) REGISTER(0x40000004U + 0x1000U * (timer))
#define TIMER_RELOAD(timer) REGISTER(0x40000008U + 0x1000U * (timer))
#define TIMER_CLEAR(timer) REGISTER(0x4000000cU + 0x1000U * (timer))
#define UART_DATA REGISTER(0x40004000U)
#define UART_STATE REGISTER(0x40004004U)
#define UART_CONTROL REGISTER(0x40004008U)
#define UART_DIVIDER REGISTER(0x40004010U)
#define NVIC_ENABLE REGISTER(0xe000e100U)
#define AIRCR REGISTER(0xe000ed0cU)

#define TIMER_RUN_AND_INTERRUPT 9U
#define UART_TRANSMIT 1U
#define UART_FULL 1U
#define AIRCR_RESET 0x05fa0004U

/* From board.ld. */
extern uint32_t bss_start[], bss_end[], stack_top[];

void board_timer_start(BoardTimer timer, uint32_t ticks)
{
    TIMER_RELOAD(timer) = ticks - 1;
    TIMER_VALUE(timer) = ticks - 1;
    board_timer_acknowledge(timer);
    TIMER_CONTROL(timer) = TIMER_RUN_AND_INTERRUPT;
    NVIC_ENABLE = 1U << BOARD_TIMER_IRQ(timer);
}

void board_timer_acknowledge(BoardTimer timer)
{
    TIMER_CLEAR(timer) = 1;
}

void board_timer_stop(BoardTimer timer)
{
    TIMER_CONTROL(timer) = 0;
    board_timer_acknowledge(timer);
}

uint32_t board_timer_read(BoardTimer timer)
{
    return TIMER_VALUE(timer);
}

void board_write(const void *bytes, size_t size, void *context)
{
    (void)context;
    for (size_t i = 0; i < size; i++) {
        while (UART_STATE & UART_FULL)
            continue;
        UART_DATA = ((const uint8_t *)bytes)[i];
    }
}

void board_reset(void)
{
    for (;;)
        AIRCR = AIRCR_RESET;
}

__attribute__((weak)) void pendsv_handler(void)
{
    board_reset();
}

static void start_board(void)
{
    for (volatile uint32_t *word = bss_start; word < bss_end; word++)
        *word = 0;
    UART_DIVIDER = BOARD_HZ / 115200;
    UART_CONTROL = UART_TRANSMIT;
    firmware_main();
    board_reset();
}

__attribute__((section(".vectors"), used)) static const struct {
    uint32_t *stack;
    void (*handlers[25])(void); /* by exception number, from 1 */
} vectors = {stack_top,
             {start_board, board_reset, board_reset, [13] = pendsv_handler, [14] = systick_handler,
              [15 + BOARD_TIMER_IRQ(BOARD_TIMER_0)] = timer_0_handler,
              [15 + BOARD_TIMER_IRQ(BOARD_TIMER_1)] = timer_1_handler}};
