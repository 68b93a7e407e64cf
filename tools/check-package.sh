#!/usr/bin/env bash
# Builds the tarball and fails on any error or warning from R CMD check. The tests are
# left to `make test`, and the checks that need the internet are off.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
rm -rf "$root/build/check"
mkdir -p "$root/build/check"
cd "$root/build/check"

export _R_CHECK_CRAN_INCOMING_REMOTE_=false _R_CHECK_SYSTEM_CLOCK_=false
R CMD build "$root"
R CMD check --as-cran --no-manual --no-tests --install-args=--no-byte-compile \
  steadyclust_*.tar.gz
if grep -E '^Status:.*(WARNING|ERROR)|no visible (global|binding)' \
  steadyclust.Rcheck/00check.log; then
  exit 1
fi
