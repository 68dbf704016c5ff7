#!/usr/bin/env bash
# Times the installed Kindling beside PySpark. Options go to bench.py: try --help.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
"$here/../../scripts/python-env.sh" "$here/target/python" "$here/requirements.txt"
exec "$here/target/python/bin/python" "$here/bench.py" "$@"
