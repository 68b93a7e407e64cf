#!/usr/bin/env bash
# tools/check-arm64.sh [REGEX]
# Cross-compiles the package for Debian's arm64 R, and runs the matching tests (by default
# the parity tests) under qemu-user. The arm64 packages are unpacked in build/arm64, never
# installed. Needs Debian, g++-aarch64-linux-gnu and qemu-user.
set -euo pipefail
cd "$(dirname "$0")/.."
build_directory=$PWD/build/arm64
sysroot=$build_directory/sysroot
r_home=$sysroot/usr/lib/R
library_path=$sysroot/usr/lib/aarch64-linux-gnu

for program in aarch64-linux-gnu-g++ qemu-aarch64 apt-get; do
  command -v "$program" > /dev/null || { echo "$program is not installed." >&2; exit 1; }
done

# The package's dependencies, testthat, and the references of the parity tests.
debs=$(Rscript -e 'fields <- read.dcf("DESCRIPTION", c("Imports", "LinkingTo"))
  packages <- c(trimws(sub("\\(.*", "", unlist(strsplit(fields, ",")))), "testthat",
    "withr", "cluster", "dbscan", "fpc", "mclust")
  packages <- setdiff(packages, rownames(installed.packages(priority = "base")))
  cat(paste0("r-cran-", tolower(packages)), "r-bioc-consensusclusterplus libtbb-dev")')

# apt works on a state directory of its own, with an empty list of installed packages.
unpack_packages() {
  local state=$build_directory/apt
  local options=(-qq -o APT::Architecture=arm64 -o APT::Architectures::=arm64
    -o Dir::State::lists="$state/lists" -o Dir::State::status="$state/status"
    -o Dir::Cache="$state" -o Debug::NoLocking=1)
  rm -rf "$sysroot"
  mkdir -p "$state/lists/partial" "$state/archives/partial" "$sysroot"
  touch "$state/status"
  apt-get "${options[@]}" update
  apt-get "${options[@]}" install -y --download-only --no-install-recommends $debs
  for deb in "$state"/archives/*.deb; do dpkg-deb -x "$deb" "$sysroot"; done
}

# Does the work of the packages' install scripts, and points R's paths into the sysroot.
relocate_r() {
  find "$sysroot" -lname '/*' -printf '%l %p\n' | while read -r target link; do
    ln -sfn "$sysroot$target" "$link"
  done
  ln -s blas/libblas.so.3 lapack/liblapack.so.3 "$library_path"
  ln -s libblas.so.3 "$library_path/libblas.so"
  cp "$r_home/etc/Renviron.ucf" "$sysroot/etc/R/Renviron"
  echo "R_LIBS_SITE=$r_home/site-library" > "$sysroot/etc/R/Renviron.site"
  echo "export LD_LIBRARY_PATH=$r_home/lib" > "$sysroot/etc/R/ldpaths"
  sed -i -E "s#^(R_(HOME|SHARE|INCLUDE|DOC)_DIR=)#\1$sysroot#" "$r_home/bin/R"

  # Only R itself is emulated: the shell, make and the compiler that it starts are native.
  mv "$r_home/bin/exec/R" "$r_home/bin/R.arm64"
  printf '#!/bin/sh\nexec qemu-aarch64 -cpu cortex-a72 -L "%s" "%s" "$@"\n' \
    "$sysroot" "$r_home/bin/R.arm64" > "$r_home/bin/exec/R"
  printf '#!/bin/sh\nexec "%s" --no-echo --no-restore "$@"\n' "$r_home/bin/R" \
    > "$r_home/bin/Rscript"
  chmod +x "$r_home/bin/exec/R"
}

if [ "$debs" != "$(cat "$sysroot/packages" 2> /dev/null)" ]; then
  unpack_packages
  relocate_r
  echo "$debs" > "$sysroot/packages"
fi

rm -rf "$build_directory/source"
mkdir -p "$build_directory/source" "$build_directory/library"
git ls-files DESCRIPTION NAMESPACE R src inst |
  xargs cp --parents -t "$build_directory/source"
cat > "$build_directory/Makevars" << EOF
CXX17 = $(command -v ccache || true) aarch64-linux-gnu-g++
CXX17FLAGS = -O2 -idirafter $sysroot/usr/include
LDFLAGS = -L$library_path
EOF

unset R_HOME
export DEB_HOST_MULTIARCH=aarch64-linux-gnu # where Debian's RcppParallel looks for TBB
export R_LIBS=$build_directory/library R_LIBS_USER=$build_directory/library
export R_MAKEVARS_USER=$build_directory/Makevars
"$r_home/bin/R" CMD INSTALL --no-docs --no-byte-compile --no-test-load \
  "$build_directory/source" > "$build_directory/install.log" 2>&1 ||
  { cat "$build_directory/install.log"; exit 1; }

# Under emulation, byte-compiling the tests takes longer than interpreting them.
R_ENABLE_JIT=0 "$r_home/bin/Rscript" --file=tools/test.R --args "${1:-parity}"
