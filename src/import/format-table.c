#include "import/formats.h"

/* Of formats that fit a file only remotely, the first gets to complain. */
#define FORMATS(X)                                                                                 \
    X(csv)                                                                                         \
    X(tfm)                                                                                         \
    X(tfm_uart)                                                                                    \
    X(trace_dat)                                                                                   \
    X(ftrace)                                                                                      \
    X(chrome_json)                                                                                 \
    X(perfetto)                                                                                    \
    X(ctf)                                                                                         \
    X(systemview)                                                                                  \
    X(perf_script)                                                                                 \
    X(perf_stat)                                                                                   \
    X(intel_hex)                                                                                   \
    X(s_records)                                                                                   \
    X(gdb_print)                                                                                   \
    X(words)                                                                                       \
    X(ram_image)                                                                                   \
    X(zephyr)                                                                                      \
    X(esp_idf)                                                                                     \
    X(dmesg)                                                                                       \
    X(logcat)                                                                                      \
    X(syslog)                                                                                      \
    X(pattern)                                                                                     \
    X(vcd)                                                                                         \
    X(saleae)                                                                                      \
    X(sigrok)                                                                                      \
    X(sigrok_session)                                                                              \
    X(acl_json)                                                                                    \
    X(ittiam)                                                                                      \
    X(cyclictest)                                                                                  \
    X(averages)                                                                                    \
    X(recorder)                                                                                    \
    X(recorder_frames)                                                                             \
    X(recorder_log)

#define DECLARE(name) extern const TksFormat tks_format_##name;
#define LIST(name) &tks_format_##name,

FORMATS(DECLARE)

const TksFormat *const tks_formats[] = {FORMATS(LIST) NULL};
