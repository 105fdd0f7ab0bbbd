#include "import/reader/options.h"

#include <glib/gi18n.h>

#define MEMBER(name) G_STRUCT_OFFSET(TksImportOptions, name), FALSE

const TksOption tks_import_option_table[] = {
    {"clock", "RATE", N_("Clock rate, such as 64MHz, to show cycles as time"), MEMBER(clock)},
    {"overhead", "N", N_("Cost of one checkpoint: N, or LANE=N,LANE=N"), MEMBER(overhead)},
    {"format", "NAME", N_("Read the file as this format"), MEMBER(format)},
    {"counter-bits", "N", N_("The counter wraps after N bits"), MEMBER(counter_bits)},
    {"counter-modulus", "M", N_("The counter has M different values"), MEMBER(counter_modulus)},
    {"counter-down", NULL, N_("The counter counts down"), MEMBER(counter_down)},
    {"restarts", NULL, N_("Each step back in time starts a new run"), MEMBER(restarts)},
    {"columns", "ROLE=NAME,…", N_("A table’s columns, such as time=Zeit,event=Marke"),
     MEMBER(columns)},
    {"decimal-mark", "MARK", N_("A table’s decimal mark: point or comma"), MEMBER(decimal_mark)},
    {"time-unit", "UNIT", N_("The unit of times that have none: s, ms, us, ns or ticks"),
     MEMBER(time_unit)},
    {"encoding", "NAME", N_("The text encoding, if it is not UTF-8"), MEMBER(encoding)},
    {"pattern", "REGEX", N_("Read a log by the groups time, event, lane, duration and value"),
     MEMBER(pattern)},
    {"names", "FILE", N_("Name the checkpoints from this C header"), MEMBER(names)},
    {"elf", "FILE", N_("The firmware’s ELF file, for a RAM image"), MEMBER(elf)},
    {"base", "ADDRESS", N_("The address at which a RAM image starts"), MEMBER(base)},
    {0},
};

void tks_import_options_clear(TksImportOptions *options)
{
    tks_options_clear(tks_import_option_table, options);
}

gboolean tks_import_option_shapes_records(const TksOption *option)
{
    return option->offset >= G_STRUCT_OFFSET(TksImportOptions, format);
}

gboolean tks_import_option_is_path(const TksOption *option)
{
    return g_strcmp0(option->argument, "FILE") == 0;
}
