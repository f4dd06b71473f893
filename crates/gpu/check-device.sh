#!/usr/bin/env bash
# Checks and times the GPU solver on this machine's device. Needs only a release binary of `queens`
# and compute-sanitizer.
#
# Usage: check-device.sh [QUEENS [MAX_SIZE]]
#
# It counts every board up to MAX_SIZE (default 24) whole, and one piece of each of the next four.
set -euo pipefail
queens=${1:-queens}
max_size=${2:-24}

for program in "$queens" compute-sanitizer; do
  command -v "$program" >/dev/null || { echo "$program is not found" >&2 && exit 2; }
done
journal_directory=$(mktemp -d)
trap 'rm -rf "$journal_directory"' EXIT

# `merge` fails unless the total is the published one. The time of n = 0 is the cost of start-up.
for size in 0 $(seq 14 "$max_size"); do
  journal=$journal_directory/$size.journal
  TIMEFORMAT="n = $size: %2R s"
  time "$queens" count "$size" --solver gpu --journal "$journal" >/dev/null
  "$queens" merge "$journal"
done

# With more shards than pieces, the first shard is the costliest piece.
for size in $(seq $((max_size + 1)) $((max_size + 4 < 30 ? max_size + 4 : 30))); do
  for solver in gpu split; do
    journal=$journal_directory/$size.$solver.journal
    "$queens" count "$size" --solver "$solver" --shard 1/1000000 --journal "$journal"
  done
  diff <(sort "$journal_directory/$size.gpu.journal") <(sort "$journal_directory/$size.split.journal")
  echo "n = $size: the piece's value matches split"
done

for tool in memcheck racecheck synccheck initcheck; do
  compute-sanitizer --tool "$tool" --error-exitcode 1 "$queens" count 14..15 --solver gpu
done
echo "all checks passed"
