# shellcheck shell=bash
# Sourced by test scripts. It gives them a temporary folder, $work, and prints their results as TAP.

work=$(mktemp -d)
trap 'rm -rf "$work"; echo "1..$count"' EXIT
export XDG_CACHE_HOME=$work/cache
count=0

# Runs the function $2, unless the program $1 is missing.
check() {
    local output

    count=$((count + 1))
    if ! command -v "$1" >/dev/null; then
        echo "ok $count $2 # SKIP $1 is not installed"
    elif output=$("$2" 2>&1); then
        echo "ok $count $2"
    else
        echo "not ok $count $2"
        echo "# ${output//$'\n'/$'\n'# }"
    fi
}
