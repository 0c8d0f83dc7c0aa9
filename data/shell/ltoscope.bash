# Bash completion for ltoscope. It asks the program's own help, so it cannot drift from it.
# shellcheck shell=bash

# _ltoscope_words PROGRAM: what can stand at the cursor. Nothing leaves it to file names.
_ltoscope_words() {
  local -x LC_ALL=C.UTF-8 LANGUAGE=C
  local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]} help kinds
  local command=${COMP_WORDS[1]}
  if ((COMP_CWORD == 1)); then
    "$1" --help | awk '/^  [a-z]/ { print $1 }'
    return
  fi
  [[ " ${COMP_WORDS[*]:0:COMP_CWORD} " == *" -- "* ]] && return
  help=$("$1" "$command" --help)
  kinds=$(sed -nE '2s/.* ([a-z]+(\|[a-z]+)+) .*/\1/p' <<<"$help")
  if [[ $current == -* ]]; then
    sed -nE 's/^  (-., )?(--[a-z-]+).*/\2/p' <<<"$help"
  elif [[ $kinds && $COMP_CWORD == 2 ]]; then
    echo "${kinds//|/ }"
  elif [[ $previous == --mode ]]; then
    echo thin full partitioned none
  elif [[ $previous == -s || $previous == --set || $previous == --sweep ]]; then
    COLUMNS='' "$1" knobs | awk '{ print $1 "=" }'
  elif [[ $command == lesson ]]; then
    "$1" lesson | awk '{ print $1 }'
  fi
}

_ltoscope() {
  local word
  COMPREPLY=()
  for word in $(_ltoscope_words "${1/#\~/$HOME}" 2>/dev/null); do
    [[ $word == "${COMP_WORDS[COMP_CWORD]}"* ]] && COMPREPLY+=("$word")
  done
  [[ ${COMPREPLY[0]-} != *= ]] || compopt -o nospace 2>/dev/null
}

complete -o default -F _ltoscope ltoscope
