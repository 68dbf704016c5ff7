#!/usr/bin/env bash
# Gradescope runs this once, to build the autograder's image.
set -euo pipefail

if ! javac -version 2>&1 | grep -qE '^javac (1[7-9]|[2-9][0-9])' || ! command -v bwrap >/dev/null; then
  apt-get update
  DEBIAN_FRONTEND=noninteractive apt-get install -y openjdk-17-jdk-headless bubblewrap
fi
kindling=$(dirname "$0")/kindling/bin/kindling
chmod +x "$kindling"
KINDLING_MEMORY=1g "$kindling" kernel --train
