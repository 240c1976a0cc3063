#!/usr/bin/env bash
# Usage: run.sh BUILD_DIR [SONGS]
set -euo pipefail
exec python3 -B "$(dirname "$0")/bench.py" "$@"
