/* Opens a trace with libbabeltrace2's ctf.fs. */
#pragma once

#include <babeltrace2/babeltrace.h>

/* The library refuses a whole trace if one file ends inside a packet or has a damaged one. Such
 * files in `folder` are replaced by their sound beginning, so it must hold only links. Returns
 * NULL after sending the reason. */
const bt_component_source *tks_ctf_open_source(const char *folder, bt_graph **graph);
