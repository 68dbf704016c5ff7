#!/usr/bin/env bash
# Installs Kindling, from a checkout, an unpacked archive or an installed copy. Running it again
# upgrades. It keeps to what bash 3.2 and the BSD tools of macOS have.
set -euo pipefail

usage() {
  cat <<'END'
Usage: ./install.sh [OPTION]...
  --lab          then open JupyterLab on the course
  --prefix DIR   install under DIR, such as /usr/local, for every user
  --sys-prefix   the same, into the active Python environment, which has Jupyter
  --from FOLDER  install a distribution that is already built (kernel/cli/target/kindling)
  --no-trial     do not try the kernel or make its class data archive; it then starts more slowly
  --uninstall    remove Kindling, and leave all notebooks alone
END
}

die() {
  echo "$1" >&2
  exit 1
}

jupyter_prefix() {
  python3 -c 'import sys, jupyter_core; print(sys.prefix)' 2>/dev/null ||
    die "The python3 on PATH has no Jupyter. Activate Jupyter's environment, or use --prefix."
}

here=$(CDPATH='' cd "$(dirname "$0")" && pwd)
built=
[ ! -d "$here/jars" ] || built=$here
# An installed copy remembers its prefix. None means this user's own folders.
prefix=$(cat "$here/prefix" 2>/dev/null || true)
lab=false trial=true uninstall=false

while [ $# -gt 0 ]; do
  case $1 in
    --lab) lab=true ;;
    --prefix) prefix=${2:?--prefix needs a folder} && shift ;;
    --prefix=?*) prefix=${1#*=} ;;
    --sys-prefix) prefix=$(jupyter_prefix) ;;
    --from) built=${2:?--from needs a folder} && shift ;;
    --no-trial) trial=false ;;
    --uninstall) uninstall=true ;;
    -h | --help) usage && exit 0 ;;
    *) echo "Unknown option: $1" >&2 && usage >&2 && exit 2 ;;
  esac
  shift
done

case $prefix in
  '' | /*) ;;
  \~ | \~/*) prefix=$HOME${prefix#\~} ;;
  *) prefix=$PWD/$prefix ;;
esac
store=${prefix:-$HOME/.local}/share/kindling
link=${prefix:-$HOME/.local}/bin/kindling
log=$store/install.log

link_is_ours() {
  [[ $(readlink "$link") == */current/bin/kindling ]]
}

# Not in Java, so that it also removes a damaged copy, or one whose JDK has gone.
remove() {
  local status=0
  [ -d "$store" ] || die "Kindling is not installed in $store. Give the --prefix or --sys-prefix that installed it."
  [ -w "$store" ] || die "You cannot write to $store. Ask its owner to uninstall it."
  "$store/current/bin/kindling" idle >/dev/null 2>&1 || status=$?
  [ $status != 3 ] || die "Kindling is running, so nothing was removed. Shut down its kernels and \`kindling lab\` first."
  if [ -L "$store/kernelspec" ]; then
    rm -f "$store/kernelspec/kernel.json"
    rmdir "$(readlink "$store/kernelspec")" 2>/dev/null || true
  fi
  ! link_is_ours || rm "$link"
  rm -rf "$store/current" "$store/kernelspec" "$store/python" "$store"/release.?????? "$log"
  rmdir "$store" 2>/dev/null || echo "Kept $store, which holds files that are not Kindling's."
  echo "Kindling is uninstalled. Notebooks and work folders are untouched."
}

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

# The one on PATH, else the last install's. Each is run, as it may be an empty shim or broken.
working_jupyterlab() {
  local found
  for found in "$(command -v jupyter-lab)" "$(readlink "$store/current/jupyter-lab" 2>/dev/null)"; do
    if "$found" --version >/dev/null 2>&1; then
      echo "$found" && return
    fi
  done
}

check_prerequisites() {
  local version
  version=$(java_property java.specification.version || true)
  jdk=$(java_property java.home || true)
  if [ -z "$version" ]; then
    need "A JDK, version 17 or newer (${java} does not run)" openjdk-17-jdk openjdk@17
  elif [ "${version%%.*}" -lt 17 ]; then
    need "A JDK, version 17 or newer (this one is $version)" openjdk-17-jdk openjdk@17
  elif [ ! -x "$jdk/bin/javac" ] || [ ! -x "$jdk/bin/jshell" ]; then
    need "A full JDK (this Java $version lacks JShell or the compiler)" openjdk-17-jdk openjdk@17
  fi
  if [ -z "$built" ] && ! command -v mvn >/dev/null; then
    need Maven maven maven
  fi
  jupyter_lab=$(working_jupyterlab)
  if [ -z "$jupyter_lab" ] && ! "$here/scripts/python-env.sh" --possible; then
    need "Python 3.9 or newer with its venv module, for JupyterLab" python3-venv python
  fi
  [ -z "$missing" ] || die "Kindling needs the following. Install it, then run this again.
$missing"
  [[ $store != *:* ]] || die "Java cannot load code from $store, as it has a colon. Choose another --prefix."
  [ ! -e "$link" ] || link_is_ours || die "$link is another program. Move it, or choose another --prefix."
}

# Runs a command with its output in the log, and prints a dot every two seconds until it ends.
step() {
  local started=$SECONDS
  printf '%s ' "$1"
  shift
  while sleep 2 >/dev/null && kill -0 $$; do printf .; done 2>/dev/null &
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
  (cd "$here" && mvn --batch-mode -Dquick -DnoArchives -DskipTests -Dmaven.test.skip --projects kernel/cli --also-make package)
}

copy() {
  cp -R "$built"/{bin,conf,course,docs,jars,scripts,install.sh,README.md,CHANGELOG.md} "$release" &&
    echo "$jdk" >"$release/conf/java-home" && echo "$prefix" >"$release/prefix" &&
    touch "$release/lock" && chmod -R a+rX,u+w,go-w "$release"
}

link_jupyterlab() {
  if [ -z "$jupyter_lab" ]; then
    rm -rf "$store/python"
    "$here/scripts/python-env.sh" "$store/python" "$here/scripts/requirements-lab.txt" || return
    jupyter_lab=$store/python/bin/jupyter-lab
  fi
  [[ $jupyter_lab == /* ]] || jupyter_lab=$PWD/$jupyter_lab
  ln -s "$jupyter_lab" "$release/jupyter-lab"
}

if $uninstall; then
  remove
  exit
fi

check_prerequisites
[ -z "$prefix" ] || umask 022
if ! mkdir -p "$store" "$(dirname "$link")" || [ ! -w "$store" ]; then
  die "You cannot write to $store. Choose another --prefix, or run this as its owner."
fi
dots=
# Each install has its own folder, and `current` moves to it only once it works.
release=$(mktemp -d "$store/release.XXXXXX")
trap 'stop_dots; [ "$store/current" -ef "$release" ] || rm -rf "$release"' EXIT

if [ -z "$built" ]; then
  step "[1/5] Building (the first time downloads Spark, about 300 MB)" build
  built=$here/kernel/cli/target/kindling
else
  echo "[1/5] Using the build in $built"
fi
step "[2/5] Copying to $store" copy
if $trial; then
  step "[3/5] Trying the kernel and making its class data archive" "$release/bin/kindling" kernel --train
else
  echo "[3/5] Not trying the kernel"
fi
step "[4/5] Finding or installing JupyterLab" link_jupyterlab
step "[5/5] Registering the kernel \"Java (Spark)\"" "$release/bin/kindling" activate
cat "$log" && rm "$log"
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
