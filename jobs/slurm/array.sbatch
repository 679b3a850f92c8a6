#!/usr/bin/env bash
# A study as a job array, and then its merge:
#   array=$(sbatch --parsable jobs/slurm/array.sbatch STUDY.toml)
#   sbatch --dependency=afterok:$array jobs/slurm/merge.sbatch
# Each task does one shard, and saves and requeues itself; run.sbatch explains how.
# To run shard 2 again:  sbatch --array=2 jobs/slurm/array.sbatch STUDY.toml
#SBATCH --job-name=skerry-array --ntasks=2 --cpus-per-task=1 --time=01:00:00 --array=1-4
#SBATCH --signal=B:USR1@120 --requeue --open-mode=append

PATH=$PATH:$SLURM_SUBMIT_DIR/build/bin
export SRUN_CPUS_PER_TASK=$SLURM_CPUS_PER_TASK # srun 22.05 does not take it from sbatch
read -ra launcher <<<"${SKERRY_LAUNCHER:-srun --mpi=pmix}" # or mpirun --bind-to none

# The array may be a part of the study, so its size is not always the number of shards.
count_shards() {
    local size=$SLURM_ARRAY_TASK_COUNT first=$SLURM_ARRAY_TASK_MIN last=$SLURM_ARRAY_TASK_MAX file
    for file in shard-*.h5 shard-*.h5.journal; do # each holds its settings as text
        [[ $(grep -asxm1 'shard = "[0-9]*/[0-9]*"' "$file") =~ /([0-9]+) ]] &&
            echo "${BASH_REMATCH[1]}" && return
    done
    if ((size > 1 && first <= 1 && last - first + 1 == size)); then
        echo "$size"
    else
        echo 4 # as in --array above
    fi
}
shards=${SKERRY_SHARDS:-$(count_shards)}
shard=$((SLURM_ARRAY_TASK_ID == 0 ? shards : SLURM_ARRAY_TASK_ID))
if ((shard > shards)); then
    echo "array.sbatch: this is task $shard, but the study has $shards shards; to divide it anew," \
        "move any shard-*.h5 away and set SKERRY_SHARDS to their number" >&2
    exit 2
fi

exec skerry-requeue "${launcher[@]}" skerry run --shard "$shard/$shards" \
    --output "shard-$shard.h5" --resume "$@"
