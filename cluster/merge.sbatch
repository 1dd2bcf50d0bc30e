#!/bin/sh
#SBATCH --job-name=queens-merge
# Writes FOLDER/total.csv, or fails and lists the shards still to run. cluster/submit starts it.
# usage: sbatch merge.sbatch FOLDER
set -eu

exec "${BATCH:-puzzle-batch}" merge "$1"/*.part --output "$1/total.csv"
