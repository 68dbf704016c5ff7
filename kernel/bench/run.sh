#!/usr/bin/env bash
# Times the installed Kindling.
#
#   run.sh [OPTIONS]   workloads beside PySpark; try --help
#   run.sh latency     the kernel's round trip and interrupts
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
"$here/../../scripts/python-env.sh" "$here/target/python" "$here/requirements.txt"
if [ "${1:-}" = latency ]; then
  exec "$here/target/python/bin/python" "$here/latency.py"
fi
exec "$here/target/python/bin/python" "$here/bench.py" "$@"
