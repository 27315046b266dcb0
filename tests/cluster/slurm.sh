#!/bin/bash
# Run on a Slurm cluster, with the tests built: both batch scripts must stop before a time limit of
# one minute, requeue themselves, and end with the numbers of an uninterrupted job. About 3 minutes.
set -eu
source=$(realpath "$(dirname "$0")/../..")
build=${ADABCO_BUILD:-$source/build}
export ADABCO=$build/adabco OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
work=$(mktemp -d -p "$PWD")
cd "$work"

job=(--plugin "$build/tests/plugins/scripted.so" loss.kind=scripted domain.dim=40 loss.pause=0.05)
small=(--parsable --time=1 --nodes=1)
sweep=$(sbatch "${small[@]}" --ntasks=3 --mem-per-cpu=0 --signal=B:USR1@30 \
  "$source/jobs/sweep.sbatch" sweep.h5 "${job[@]}" rounds=600 replicates=5)
dense=$(sbatch "${small[@]}" --ntasks-per-node=2 --signal=B:USR1@30 --dependency="afterany:$sweep" \
  "$source/jobs/dense.sbatch" dense.h5 "${job[@]}" rounds=1200 geometry.factor=eigen)

while [[ $(squeue -h -j "$sweep,$dense") ]]; do
  # Slurm holds a requeued job back for two minutes.
  for id in $(squeue -h -j "$sweep,$dense" -t PENDING -o '%i %r' | awk '/BeginTime/ {print $1}'); do
    scontrol update JobId="$id" StartTime=now
  done
  sleep 2
done

for id in "$sweep" "$dense"; do
  grep 'adabco: stopped' "slurm-$id.out"
  scontrol show job "$id" | grep -o 'JobState=COMPLETED'
done
"$ADABCO" verify sweep.h5
mpirun --oversubscribe -np 2 "$ADABCO" verify dense.h5
rm -r "$work"
