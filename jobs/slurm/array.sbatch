#!/usr/bin/env bash
# A study as a job array, and then its merge:
#   array=$(sbatch --parsable jobs/slurm/array.sbatch STUDY.toml)
#   sbatch --dependency=afterok:$array jobs/slurm/merge.sbatch
# Each task does one shard, and saves and requeues itself; run.sbatch explains how.
#SBATCH --job-name=skerry-array --ntasks=2 --time=01:00:00 --array=1-4
#SBATCH --signal=B:USR1@120 --requeue --open-mode=append

PATH=$PATH:$SLURM_SUBMIT_DIR/build/bin
read -ra launcher <<<"${SKERRY_LAUNCHER:-srun --mpi=pmix}" # or mpirun

shard=$((SLURM_ARRAY_TASK_ID - SLURM_ARRAY_TASK_MIN + 1))
exec skerry-requeue "${launcher[@]}" skerry run --shard "$shard/$SLURM_ARRAY_TASK_COUNT" \
    --output "shard-$shard.h5" --resume "$@"
