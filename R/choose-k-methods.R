#' @export
get_cluster_labels.steady_k_choice <- function(fit, k = NULL, h = NULL, arg = "fit") {
  if (!is.null(h)) {
    abort("argument", "{.arg {arg}} is not a tree. Give {.arg k}, not {.arg h}.")
  }
  k <- if (is.null(k)) fit$k else check_count(k)
  input <- fit$input
  chosen <- if (k == 1) rep(1L, input$n) else fit$fits[[as.character(k)]]
  if (is.null(chosen)) {
    fitted <- fit$summary$k[!is.na(fit$summary$smallest)]
    abort("argument", c(
      "{.arg {arg}} has no fit with {.arg k} = {k}.",
      i = "It has k = {format_list(fitted, 12)}."
    ))
  }
  stats::setNames(parse_returned_labels(chosen, k, input$n, NULL)$id, input$row_names)
}

#' @export
get_base_fit.steady_k_choice <- function(fit, k = NULL, ...) {
  fits <- upgrade_result(fit)$fits
  fits[[as.character(k %||% fit$k)]] %||% Find(Negate(is.null), fits, right = TRUE)
}

build_k_choice_sections <- function(x) {
  table <- x$summary
  marks <- ifelse(table$k == x$k, " *", "")
  cells <- cbind(
    separation = format_near_threshold(
      table$separation, 1, function(shown) shown >= x$threshold
    ),
    wss = format_figure(table$wss, 4), silhouette = format_fixed(table$silhouette, 2),
    CH = format_figure(table$calinski_harabasz),
    DB = format_fixed(table$davies_bouldin, 2),
    gap = if (!all(is.na(table$gap))) format_fixed(table$gap, 2),
    stability = if (!all(is.na(table$stability))) format_fixed(table$stability, 2),
    smallest = format_fixed(table$smallest, 0),
    BIC = if (!is.null(table[["bic"]])) format_fixed(table$bic, 0)
  )
  list(
    new_section(
      paste0("Recommended k: ", x$k),
      note = c(x$reason, build_k_choice_notes(x))
    ),
    new_section(
      c(paste0("Data: ", format_input(x$input)), paste0("Fits by ", x$method, ":")),
      new_text_table("k", paste0("k = ", table$k, marks), cells),
      paste0(
        "Separation is that of a fit's two least separate clusters; from ", x$threshold,
        " they count as separated. CH: Calinski-Harabasz. DB: Davies-Bouldin, where",
        " lower is better."
      )
    )
  )
}

build_k_choice_notes <- function(x) {
  search <- x$search
  sampled <- x$tests$row_count %||% sum(!is.na(search$labels))
  c(
    if (length(x$runners_up) > 0) {
      paste0(
        if (x$k == 1) "As segments" else "Runners-up", ": k = ",
        paste(x$runners_up, collapse = ", then "), "."
      )
    },
    if (x$at_edge) "The groups reach the end of the range of k. Try a wider one.",
    if (x$k == 1) format_edge_note(x$summary$k, x$best_split, "The split is best"),
    if (isTRUE(search$ari < 0.8) && x$k == search$count && is.null(x[["criterion"]])) {
      paste0(
        "The fit at k = ", x$k, " does not follow these groups closely (ARI ",
        format_fixed(search$ari, 2), "). They are in $search$labels; the default",
        " FUN = fit_auto returns them."
      )
    },
    if (sampled < x$input$n) {
      paste0(
        "The candidates and the indices used a random ", format_count(sampled, "row"), "."
      )
    }
  )
}

#' @export
print.steady_k_choice <- function(x, ...) {
  x <- upgrade_result(x)
  print_sections(build_k_choice_sections(x))
  invisible(x)
}

#' @exportS3Method knitr::knit_print
knit_print.steady_k_choice <- function(x, ...) {
  knit_sections(x, build_k_choice_sections(x))
}

#' @export
summary.steady_k_choice <- function(object, ...) object$summary

# The rule, for the methods paragraph of a report.
describe_k_rule <- function(choice) {
  if (!is.null(choice[["criterion"]])) {
    return("The number of classes with the lowest BIC was selected.")
  }
  valley_rule <- paste(
    "Groups counted as separated if the density fell between every pair along its",
    "leave-one-out linear discriminant, after Magland and Barnett's ISO-SPLIT, with a",
    "score of at least", choice$threshold, "(a threshold calibrated on simulated data",
    "without groups)."
  )
  if (is.null(choice$tests)) {
    return(valley_rule)
  }
  paste(
    "Partitions from k-means, Ward's method, Gaussian mixtures, spectral clustering,",
    "Leiden and two density methods were ranked by their agreement with the other",
    "families, their silhouette and their modularity.", valley_rule, "They counted as",
    "overlapping if the data clustered more tightly than simulations from a Gaussian",
    "copula with unimodal margins."
  )
}
