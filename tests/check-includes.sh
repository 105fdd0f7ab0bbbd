#!/usr/bin/env bash
# Usage: check-includes.sh SOURCE_FOLDER
# Holds the sources to the layout in docs/architecture.md, and names each include that breaks it.
set -euo pipefail
cd "${1:?Usage: check-includes.sh SOURCE_FOLDER}"

# Lines of "FILE HEADER FILE'S-FOLDER HEADER'S-FOLDER", for includes between two folders. The
# recorder stands alone: it is built for other machines, and includes by bare names.
includes=$(grep -rE '^#include "[^"]*/' --include '*.[ch]' . |
    sed -E 's|^\./((.*)/[^/]*):#include "((.*)/[^/]*)".*|\1 \3 \2 \4|' | awk '$3 != $4' | sort)

faults=$(
    awk 'BEGIN {
            n = split("recorder base store import model plot cli", layers)
            for (i = 1; i <= n; i++) rank[layers[i]] = i
            rank["app"] = rank["cli"]
        }
        { split($1, from, "/"); split($2, to, "/") }
        from[1] != to[1] && !(to[1] in rank && rank[to[1]] < rank[from[1]]) {
            print $1 " includes " $2 ", which is not in a layer below it"
        }
        from[1] != "import" && $2 ~ /^import\/formats\// {
            print $1 " includes " $2 ", which belongs to a reader"
        }
        $2 ~ /-private\.h$/ { print $1 " includes " $2 ", which is private to its folder" }' \
        <<<"$includes"
    find model -maxdepth 1 -name '*.[ch]' -printf '%p belongs in a folder named for its job\n'
    cycle=$(cut -d ' ' -f 3,4 <<<"$includes" | tsort 2>&1 >/dev/null |
        awk '/loop/ { loops++; next } loops == 1 { printf " %s", $2 }') || true
    [[ -z $cycle ]] || awk -v cycle="$cycle " 'BEGIN { print "These folders form a cycle:" cycle }
        index(cycle, " " $3 " ") && index(cycle, " " $4 " ") { print "  " $1 " includes " $2 }' \
        <<<"$includes"
)
[[ -z $faults ]] || { echo "$faults" >&2 && exit 1; }
