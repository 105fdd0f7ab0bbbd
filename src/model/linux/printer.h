/* Prints a trace.dat's records as the kernel would. */
#pragma once

#include "store/read/profile.h"

/* For one thread, and one source's records. It must not outlive the profile. */
typedef struct TksKernelPrinter TksKernelPrinter;

TksKernelPrinter *tks_kernel_printer_new(TksProfile *profile, guint source);
void tks_kernel_printer_free(TksKernelPrinter *printer);

/* For a record whose event has a layout. FALSE if its print format is missing, damaged or beyond
 * libtraceevent. The text lasts until the next call. */
gboolean tks_kernel_printer_print(TksKernelPrinter *printer, const TksRecord *record,
                                  TksText *text);
