#include "validity/agreement.h"

#include <string>

#include "bindings/support.h"

// `a` and `b` are equally long; labels below 1, and NA, are left out.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_compute_agreement(const Rcpp::IntegerVector& a,
                                 const Rcpp::IntegerVector& b,
                                 const std::string& normalizer) {
  steady::Contingency table;
  steady::InformationScores information{};
  steady::r::run_job([&] {
    table = steady::cross_tabulate(a.begin(), b.begin(), a.size());
    information =
        steady::compute_information_scores(table, steady::parse_normalizer(normalizer));
  });
  Rcpp::IntegerMatrix cells(static_cast<int>(table.cells.size()), 3);
  for (std::size_t i = 0; i < table.cells.size(); ++i) {
    cells(i, 0) = static_cast<int>(table.cells[i].row + 1);
    cells(i, 1) = static_cast<int>(table.cells[i].col + 1);
    cells(i, 2) = static_cast<int>(table.cells[i].count);
  }
  return Rcpp::List::create(Rcpp::Named("ari") = steady::compute_adjusted_rand(table),
                            Rcpp::Named("ami") = information.adjusted,
                            Rcpp::Named("nmi") = information.normalized,
                            Rcpp::Named("n") = static_cast<int>(table.total),
                            Rcpp::Named("cells") = cells);
}

// [[Rcpp::export(rng = false)]]
double cpp_compute_adjusted_rand(const Rcpp::IntegerVector& a,
                                 const Rcpp::IntegerVector& b) {
  if (a.size() != b.size()) Rcpp::stop("Expected equally many labels.");
  return steady::compute_adjusted_rand(
      steady::cross_tabulate(a.begin(), b.begin(), a.size()));
}
