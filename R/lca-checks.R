# Identifiability and local dependence of a latent class model.

# Whether the pattern probabilities determine the parameters of G classes at a generic
# point: Goodman's (1974) rank condition, or for a large table a count of its cells. With
# a continuous indicator, only the information matrix can tell.
is_identifiable <- function(G, level_counts) {
  parameter_count <- G * (sum(level_counts - 1) + 1) - 1
  cell_count <- prod(level_counts)
  if (G == 1 || any(level_counts == 0)) {
    return(TRUE)
  }
  if (parameter_count >= cell_count || cell_count > 1024) {
    return(parameter_count < cell_count)
  }
  items <- get_level_items(level_counts)
  generic <- matrix(1.1 + sin(seq_len(G * length(items))^2), ncol = G)
  components <- as_lca_components(list(
    weights = rep(1 / G, G), means = double(), shapes = double(), volumes = double(),
    probabilities = generic / rowsum(generic, items)[items, ]
  ), level_counts)
  cells <- as.matrix(expand.grid(lapply(level_counts, seq_len))) + 0
  layout <- add_parameter_layout(components, "EEI")
  scores <- differentiate_mixture(layout, cells, rep(1, nrow(cells)))$scores
  qr(scores, tol = 1e-10)$rank == parameter_count
}

# Each pair's table has the rows that answered both items, and its expected counts use
# those rows' class sizes (Vermunt and Magidson 2005).
compute_bivariate_residuals <- function(components, patterns, input) {
  level_counts <- components$level_counts
  items <- get_level_items(level_counts)
  classes <- seq_along(components$weights)
  observed <- 0
  pair_sizes <- as.list(numeric(length(classes)))
  for (block in split_row_blocks(length(patterns$rows), length(items))) {
    x <- patterns$x[patterns$rows[block], , drop = FALSE]
    columns <- split_column_types(x, level_counts)
    counts <- cpp_predict_mixture(x, components)$z * patterns$weights[block]
    observed <- observed + crossprod(columns$indicators * sqrt(patterns$weights[block]))
    pair_sizes <- lapply(classes, function(k) {
      pair_sizes[[k]] + if (all(columns$is_observed)) {
        matrix(sum(counts[, k]), max(items), max(items))
      } else {
        crossprod(columns$is_observed * sqrt(counts[, k]))
      }
    })
  }
  expected <- Reduce(`+`, lapply(classes, function(k) {
    pair_sizes[[k]][items, items] * tcrossprod(components$probabilities[, k])
  }))
  statistics <- rowsum(t(rowsum((observed - expected)^2 / expected, items)), items)
  residuals <- statistics / tcrossprod(level_counts[level_counts > 0] - 1)
  residuals[is.nan(residuals) | row(residuals) == col(residuals)] <- NA
  names <- get_indicator_names(input)[level_counts > 0]
  structure(residuals, dimnames = list(names, names))
}
