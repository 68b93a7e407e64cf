# Checks the structure of src/: the direction of the includes, that only bindings/
# includes R, and that no type name is defined twice.

# A directory may include its own layer and the layers after it.
layers <- list(
  "bindings",
  c("resample", "selection"),
  c(
    "kmeans", "hclust", "medoids", "mixture", "density", "leiden", "spectral", "markers",
    "inference", "validity"
  ),
  "adapter",
  c("tree", "graph", "sparse"),
  c("distance", "linalg"),
  "simd",
  "support"
)
layer_indices <- stats::setNames(rep(seq_along(layers), lengths(layers)), unlist(layers))

extract_matches <- function(lines, pattern) {
  sub(pattern, "\\1", grep(pattern, lines, value = TRUE, perl = TRUE), perl = TRUE)
}

find_include_violations <- function(path, lines) {
  directory <- sub("/.*", "", path)
  if (!directory %in% names(layer_indices)) {
    return(sprintf("%s: tools/check-layers.R assigns no layer to this file.", path))
  }
  headers <- extract_matches(lines, '^#include "([^"]+)".*')
  header_layers <- layer_indices[sub("/.*", "", headers)]
  upward <- headers[is.na(header_layers) | header_layers < layer_indices[[directory]]]
  r_pattern <- "^#include <((?:R[.]h|Rinternals|Rmath|R_ext|Rcpp(?!Par)).*)>.*"
  r_headers <- if (directory != "bindings") extract_matches(lines, r_pattern)
  c(
    sprintf("%s: includes %s, which is not in its layer or a lower one.", path, upward),
    sprintf("%s: includes <%s>, but only bindings/ may include R.", path, r_headers)
  )
}

find_duplicate_types <- function(sources) {
  pattern <- "^\\s*(?:struct|class|enum class) (?:alignas\\S+ )?(\\w+)(?: final)? [{:].*"
  types <- lapply(sources, function(lines) unique(extract_matches(lines, pattern)))
  paths <- split(rep(names(types), lengths(types)), unlist(types))
  paths <- paths[lengths(paths) > 1]
  sprintf("Type %s is defined in %s.", names(paths), vapply(paths, toString, ""))
}

paths <- list.files("src", "[.](cpp|h|inc)$", recursive = TRUE)
paths <- setdiff(paths, c("RcppExports.cpp", "bindings.cpp"))
sources <- lapply(stats::setNames(file.path("src", paths), paths), readLines)
violations <- c(
  unlist(Map(find_include_violations, paths, sources)), find_duplicate_types(sources)
)
writeLines(violations)
if (length(violations) > 0) quit(status = 1)
