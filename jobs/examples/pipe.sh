#!/bin/sh
# A command: runs the simulator in the evaluation's folder, where pipe.nml is waiting, then prints
# the cost and by how much the surface is above 24 degrees.
set -e
"$SKERRY_START_DIR/pipe"
awk '{ value[$1] = $2 } END { print value["cost"], value["surface"] - 24 }' report.txt
