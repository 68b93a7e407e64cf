#!/usr/bin/env bash
# tools/write-unity-files.sh OUTPUT_DIRECTORY
# Writes one file for each directory of src/, which includes that directory's sources.
# Most of a file's compile time goes to the standard and Rcpp headers, which are then read
# once. Each kernel file has its own copy of the vector types, so it stays a unit.
set -euo pipefail
cd "$(dirname "$0")/.."

for file in $(git ls-files 'src/*/*.cpp'); do
  unit=$(basename "$(dirname "$file")")
  [ "$unit" = simd ] && unit=simd_$(basename "$file" .cpp)
  echo "#include \"$PWD/$file\"  // NOLINT(bugprone-suspicious-include)" >> "$1/$unit.cpp"
done
