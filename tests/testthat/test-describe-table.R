describe_flowers <- function(x = iris[1:2], ...) {
  outcomes <- list(petal = iris$Petal.Length, wide = iris$Petal.Width > 1.7)
  attr(outcomes$petal, "label") <- "Petal length, cm"
  describe_clusters(iris$Species, x, outcomes, ...)
}

test_that("the segment table has totals, SDs, indices and letters", {
  described <- describe_flowers()
  table <- as.data.frame(described)
  expect_named(table, c(
    "Variable", "Level", "Total", "setosa (A)", "versicolor (B)", "virginica (C)", "p"
  ))
  get_row <- function(table, index) unlist(table[index, ], use.names = FALSE)
  expect_identical(get_row(table, 1), c("Rows", "", "150", "50", "50", "50", ""))
  expect_identical(get_row(table, 5), c(
    "Petal length, cm", "", "3.76 (1.77)", "1.46 (0.17)", "4.26 (0.47) A",
    "5.55 (0.55) AB",
    "< 0.001"
  ))
  expect_identical(
    get_row(table, 7), c("wide", "TRUE", "30.7%", "0.0%", "2.0%", "90.0% AB", "")
  )
  expect_identical(
    get_row(as.data.frame(described, cells = "index"), 3),
    c("Sepal.Length", "", "100", "86", "102", "113", "")
  )

  rows <- tidy(described)
  petal <- rows[rows$variable == "petal", ]
  expect_equal(petal$sd, tapply(iris$Petal.Length, iris$Species, sd), ignore_attr = TRUE)
  expect_equal(petal$index, 100 * petal$estimate / mean(iris$Petal.Length))
  expect_true(all(rows$letters[rows$role != "outcome"] == ""))
  expect_output(print(described), "Outcome: Petal length, cm.*Total.*5.55 AB")
})

test_that("the segment table handles noise, one cluster and negative means", {
  described <- describe_clusters(
    c(1, 1, 1, 2, 2, 2, 0), cbind(v = -3:3), list(y = c(2, 1, 4, 3, 9, 5, 7)), noise = 0
  )
  rows <- tidy(described)
  expect_equal(rows$estimate[rows$role == "outcome"], c(7, 17, NA) / 3)
  expect_true(all(is.na(rows$index[rows$role == "feature"])))
  expect_identical(as.data.frame(described)$noise, c("1", "14.3%", "3.00", "-"))
  expect_named(
    as.data.frame(describe_clusters(rep("Total", 150), iris[1:2])),
    c("Variable", "Level", "Total", "Total 1")
  )
})

test_that("variable labels reach tables and plots, through prepare_features() too", {
  x <- iris[1:2]
  attr(x$Sepal.Width, "label") <- "Width of the sepal"
  for (data in list(x, prepare_features(x))) {
    described <- describe_flowers(data)
    expect_output(print(described), "Width of the sepal")
    expect_identical(as.data.frame(described)$Variable[[4]], "Width of the sepal")
  }
})
