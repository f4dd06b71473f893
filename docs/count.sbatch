#!/usr/bin/env bash
# Counts one shard for each task of a job array.
#   CPUs:  sbatch --array=1-64 count.sbatch 25 64
#   GPUs:  sbatch --array=1-8 --gres=gpu:1 count.sbatch 25 8 --solver gpu
#   Then:  queens merge queens-25/*.journal
# Slurm shows each task only its own GPU. A task that is run again resumes from its journal.
#SBATCH --job-name=queens
#SBATCH --cpus-per-task=8
#SBATCH --requeue
#SBATCH --open-mode=append
set -euo pipefail
n=$1
shard_count=$2
shift 2

mkdir -p "queens-$n"
exec queens count "$n" --shard "$SLURM_ARRAY_TASK_ID/$shard_count" \
  --journal "queens-$n/$SLURM_ARRAY_TASK_ID-of-$shard_count.journal" \
  --threads "$SLURM_CPUS_PER_TASK" "$@"
