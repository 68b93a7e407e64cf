# The linters that .lintr names: lintr's defaults, less two kinds of false positive.

# Arguments and fields that keep the spelling of a reference package.
reference_names <- c(
  "FUN", "G", "maxG", "BIC", "minPts", "borderPoints", "modelName", "modelNames",
  "iter.max", "d.power", "spaceH0", "SE.factor", "rank.", "scale.", "col.names",
  "dist.method", "row.names", "conf.int", "conf.level"
)

# lintr knows only the generics of the file that it is reading.
s3_method_pattern <- paste0(
  "^[a-z0-9_]+[.](default|steady_[a-z_]+|kmeans|hclust|twins|pam|Mclust|hdbscan|dbscan|",
  "dbscan_fast)$"
)

flatten_lints <- function(lints) {
  if (inherits(lints, "lint")) list(lints) else do.call(c, lapply(lints, flatten_lints))
}

# For the slowest linters. Scripts and tests also call functions of other files that are
# sourced with them, which a check of usage cannot see.
restrict_to_package <- function(linter) {
  lintr::Linter(function(source_expression) {
    is_package_code <- basename(dirname(source_expression$filename)) == "R"
    if (is_package_code) linter(source_expression) else list()
  })
}

filter_linter <- function(linter, is_false_positive) {
  lintr::Linter(function(source_expression) {
    lints <- flatten_lints(linter(source_expression))

    Filter(function(lint) {
      name <- substr(lint$line, lint$ranges[[1]][[1]], lint$ranges[[1]][[2]])
      !is_false_positive(name, lint, source_expression)
    }, lints)
  })
}

is_allowed_name <- function(name, lint, source_expression) {
  name %in% reference_names || grepl(s3_method_pattern, name)
}

# A variable may be read only by a message template.
is_template_usage <- function(name, lint, source_expression) {
  grepl("assigned but may not be used", lint$message) &&
    any(grepl(paste0("[{][^}]*\\b", name, "\\b"), source_expression$file_lines))
}

lintr::linters_with_defaults(
  lintr::line_length_linter(90), lintr::object_length_linter(45),
  object_name_linter = filter_linter(lintr::object_name_linter(), is_allowed_name),
  object_usage_linter = restrict_to_package(
    filter_linter(lintr::object_usage_linter(), is_template_usage)
  ),
  cyclocomp_linter = restrict_to_package(lintr::cyclocomp_linter())
)
