#!/usr/bin/env bash
# One run, over all the ranks:  sbatch jobs/slurm/run.sbatch [FLAG...]
#
# SLURM warns the job two minutes before its time is up (--signal). skerry then saves itself, and
# skerry-requeue puts the job back in the queue (--requeue), where it adds to its log (--open-mode).
# --resume starts afresh the first time and continues every time after, on any number of ranks.
# With your own simulator, auto makes one search of all the ranks; it needs no --islands.
# For a simulator with 4 threads, give sbatch --cpus-per-task=4.
#SBATCH --job-name=skerry-run --ntasks=8 --cpus-per-task=1 --time=01:00:00
#SBATCH --signal=B:USR1@120 --requeue --open-mode=append

PATH=$PATH:$SLURM_SUBMIT_DIR/build/bin
export SRUN_CPUS_PER_TASK=$SLURM_CPUS_PER_TASK # srun 22.05 does not take it from sbatch
read -ra launcher <<<"${SKERRY_LAUNCHER:-srun --mpi=pmix}" # or mpirun --bind-to none

flags=("$@")
(($#)) || flags=(--problem rastrigin --shift --dimension 100 --algorithm etlbo --evaluations 1e8)
exec skerry-requeue "${launcher[@]}" skerry run --output run.h5 --resume "${flags[@]}"
