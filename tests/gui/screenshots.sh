#!/usr/bin/env bash
# Remakes the pictures in docs/images. The window's tests take them as they do their jobs.
set -euo pipefail

build=$(realpath "${1:?Usage: screenshots.sh BUILD_DIR}")
images=$(realpath "$(dirname "$0")/../../docs/images")

TKS_SCREENSHOTS=$images meson test -C "$build" --print-errorlogs --suite gui
