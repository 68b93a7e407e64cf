// The part of mixture_kernels.inc that turns probabilities into normal deviates, by
// algorithm AS 241 (Wichura 1988), as qnorm() does. Its middle approximation also serves
// for the far tails: it is good to 1e-11 at the least probability that R's generator
// gives.

void normal_quantiles(double* values, std::size_t count) {
  static constexpr double kCentreAbove[] = {3.387132872796366608,  133.14166789178437745,
                                            1971.5909503065514427, 13731.693765509461125,
                                            45921.953931549871457, 67265.770927008700853,
                                            33430.575583588128105, 2509.0809287301226727};
  static constexpr double kCentreBelow[] = {1,
                                            42.313330701600911252,
                                            687.1870074920579083,
                                            5394.1960214247511077,
                                            21213.794301586595867,
                                            39307.89580009271061,
                                            28729.085735721942674,
                                            5226.495278852545925};
  static constexpr double kTailAbove[] = {
      1.42343711074968357734,   4.6303378461565452959,   5.7694972214606914055,
      3.64784832476320460504,   1.27045825245236838258,  0.24178072517745061177,
      0.0227238449892691845833, 7.7454501427834140764e-4};
  static constexpr double kTailBelow[] = {1,
                                          2.05319162663775882187,
                                          1.6763848301838038494,
                                          0.68976733498510000455,
                                          0.14810397642748007459,
                                          0.0151986665636164571966,
                                          5.475938084995344946e-4,
                                          1.05075007164441684324e-9};
  for (std::size_t i = 0; i < count; i += kLanes) {
    const Vec p = load(values + i);
    const Vec q = p - 0.5;
    const Vec inner = 0.180625 - q * q;
    const Vec outer = lane_sqrt(-lane_log(lane_min(p, 1.0 - p))) - 1.6;
    const Vec tail = polynomial(outer, kTailAbove);
    const Mask central = lane_abs(q) <= 0.425;
    const Vec above = central ? q * polynomial(inner, kCentreAbove)
                      : q < 0 ? -tail
                              : tail;
    store(values + i, above / (central ? polynomial(inner, kCentreBelow)
                                       : polynomial(outer, kTailBelow)));
  }
}
