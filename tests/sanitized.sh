#!/usr/bin/env bash
# Usage: sanitized.sh PROGRAM [ARGUMENT...]
# Runs a test of a sanitized build. Recording and naming the stack of every allocation would take
# most of the time, so the first run keeps only the caller's address. That finds the same faults. A
# test that fails runs again with whole stacks, only for its report.
set -uo pipefail

here=$(dirname "$(realpath "$0")")
export G_SLICE=always-malloc UBSAN_OPTIONS=halt_on_error=1:print_stacktrace=1
export LSAN_OPTIONS="suppressions='$here/leaks.supp':print_suppressions=0"

ASAN_OPTIONS=malloc_context_size=2:symbolize=0 "$@" && exit
status=$?
echo "Once more, for whole stacks:" >&2
ASAN_OPTIONS=fast_unwind_on_malloc=0:malloc_context_size=20 "$@" >/dev/null
exit "$status"
