#!/bin/sh
# A worker: for each line of radius and height in cm, a can's area and its excess over one litre.
while read -r radius height; do
  awk -v r="$radius" -v h="$height" 'BEGIN {
    pi = atan2(0, -1)
    printf "%.17g %.17g\n", 2 * pi * r * (r + h), pi * r * r * h / 1000 - 1
  }'
done
