#!/usr/bin/env bash
# Usage: with-display.sh PROGRAM [ARGUMENT...]
# Runs the program on an X display of its own. Xvfb itself chooses the number, so that several can
# start at once; two of xvfb-run may choose the same.
set -euo pipefail

if ! command -v Xvfb >/dev/null; then
    echo "Bail out! The window's tests need Xvfb, from Debian's package xvfb."
    exit 1
fi

exec {numbers}< <(exec Xvfb -displayfd 3 -screen 0 1600x1000x24 -noreset -nolisten tcp 3>&1 >/dev/null 2>&1)
server=$!
trap 'kill "$server" 2>/dev/null' EXIT
read -r -u "$numbers" number || { echo "Bail out! Xvfb did not start." && exit 1; }
DISPLAY=:$number "$@"
