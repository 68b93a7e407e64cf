#!/usr/bin/env bash
# Compiles the C++ for 64-bit Windows with the flags of src/Makevars.win and warnings as
# errors, and checks that the AVX2 kernels are built and have no aligned vector move.
# Nothing is linked or run. Needs Debian's g++-mingw-w64-x86-64-posix.
set -euo pipefail
cd "$(dirname "$0")/.."
build_directory=$PWD/build/mingw
rm -rf "$build_directory"
mkdir -p "$build_directory"
git ls-files src | xargs cp --parents -t "$build_directory"
cd "$build_directory/src"

include_flags=$(Rscript -e 'linking_to <- read.dcf("../../../DESCRIPTION", "LinkingTo")
  linked <- trimws(sub("\\(.*", "", strsplit(linking_to, ",")[[1]]))
  cat(paste("-isystem", c(R.home("include"), file.path(find.package(linked), "include"))))')

# The kernels are compiled to objects. Other files are only parsed, a directory at a time.
cat > check.mk << EOF
CXX = x86_64-w64-mingw32-g++-posix -std=gnu++17
include Makevars.win
COMPILE = \$(CXX) -DNDEBUG $include_flags \$(PKG_CPPFLAGS) \$(PKG_CXXFLAGS) \\
  -Wall -Wextra -Werror -Wno-subobject-linkage
check: \$(filter simd/%,\$(OBJECTS)) \$(patsubst %/,%.checked,\$(filter-out simd/,\$(wildcard */)))
%.o: %.cpp
	$(command -v ccache || true) \$(COMPILE) -O2 -c \$< -o \$@
%.checked:
	printf '#include "%s"\n' \$(filter \$*/%,\$(SOURCES)) | \$(COMPILE) -fsyntax-only -x c++ -
EOF
make -s -k -j"${JOBS:-1}" -f check.mk R_HOME="$(R RHOME)" check

x86_64-w64-mingw32-objdump -d simd/*.o > kernels.s
if ! grep -q 'vfmadd.*%ymm' kernels.s; then
  echo "The AVX2 kernels were not built." >&2
  exit 1
fi
if grep -m 10 -E 'vmov(ap[sd]|dqa(32|64)?) .*%[yz]mm' kernels.s; then
  echo "These aligned vector moves can fault on Windows." >&2
  exit 1
fi
echo "The Windows build compiles without warnings, with AVX2 and no aligned vector move."
