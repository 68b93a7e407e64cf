#!/usr/bin/env bash
# tools/sanitize.sh [address|thread] [REGEX]
# Builds the package under sanitizers in build/, and runs the matching tests there.
#   address: clang with AddressSanitizer and UBSan, on the widest kernels, emulated
#   thread:  GCC with ThreadSanitizer
set -euo pipefail
cd "$(dirname "$0")/.."
kind=${1:-address}
work=$PWD/build/$kind
cache=$(command -v ccache || true)

if [ "$kind" = address ]; then
  compiler="clang++ -fsanitize=address,undefined -fno-sanitize=vptr,function"
  compiler+=" -fno-sanitize-recover=all -shared-libsan -DSTEADY_EMULATE_AVX512 -Wno-psabi"
  runtime=$(clang++ -print-file-name="libclang_rt.asan-$(uname -m).so")
else
  compiler="g++ -fsanitize=thread"
  runtime=$(g++ -print-file-name=libtsan.so)
fi

rm -rf "$work"
mkdir -p "$work/library" "$work/source"
git ls-files DESCRIPTION NAMESPACE R src inst ':!src/*/*.cpp' |
  xargs cp --parents -t "$work/source"
tools/write-unity-files.sh "$work/source/src"
printf 'CXX17 = %s\nCXX17FLAGS = -O1 -g1 -fno-omit-frame-pointer\n' "$cache $compiler" \
  > "$work/Makevars"
R_MAKEVARS_USER=$work/Makevars R CMD INSTALL --no-test-load --no-docs --no-byte-compile \
  -l "$work/library" "$work/source" > "$work/install.log" 2>&1 ||
  { cat "$work/install.log"; exit 1; }

# R itself is not instrumented, so the runtime is preloaded into its binary alone, and
# R's own allocations that last until exit are not leaks. These runtimes predate the
# address randomisation of recent kernels.
export R_LIBS=$work/library${R_LIBS:+:$R_LIBS} OPENBLAS_NUM_THREADS=1
export ASAN_OPTIONS=detect_leaks=0:malloc_context_size=4 UBSAN_OPTIONS=print_stacktrace=1
export TSAN_OPTIONS="halt_on_error=1"
setarch -R R CMD env LD_PRELOAD="$runtime" "$(R RHOME)/bin/exec/R" --no-echo --no-restore \
  -e 'Sys.unsetenv("LD_PRELOAD");source("tools/test.R")' --args "${2:-parity|contract-data}"
