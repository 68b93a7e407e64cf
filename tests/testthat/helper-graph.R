make_groups <- function(sizes = c(60, 40, 30), feature_count = 3, distance = 12,
                        seed = 1) {
  withr::local_seed(seed)
  groups <- rep(seq_along(sizes), sizes)
  x <- matrix(rnorm(sum(sizes) * feature_count), ncol = feature_count)
  x[, 1] <- x[, 1] + distance * groups
  list(x = x, groups = groups)
}

# The Jaccard weights of all pairs, from the full matrix of `distances`.
compute_naive_jaccard <- function(distances, neighbour_count) {
  distances <- unname(as.matrix(distances))
  diag(distances) <- -1
  is_member <- t(apply(distances, 1, rank, ties.method = "first")) <= neighbour_count + 1
  overlaps <- tcrossprod(is_member)
  weights <- overlaps / (2 * (neighbour_count + 1) - overlaps)
  structure(weights * upper.tri(weights), is_adjacent = is_member | t(is_member))
}

as_weight_matrix <- function(graph, row_count) {
  weights <- matrix(0, row_count, row_count)
  weights[cbind(graph$from, graph$to)] <- graph$weight
  weights
}

as_igraph <- function(graph, row_count) {
  result <- igraph::make_graph(rbind(graph$from, graph$to), row_count, directed = FALSE)
  igraph::set_edge_attr(result, "weight", value = graph$weight)
}

compute_ari <- function(a, b) {
  cpp_compute_adjusted_rand(as.integer(factor(a)), as.integer(factor(b)))
}

# Sparse genes-by-cells counts. Each of three types raises 10 genes of its own.
simulate_counts <- function(cell_count = 150, gene_count = 240, seed = 1) {
  withr::local_seed(seed)
  types <- rep_len(1:3, cell_count)
  rates <- outer(exp(rnorm(gene_count, -0.5)), exp(rnorm(cell_count, 0, 0.4)))
  is_marker <- outer(ceiling(seq_len(gene_count) / 10), types, `==`)
  counts <- matrix(
    as.double(rpois(length(rates), rates * (1 + 9 * is_marker))), gene_count
  )
  dimnames(counts) <- list(
    paste0("gene", seq_len(gene_count)), paste0("cell", seq_len(cell_count))
  )
  list(counts = Matrix::Matrix(counts, sparse = TRUE), dense = counts, types = types)
}

read_omics_data <- function(name) {
  path <- file.path(Sys.getenv("STEADYCLUST_DATA"), "omics", paste0(name, ".rds"))
  skip_if_not(file.exists(path), "STEADYCLUST_DATA has no omics data")
  loadNamespace("Matrix")
  readRDS(path)
}
