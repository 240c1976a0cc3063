#!/usr/bin/env bash
# Usage: run.sh BUILD_DIR [SONGS]
set -euo pipefail
exec python3 "$(dirname "$0")/bench.py" "$@"
