#!/bin/sh
#SBATCH --job-name=queens
#SBATCH --requeue
#SBATCH --open-mode=append
# One task of a job array: counts the shard with the task's number. cluster/submit starts it.
# usage: sbatch --array=1-SHARDS count.sbatch N SHARDS FOLDER
set -eu

# SHARDS is an argument because SLURM_ARRAY_TASK_COUNT shrinks when only some tasks are submitted again.
# With exec, Slurm's SIGTERM reaches the counter, which then saves its work.
exec "${BATCH:-puzzle-batch}" nqueens "$1" --count-only --shard "$SLURM_ARRAY_TASK_ID/$2" \
  --checkpoint "$3/$SLURM_ARRAY_TASK_ID.part" --jobs "${SLURM_CPUS_ON_NODE:-1}"
