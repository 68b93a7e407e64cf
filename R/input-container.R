# Bioconductor containers: assays of features by samples, and a table of sample data.

is_assay_container <- function(x) {
  isS4(x) && (inherits(x, "SummarizedExperiment") || inherits(x, "ExpressionSet") ||
    inherits(x, "DGEList"))
}

list_assays <- function(x) {
  if (inherits(x, "DGEList")) {
    check_installed("edgeR", "to read a DGEList")
    list(counts = x$counts)
  } else if (inherits(x, "ExpressionSet")) {
    check_installed("Biobase", "to read an ExpressionSet")
    as.list(Biobase::assayData(x))
  } else {
    check_installed("SummarizedExperiment", "to read a SummarizedExperiment")
    as.list(SummarizedExperiment::assays(x, withDimnames = FALSE))
  }
}

# The `name` and the `values` of the assay that `assay` selects.
find_assay <- function(x, assay, arg) {
  assays <- list_assays(x)
  if (inherits(x, "ExpressionSet")) assay <- assay %||% "exprs"
  if (length(assays) == 0) abort("size", "{.arg {arg}} has no assay.")
  if (is.null(assay) && length(assays) > 1) {
    abort("argument", c(
      "{.arg {arg}} has the assays {format_list(names(assays) %||% seq_along(assays))}.",
      i = "Choose one with {.arg assay}."
    ))
  }
  index <- find_index(assay %||% 1, names(assays), length(assays), "assay", arg)
  list(name = names(assays)[index], values = assays[[index]])
}

# The features-by-samples matrix of a container, or sparse features of that shape.
get_assay_matrix <- function(x, assay, arg) {
  values <- as_sparse_features(find_assay(x, assay, arg)$values, arg)
  if (!is_sparse(values)) values <- as_dense_matrix(values, arg)
  if (!is.null(dimnames(x))) dimnames(values) <- dimnames(x)
  values
}

get_sample_data <- function(x) {
  if (inherits(x, "DGEList")) {
    x$samples
  } else if (inherits(x, "ExpressionSet")) {
    Biobase::pData(x)
  } else {
    SummarizedExperiment::colData(x)
  }
}

# The sample data as a list, with the effective `.library_size` of a DGEList.
get_container_row_data <- function(x) {
  row_data <- as.list(get_sample_data(x))
  if (inherits(x, "DGEList")) {
    row_data$.library_size <- row_data$lib.size * row_data$norm.factors
  }
  row_data
}

# As in a table, the columns of an earlier call are replaced, and the user's own never
# are.
add_sample_columns <- function(x, columns) {
  is_taken <- names(columns) %in% names(get_sample_data(x))
  names <- paste0(
    ifelse(is_taken & !startsWith(names(columns), "."), ".", ""), names(columns)
  )
  for (i in seq_along(columns)) {
    if (inherits(x, "DGEList")) {
      x$samples[[names[[i]]]] <- unname(columns[[i]])
    } else {
      x[[names[[i]]]] <- unname(columns[[i]])
    }
  }
  x
}
