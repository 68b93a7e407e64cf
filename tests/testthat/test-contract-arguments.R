all_calls <- c(contract_calls, item_contract_calls)

test_that("an invalid argument is refused by name", {
  invalid_values <- list(NA, -1, "no such", list(list()), numeric())
  for (name in names(all_calls)) {
    x <- make_call_data(name)
    call <- match.call(get(name), all_calls[[name]])
    # These are read only with a Bioconductor container, and with a tree.
    unused <- c("assay", if (name == "compare_clusterings") "k")
    for (argument in setdiff(names(formals(name)), c("x", "...", unused))) {
      refusals <- lapply(invalid_values, function(value) {
        call[[argument]] <- value
        try_call(call, x)
      })
      names_argument <- function(error) {
        grepl(paste0("`", argument), conditionMessage(error), fixed = TRUE)
      }
      found <- Find(names_argument, Filter(is_refusal, refusals))
      expect_false(is.null(found), info = paste(name, argument))
    }
  }
})

test_that("an unknown argument is refused", {
  for (name in setdiff(names(all_calls), "compare_clusterings")) {
    call <- all_calls[[name]]
    call$no_such_argument <- 1
    expect_true(is_refusal(try_call(call, make_call_data(name))), info = name)
  }
})

test_that("a malformed tree is refused", {
  x <- make_contract_data()
  tree <- fit_hclust(x)
  broken <- list(
    utils::modifyList(tree, list(merge = NULL)),
    utils::modifyList(tree, list(merge = replace(tree$merge, 1, 999L))),
    utils::modifyList(tree, list(merge = replace(tree$merge, 1, NA))),
    utils::modifyList(tree, list(merge = replace(tree$merge, 1, tree$merge[[2]]))),
    utils::modifyList(tree, list(height = tree$height[-1]))
  )
  for (bad in broken) {
    expect_error(cluster_labels(bad, 3), class = "steadyclust_error")
    expect_error(cophenetic_correlation(bad, x), class = "steadyclust_error")
    expect_error(plot_cluster_tree(bad, 3), class = "steadyclust_error")
    expect_error(plot_heatmap(x, bad), class = "steadyclust_error")
  }
})
