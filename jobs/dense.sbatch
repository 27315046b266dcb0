#!/bin/bash
# One very large dense run on a Slurm cluster, shared by all ranks:
#     sbatch jobs/dense.sbatch OUT.h5 JOB.yaml [KEY=VALUE ...]
# Options given to sbatch override those below. ADABCO names the command, if it is not on PATH.
# The signal must come early enough for a round to end, with its factorisations.
#SBATCH --job-name=adabco-dense
#SBATCH --nodes=16
#SBATCH --ntasks-per-node=64
#SBATCH --exclusive
#SBATCH --mem=0
#SBATCH --time=12:00:00
#SBATCH --signal=B:USR1@1800
#SBATCH --requeue
#SBATCH --open-mode=append
set -u
archive=${1:?usage: sbatch dense.sbatch OUT.h5 JOB.yaml [KEY=VALUE ...]}
shift

# Slurm may leave SLURM_NTASKS unset. It always lists the tasks of the nodes, as in 64(x15),32.
sum=$(sed -e 's/(x\([0-9]*\))/*\1/g' -e 's/,/+/g' <<<"${SLURM_NTASKS:-$SLURM_TASKS_PER_NODE}")
ranks=$((sum))

words=(run "$@" "ranks_per_run=$ranks" -o "$archive")
if ((${SLURM_RESTART_COUNT:-0} > 0 || $# == 0)) && [[ -e $archive ]]; then
  words=(resume "$archive")
fi

# The signal comes to this script, and mpirun passes it on to the ranks.
mpirun -np "$ranks" "${ADABCO:-adabco}" "${words[@]}" --checkpoint-every 600 &
launcher=$!
trap 'signalled=1; kill -USR1 $launcher' USR1
wait $launcher
status=$?
if [[ ${signalled:-} ]]; then
  wait $launcher
  status=$?
  if ((status == 75 && ${SLURM_RESTART_COUNT:-0} < ${ADABCO_MOST_RESTARTS:-50})); then
    scontrol requeue "$SLURM_JOB_ID"
  fi
fi
exit "$status"
