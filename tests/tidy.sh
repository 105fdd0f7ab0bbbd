#!/usr/bin/env bash
# Usage: tidy.sh BUILD_DIR FILE...
# Runs clang-tidy on the C files, apart from those that have passed before with the same headers,
# flags, settings and clang-tidy. The build must be up to date, as it names the headers. What has
# passed is kept in $XDG_CACHE_HOME/tickscope-lint.
set -euo pipefail

root=$(dirname "$(realpath "$0")")/..
build=$(realpath "$1")
cache=${XDG_CACHE_HOME:-$HOME/.cache}/tickscope-lint
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT

# Writes all that decides the result for the Nth file to $work/inputs/N. A file that was not built
# gets none. Whole files are hashed, as preprocessing would drop NOLINT comments.
list_inputs() {
    mkdir "$work/inputs"
    jq -r '.[] | [.file, .output, .command] | @tsv' compile_commands.json >"$work/commands"
    ninja -t deps >"$work/headers"
    awk '/^ / && !seen[$0]++ { print substr($0, 5) }' "$work/headers" |
        xargs -d '\n' sha256sum >"$work/hashes" 2>/dev/null || true
    tool=$(clang-tidy --version | grep version | cat - "$root/.clang-tidy" | sha256sum) \
        awk -F '\t' -v folder="$work/inputs" '
        part == "hashes" { hash[substr($0, 67)] = $0 }
        part == "headers" && /^[^ ]/ { object = $0; sub(/: #deps .*\(VALID\)$/, "", object) }
        part == "headers" && /^ / { headers[object] = headers[object] "\n" hash[substr($0, 5)] }
        part == "commands" && !($2 in headers) { is_unbuilt[$1] = 1 }
        part == "commands" { inputs[$1] = inputs[$1] "\n" $3 headers[$2] }
        part == "files" && $0 in inputs && !($0 in is_unbuilt) {
            print ENVIRON["tool"] inputs[$0] >(folder "/" FNR)
            close(folder "/" FNR)
        }' part=hashes "$work/hashes" part=headers "$work/headers" \
        part=commands "$work/commands" part=files "$work/files"
}

# Two lines for each file to check: its path, and the mark that it leaves if it passes.
list_unchecked() {
    local file key number=0

    while read -r file; do
        number=$((number + 1))
        if [[ -f $work/inputs/$number ]]; then
            key=$(sha256sum <"$work/inputs/$number")
            [[ -e $cache/${key%% *} ]] || printf '%s\n' "$file" "$cache/${key%% *}"
        else
            printf '%s\n' "$file" "$work/passed"
        fi
    done <"$work/files"
}

check() {
    local report

    report=$(clang-tidy -p . --quiet "$1" 2>&1) || { echo "$report" >&2 && return 1; }
    touch "$2"
}

realpath --relative-to="$build" "${@:2}" >"$work/files"
mkdir -p "$cache"
cd "$build"
list_inputs
export -f check
list_unchecked | xargs -r -d '\n' -P "$(nproc)" -n 2 bash -c 'check "$@"' check
