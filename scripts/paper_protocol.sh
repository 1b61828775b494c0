#!/usr/bin/env bash
# Runs the protocol of the paper "The Clustering Instability Index" on each dataset, then checks its claims across them.
# Finished work is kept, so the same command resumes. RESEED names the program, if it is not on the PATH.
set -euo pipefail

if [ $# -lt 2 ]; then
    echo "Usage: $0 OUTPUT [NAME=]INPUT... [-- OPTIONS FOR RUN AND SWEEP]" >&2
    exit 2
fi
reseed=${RESEED:-reseed}
output=$1
shift
datasets=()
while [ $# -gt 0 ] && [ "$1" != -- ]; do
    datasets+=("$1")
    shift
done
[ $# -eq 0 ] || shift

results=()
for dataset in "${datasets[@]}"; do
    if [ -e "$dataset" ]; then
        input=$dataset
        name=$(basename "$dataset")
        name=${name%%.*}
    else
        input=${dataset#*=}
        name=${dataset%%=*}
    fi
    run=$output/datasets/$name
    echo "== $name" >&2
    "$reseed" run "$input" --qc paper --seeds 1-100 -o "$run" "$@" >/dev/null
    "$reseed" sweep "$input" --qc paper --seeds 1-20 -o "${run}_sweep" "$@" >/dev/null
    results+=("$run" "${run}_sweep")
done
"$reseed" study "${results[@]}" -o "$output/study"
