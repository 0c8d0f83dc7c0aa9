# shellcheck shell=bash
# What the benchmarks share. They work in a scratch folder, with a cache of their own.
set -euo pipefail

bench=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")
build=${LTOSCOPE_BUILD:-$bench/../../build}
export CORPUS_DIR=${CORPUS_DIR:-${XDG_CACHE_HOME:-$HOME/.cache}/ltoscope-corpus}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export XDG_CACHE_HOME=$scratch/cache LC_ALL=C.UTF-8 PATH=$build/app:$PATH
workspace=$scratch/project.ltoscope

# enter NAME: goes to that program of the corpus, and reads its link command into `link`.
enter() {
  cd "$("$bench/corpus" "$1")"
  read -ra link <./link
}

# record [FLAG...]: starts afresh with the link, and these flags more.
record() {
  rm -rf "$workspace" "$XDG_CACHE_HOME"
  ltoscope record -w "$workspace" --skip-link -- "${link[@]}" "$@" >/dev/null
}
