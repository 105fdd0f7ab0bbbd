#!/usr/bin/env bash
# Usage: run.sh BUILD_DIR [SECONDS] [TARGET...]
# Fuzzes each target, or all of them, for SECONDS (300) or until its first fault, one to each
# core. BUILD_DIR gets a clang build of its own, and keeps the corpus, the logs and the inputs
# that caused faults.
set -euo pipefail

here=$(dirname "$(realpath "$0")")
root=$(realpath "$here/../..")
build=$(realpath -m "${1:?Usage: run.sh BUILD_DIR [SECONDS] [TARGET...]}")
seconds=${2:-300}
targets=("${@:3}")

[[ -f $build/build.ninja ]] || CC=${CC:-clang} meson setup "$build" "$root" \
    -Doptimization=1 -Ddebug=false -Db_sanitize=address,undefined -Db_lundef=false \
    -Dc_args='-gline-tables-only -fsanitize=fuzzer-no-link -fno-sanitize-recover=all' >&2
ninja -C "$build" tests/fuzz/fuzz tests/fuzz/fuzz-seed >&2

XDG_CACHE_HOME=$(mktemp -d -p /dev/shm tickscope-fuzz-XXXXXX)
trap 'rm -rf "$XDG_CACHE_HOME"' EXIT
export XDG_CACHE_HOME G_SLICE=always-malloc LC_ALL=C.UTF-8 UBSAN_OPTIONS=print_stacktrace=1
export LSAN_OPTIONS="suppressions='$here/../leaks.supp':print_suppressions=0"

mkdir -p "$build/faults" "$build/logs"
"$build/tests/fuzz/fuzz-seed" "$build/corpus"
((${#targets[@]})) || mapfile -t targets < <(ls "$build/corpus")

fuzz() {
    local target=$1 log=$build/logs/$1.log corpus=$build/corpus/$1 longest=4096

    [[ -d $corpus ]] || { echo "There is no target $target." >&2 && return 1; }
    # Short inputs run many times faster, but these formats have their parts far apart.
    [[ ! $target =~ ^(trace-dat|ctf|dumps|profile)$ ]] || longest=0
    if XDG_CACHE_HOME+=/$target TKS_FUZZ_TARGET=$target "$build/tests/fuzz/fuzz" -timeout=30 \
        -max_total_time="$seconds" -max_len="$longest" -dict="$here/words.dict" \
        -artifact_prefix="$build/faults/$target-" "$corpus" >"$log" 2>&1; then
        echo "$target: no fault. $(grep -a '^Done' "$log")"
    else
        echo "$target: FAULT, see $log"
        return 1
    fi
}

export -f fuzz
export build here seconds
# shellcheck disable=SC2016 # for the inner shell
printf '%s\n' "${targets[@]}" | xargs -P "$(nproc)" -n 1 bash -c 'fuzz "$0"'
