#!/usr/bin/env bash
# Runs clang-tidy, and the compiler with warnings as errors, on the given C++ files or on
# all of the package's own, for which it also checks the layering of src/.
set -euo pipefail
cd "$(dirname "$0")/.."

if [ $# -eq 0 ]; then
  Rscript tools/check-layers.R
  units=$(mktemp -d)
  trap 'rm -rf "$units"' EXIT
  tools/write-unity-files.sh "$units"
  set -- "$units"/*.cpp
fi

# Other projects' headers are system headers, so that only the package's code is checked.
headers=$(Rscript -e 'linked <- c("Rcpp", "RcppEigen", "RcppParallel", "RSpectra")
  cat(paste("-isystem", c(R.home("include"), file.path(find.package(linked), "include"))))')
defines=$(grep -o -- '-D[A-Z_=]*' src/Makevars | tr '\n' ' ')
export FLAGS="-std=c++17 -DNDEBUG -Isrc -include support/strict_math.h $defines $headers"

printf '%s\n' "$@" | xargs -P "$(nproc)" -I{} sh -c '
  g++ $FLAGS -Wall -Wextra -Werror -Wno-subobject-linkage -S -o /dev/null {} &&
    report=$(clang-tidy --quiet --config-file=.clang-tidy {} -- $FLAGS -Wall -Wextra 2>&1) ||
    { echo "$report"; exit 1; }'
