#!/usr/bin/env bash
# Builds Kindling and installs it for this user. Running it again upgrades.
set -euo pipefail

usage() {
  cat <<'EOF'
Usage: ./install.sh [--lab] [--from FOLDER]
  --lab          then open JupyterLab on the course
  --from FOLDER  install a distribution that is already built (kernel/cli/target/kindling)
EOF
}

checkout=$(cd "$(dirname "$0")" && pwd)
prefix=$HOME/.local/share/kindling
link=$HOME/.local/bin/kindling
lab=false
built=

while [ $# -gt 0 ]; do
  case $1 in
    --lab) lab=true ;;
    --from) built=${2:?--from needs a folder} && shift ;;
    -h | --help) usage && exit 0 ;;
    *) echo "Unknown option: $1" >&2 && usage >&2 && exit 2 ;;
  esac
  shift
done

missing=
need() {
  missing="$missing
  - $1
      Debian or Ubuntu: sudo apt install $2
      macOS:            brew install $3"
}

java=${JAVA_HOME:+$JAVA_HOME/bin/}java
java_property() {
  "$java" -XshowSettings:properties -version 2>&1 | sed -n "s/^ *$1 = //p"
}

check_prerequisites() {
  local version modules
  version=$(java_property java.specification.version || true)
  modules=$("$java" --list-modules 2>/dev/null || true)
  if [ -z "$version" ]; then
    need "A JDK, version 17 or newer (${java} does not run)" openjdk-17-jdk openjdk@17
  elif [ "${version%%.*}" -lt 17 ]; then
    need "A JDK, version 17 or newer (this one is $version)" openjdk-17-jdk openjdk@17
  elif [[ $modules != *jdk.jshell* ]] || [ ! -x "$(java_property java.home)/bin/javac" ]; then
    need "A full JDK (this Java $version lacks JShell or the compiler)" openjdk-17-jdk openjdk@17
  fi
  if [ -z "$built" ] && ! command -v mvn >/dev/null; then
    need Maven maven maven
  fi
  if ! command -v jupyter-lab >/dev/null && ! "$checkout/scripts/python-env.sh" --possible; then
    need "Python 3.9 or newer with its venv module, for JupyterLab" python3-venv python
  fi
  if [ -n "$missing" ]; then
    printf 'Kindling needs the following. Install it, then run this again.\n%s\n' "$missing" >&2
    exit 1
  fi
}

# Runs a command with its output in the log, and prints a dot every two seconds until it ends.
step() {
  local started=$SECONDS
  printf '%s ' "$1"
  shift
  while sleep 2 >/dev/null; do printf .; done 2>/dev/null &
  dots=$!
  if ! "$@" >"$log" 2>&1 </dev/null; then
    printf ' failed.\n\n' >&2
    tail -n 25 "$log" >&2
    printf '\nAll of the output is in %s. An earlier install, if any, is unchanged.\n' "$log" >&2
    exit 1
  fi
  stop_dots
  echo " done ($((SECONDS - started)) s)"
}

stop_dots() {
  if [ -n "$dots" ]; then
    # Any milder signal could make the new subshell run this script's exit trap.
    kill -KILL "$dots" || true
    wait "$dots" || true
  fi 2>/dev/null
  dots=
}

build() {
  (cd "$checkout" && mvn --batch-mode -Dquick -DskipTests -Dmaven.test.skip --projects kernel/cli --also-make package)
}

copy() {
  cp -R "$built/." "$release" && java_property java.home >"$release/conf/java-home"
}

find_jupyterlab() {
  command -v jupyter-lab ||
    "$checkout/scripts/python-env.sh" "$prefix/python" "$checkout/scripts/requirements-lab.txt"
}

check_prerequisites
mkdir -p "$prefix"
log=$prefix/install.log
dots=
# Each install has its own folder, and `current` moves to it only once it works.
release=$(mktemp -d "$prefix/release.XXXXXX")
chmod 755 "$release"
trap 'stop_dots; [ "$prefix/current" -ef "$release" ] || rm -rf "$release"' EXIT

if [ -z "$built" ]; then
  step "[1/5] Building (the first time downloads Spark, about 300 MB)" build
  built=$checkout/kernel/cli/target/kindling
else
  echo "[1/5] Using the build in $built"
fi
step "[2/5] Copying to $prefix" copy
step "[3/5] Trying the kernel and making its class data archive" "$release/bin/kindling" kernel --train
step "[4/5] Finding or installing JupyterLab" find_jupyterlab
step "[5/5] Registering the kernel \"Java (Spark)\"" "$release/bin/kindling" activate
trap - EXIT

command=kindling
if ! [ "$(command -v kindling)" -ef "$link" ]; then
  command=$(printf %q "$link")
  echo "$(dirname "$link") is not on your PATH, or another kindling comes first: use the full command."
fi
echo "Kindling is installed. To open the course: $command lab"
if $lab; then
  exec "$link" lab
fi
