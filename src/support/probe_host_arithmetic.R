# Prints the macros of host_arithmetic.h for this R. Each compiled routine is compared
# with the same formula in R's arithmetic, which rounds after every operation.

a <- sqrt(2:41)
b <- sqrt(43:82)

distances <- stats::dist(rbind(0, cbind(a, b)))[seq_along(a)]
if (any(distances != sqrt(a * a + b * b))) cat("-DSTEADY_HOST_C_FUSES=1 ")

compute_root_height <- function(a, b) {
  distances <- structure(c(0, a, b), Size = 3L, class = "dist")
  stats::hclust(distances, "average", members = c(3, 5, 1))$height[[2]]
}
heights <- mapply(compute_root_height, a, b)
if (any(heights != (3 * a + 5 * b) / 8)) cat("-DSTEADY_HOST_FORTRAN_FUSES=1")
