# shellcheck shell=bash
# What tests/engine/faults.c and tests/bench/kill-points share. They work in a folder that has a
# recorded project.ltoscope, and a cache of its own.
mkdir -p tmp
export TMPDIR=$PWD/tmp

fail() {
  echo "$*" >&2
  exit 1
}

# await WHAT COMMAND...: repeats the command until it succeeds, for half a minute at most.
await() {
  local end=$((SECONDS + 30))
  until "${@:2}"; do
    ((SECONDS < end)) || fail "gave up waiting until $1"
    sleep 0.002
  done
}

# start COMMAND...: runs it in a session of its own, whose number is `victim`. What it prints goes
# to the file `log`. A shell would have a background job ignore Ctrl-C.
start() {
  env --default-signal=INT setsid "$@" >log 2>&1 &
  victim=$!
}

is_gone() {
  ! pgrep -s "$victim" -r R,S,D,T >/dev/null
}

# finish: waits for the victim, sets `status`, and checks that all that it started ends too.
# shellcheck disable=SC2034
finish() {
  status=0
  wait "$victim" 2>/dev/null || status=$?
  await "its children have ended" is_gone
}

find_backend() {
  worker=$(pgrep -o -P "$victim" ltoscope-worker) && backend=$(pgrep -o -P "$worker") &&
    kill -STOP "$backend" 2>/dev/null
}

# hold: stops one of the victim's backends in mid-work. It is `backend`, a child of `worker`.
hold() {
  await "a backend runs" find_backend
}

release() {
  kill -CONT "$backend"
}

query() {
  sqlite3 -cmd '.timeout 30000' project.ltoscope "$@"
}

# dump_run RUN: all that the views say of it.
dump_run() {
  local view queries=()
  for view in symbols edges imports functions backends phases; do
    queries+=("SELECT * FROM $view WHERE run = $1")
  done
  query "SELECT * FROM runs WHERE id = $1" "${queries[@]}" \
    "SELECT module, caller, callee, cost, threshold, reason FROM inlines WHERE run = $1"
}

# Every run is whole or failed, and run 1 is as in the file `first-run`.
check_runs() {
  ltoscope runs >/dev/null
  [[ $(query 'PRAGMA integrity_check') == ok ]] || fail "the workspace is damaged"
  [[ $(query "SELECT count(*) FROM runs WHERE status = 'running' OR
    (SELECT count(*) FROM backends WHERE run = id) != coalesce(modules, 0)") == 0 ]] ||
    fail "a run is half there"
  dump_run 1 | cmp - first-run
}

check_leftovers() {
  local left
  left=$(find tmp "$XDG_CACHE_HOME/ltoscope/scratch" -mindepth 1)
  left+=$(find . -maxdepth 1 \( -name 'project.ltoscope?*' -o -name 'out?*' -o -name '.?*' \))
  [[ -z $left ]] || fail "left behind: $left"
}

# check_next_build EXPECTED [OPTION...]: a build gives that program, and clears up.
check_next_build() {
  ltoscope build -o out "${@:2}" >/dev/null
  cmp out "$1"
  check_leftovers
}
