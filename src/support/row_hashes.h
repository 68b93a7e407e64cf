// Fingerprints that identify the rows of a matrix across reordering and rounding error.
#pragma once

#include <cstddef>

#include "support/matrix.h"

namespace steady {

// Writes one hash per row, of its first `col_count` values rounded to 28 significant
// bits. A hash is an integer below 2^53, so a double holds it exactly. Saved results
// store these values: a change to the function needs a new format version.
void hash_rounded_rows(MatrixView x, std::size_t col_count, double* hashes);

}  // namespace steady
