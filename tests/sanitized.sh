#!/usr/bin/env bash
# Usage: sanitized.sh PROGRAM [ARGUMENT...]
# Runs a test of a sanitized build. The fast unwinder finds the same faults at a third of the cost,
# but its stacks end in the first library, as Debian's have no frame pointers. So a test that fails
# runs again with the slow one, only for its report.
set -uo pipefail

here=$(dirname "$(realpath "$0")")
export G_SLICE=always-malloc UBSAN_OPTIONS=halt_on_error=1:print_stacktrace=1
export LSAN_OPTIONS="suppressions='$here/leaks.supp':print_suppressions=0"

ASAN_OPTIONS=malloc_context_size=10 "$@" && exit
status=$?
echo "Once more, for whole stacks:" >&2
ASAN_OPTIONS=fast_unwind_on_malloc=0:malloc_context_size=20 "$@" >/dev/null
exit "$status"
