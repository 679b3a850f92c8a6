#!/usr/bin/env bash
# A soft sensor:  sbatch jobs/slurm/fit.sbatch plant.csv --target NOx
# It saves and requeues itself when its time is nearly up; run.sbatch explains how.
#SBATCH --job-name=skerry-fit --ntasks=4 --cpus-per-task=1 --time=01:00:00
#SBATCH --signal=B:USR1@120 --requeue --open-mode=append

PATH=$PATH:$SLURM_SUBMIT_DIR/build/bin
export SRUN_CPUS_PER_TASK=$SLURM_CPUS_PER_TASK # srun 22.05 does not take it from sbatch
read -ra launcher <<<"${SKERRY_LAUNCHER:-srun --mpi=pmix}" # or mpirun --bind-to none

exec skerry-requeue "${launcher[@]}" skerry fit --output model.h5 --resume "$@"
