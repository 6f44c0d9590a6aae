#!/bin/sh
# Runs a command under Oclgrind, and fails if that reports a bad access or a data race.
# Oclgrind's own exit status is the command's, whatever it found.
set -eu
log=$(mktemp)
trap 'rm -f "$log"' EXIT

status=0
MALICL_DEVICE=Oclgrind MALICL_NO_CACHE=1 \
    oclgrind --data-races --max-errors 10 --log "$log" "$@" || status=$?
if [ -s "$log" ]; then
    cat "$log" >&2
    exit 1
fi
exit "$status"
