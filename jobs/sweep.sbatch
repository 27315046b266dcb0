#!/bin/bash
# A sweep of many runs on a Slurm cluster, one rank a run:
#     sbatch jobs/sweep.sbatch OUT.h5 JOB.yaml [KEY=VALUE ...]
# Options given to sbatch override those below. ADABCO names the command, if it is not on PATH.
#SBATCH --job-name=adabco
#SBATCH --ntasks=64
#SBATCH --mem-per-cpu=1G
#SBATCH --time=04:00:00
#SBATCH --signal=B:USR1@120
#SBATCH --requeue
#SBATCH --open-mode=append
set -u
archive=${1:?usage: sbatch sweep.sbatch OUT.h5 JOB.yaml [KEY=VALUE ...]}
shift

# A job that Slurm has restarted goes on with its archive. A new job never takes over an old one.
restarts=${SLURM_RESTART_COUNT:-0}
words=(run "$@" -o "$archive")
if ((restarts > 0 || $# == 0)) && [[ -e $archive ]]; then
  words=(resume "$archive")
fi

# The signal comes to this script two minutes before the time limit, and srun passes it on.
srun --mpi=pmix "${ADABCO:-adabco}" "${words[@]}" &
launcher=$!
start=$(date +%s)
trap 'signalled=1; kill -USR1 $launcher' USR1
wait $launcher
status=$?
if [[ ${signalled:-} ]]; then
  wait $launcher
  status=$?
  # When a rank leaves in the middle of a long step, Slurm kills the others. An archive that is
  # older than this new job is one that it had yet to replace.
  written=$(stat -c %Y "$archive" 2>/dev/null)
  if ((status == 137)) && [[ ${words[0]} == resume || ${written:-0} -ge $start ]]; then
    status=75
  fi
fi

# 75: stopped, and ready to be resumed.
if ((status == 75 && restarts < ${ADABCO_MOST_RESTARTS:-50})); then
  scontrol requeue "$SLURM_JOB_ID"
fi
exit "$status"
