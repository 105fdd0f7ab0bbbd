#!/usr/bin/env bash
# Usage: tidy.sh BUILD_DIR FILE
# Runs clang-tidy on a C file, unless it has passed before with the same headers, flags, settings
# and clang-tidy. What has passed is kept in $XDG_CACHE_HOME/tickscope-lint.
set -euo pipefail

root=$(dirname "$(realpath "$0")")/..
build=$(realpath "$1")
file=$(realpath "$2")
cache=${XDG_CACHE_HOME:-$HOME/.cache}/tickscope-lint

# Whole files are hashed, as preprocessing would drop NOLINT comments and what only clang sees.
inputs() {
    local command commands

    cd "$build"
    commands=$(jq -er --arg file "$(realpath --relative-to=. "$file")" \
        '.[] | select(.file == $file) | .command' compile_commands.json) || return
    clang-tidy --version | grep version
    cat "$root/.clang-tidy"
    while read -r command; do
        echo "$command"
        eval "${command% -MD *} -M ${command##* -c }" | sed '1s/^[^:]*://; s/\\$//' | xargs cat ||
            return
    done <<<"$commands"
}

key=$(inputs | sha256sum | cut -d ' ' -f 1) || key=
[[ -n $key && -e $cache/$key ]] && exit
report=$(clang-tidy -p "$build" --quiet "$file" 2>&1) || { echo "$report" >&2 && exit 1; }
[[ -z $key ]] || { mkdir -p "$cache" && touch "$cache/$key"; }
