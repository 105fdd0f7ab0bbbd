/* The kernel's symbols, from the text of /proc/kallsyms. */
#pragma once

#include "base/text.h"

typedef struct TksKernelSymbols TksKernelSymbols;

/* `text` is nullable. */
TksKernelSymbols *tks_kernel_symbols_new(GBytes *text);
void tks_kernel_symbols_free(TksKernelSymbols *symbols);

/* The symbol that holds `address`, and where it starts. */
gboolean tks_kernel_symbols_find(const TksKernelSymbols *symbols, guint64 address, TksText *name,
                                 guint64 *start);

TksText tks_kernel_symbols_text(const TksKernelSymbols *symbols);
