library(testthat)
library(steadyclust)

test_check("steadyclust")
