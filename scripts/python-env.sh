#!/usr/bin/env bash
# Makes a Python environment, or leaves one that already has these requirements.
# It uses venv and pip, and conda or micromamba where those cannot do it.
#
#   python-env.sh FOLDER REQUIREMENTS_FILE
#   python-env.sh --possible      succeeds if either route is installed
set -euo pipefail

has_venv() {
  python3 -c 'import sys, venv, ensurepip; sys.exit(sys.version_info < (3, 9))' 2>/dev/null
}

conda_tool() {
  command -v micromamba || command -v mamba || command -v conda
}

if [ "$1" = --possible ]; then
  has_venv || conda_tool >/dev/null
  exit
fi

folder=$1
requirements=$2
stamp=$folder/kindling-requirements.txt

# The interpreter is tried too, as a system upgrade can break a venv.
if cmp -s "$requirements" "$stamp" && "$folder/bin/python" -c 'import pip' 2>/dev/null; then
  exit 0
fi

with_pip() {
  has_venv && python3 -m venv --clear "$folder" &&
    "$folder/bin/python" -m pip install --quiet --disable-pip-version-check -r "$requirements"
}

with_conda() {
  local tool
  tool=$(conda_tool) && rm -rf "$folder" &&
    "$tool" create --yes --quiet --prefix "$folder" --override-channels --channel conda-forge \
      python pip --file "$requirements"
}

if ! with_pip && ! with_conda; then
  echo "Could not install $(tr '\n' ' ' <"$requirements")with pip, conda or micromamba." >&2
  exit 1
fi
cp "$requirements" "$stamp"
