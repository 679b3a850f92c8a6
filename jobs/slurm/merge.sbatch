#!/usr/bin/env bash
# Joins the shards that array.sbatch wrote. It refuses shards of different studies, and names gaps.
#SBATCH --job-name=skerry-merge --ntasks=1 --time=00:20:00

PATH=$PATH:$SLURM_SUBMIT_DIR/build/bin
exec skerry merge shard-*.h5 --output study.h5 "$@"
