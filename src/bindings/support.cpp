#include "bindings/support.h"

#include <algorithm>
#include <cmath>
#include <new>
#include <string>

#include "simd/level.h"
#include "simd/pair_kernels.h"
#include "support/available_memory.h"
#include "support/error.h"
#include "support/huge_pages.h"
#include "support/job.h"
#include "support/parallel.h"

namespace steady::r {

namespace {

Rcpp::Function get_package_function(const char* name) {
  static const SEXP package = Rcpp::Environment::namespace_env("steadyclust");
  return {name, package};
}

// Shows the progress bar from the first poll, and closes it on any exit of the job.
class JobMonitor {
 public:
  JobMonitor() = default;
  JobMonitor(const JobMonitor&) = delete;
  JobMonitor& operator=(const JobMonitor&) = delete;

  void poll(const char* label, double fraction_done) {
    // An interrupt or a time limit unwinds the core as an exception, then resumes in R.
    Rcpp::unwindProtect([]() -> SEXP {
      R_CheckUserInterrupt();
      return R_NilValue;
    });
    if (label != nullptr) {
      bar_ = get_package_function("show_progress")(bar_, label, fraction_done);
    }
  }

  void close() {
    if (!bar_.isNULL()) get_package_function("close_progress")(bar_);
  }

 private:
  Rcpp::RObject bar_;
};

}  // namespace

void run_job(const std::function<void()>& work) {
  const int threads = Rcpp::as<int>(get_package_function("get_thread_count")());
  JobMonitor monitor;
  std::string kind;
  std::string message;
  try {
    const Job job(threads, [&monitor](const char* label, double fraction_done) {
      monitor.poll(label, fraction_done);
    });
    work();
  } catch (const Error& error) {
    kind = error.get_kind();
    message = error.what();
  } catch (const std::bad_alloc&) {
    kind = "memory";
    message =
        "Memory allocation failed: there is not enough memory. Use fewer rows or "
        "columns.";
  } catch (...) {
    monitor.close();
    throw;
  }
  monitor.close();
  if (!kind.empty()) get_package_function("abort_core")(kind, message);
}

MatrixView as_matrix_view(SEXP x) {
  if (TYPEOF(x) != REALSXP || !Rf_isMatrix(x)) Rcpp::stop("Expected a double matrix.");
  return {REAL_RO(x), static_cast<std::size_t>(Rf_nrows(x)),
          static_cast<std::size_t>(Rf_ncols(x))};
}

Indices from_r_indices(const Rcpp::IntegerVector& r_indices) {
  Indices indices(r_indices.begin(), r_indices.end());
  for (std::size_t& index : indices) --index;
  return indices;
}

Rcpp::IntegerVector to_r_indices(const Indices& indices) {
  Rcpp::IntegerVector r_indices(Rcpp::no_init(static_cast<R_xlen_t>(indices.size())));
  std::transform(indices.begin(), indices.end(), r_indices.begin(),
                 [](std::size_t index) { return static_cast<int>(index + 1); });
  return r_indices;
}

Rcpp::NumericMatrix allocate_r_matrix(std::size_t rows, std::size_t cols) {
  Rcpp::NumericMatrix result(
      Rcpp::no_init(static_cast<int>(rows), static_cast<int>(cols)));
  prefer_huge_pages(result.begin(), rows * cols * sizeof(double));
  return result;
}

Rcpp::NumericMatrix to_r_matrix(MatrixView x) {
  return {static_cast<int>(x.row_count), static_cast<int>(x.col_count), x.data};
}

void replace_nan_with_na(double* values, std::size_t count) {
  if (!simd::compute_value_range(values, count).has_missing) return;
  std::replace_if(
      values, values + count, [](double value) { return std::isnan(value); }, NA_REAL);
}

double HostRandom::draw_uniform() { return unif_rand(); }

double HostRandom::draw_normal() { return norm_rand(); }

std::size_t HostRandom::draw_index(std::size_t size) {
  return static_cast<std::size_t>(R_unif_index(static_cast<double>(size)));
}

// R_unif_index() takes just enough bits, 16 to a uniform, and rejects values that are too
// large. The same algorithm without a logarithm and an unpredictable branch per draw is
// twice as fast.
void HostRandom::fill_indices(std::size_t size, Indices& draws) {
  constexpr std::size_t kChunk = 1 << 16;
  if (size > kChunk / 2 || R_sample_kind() != REJECTION)
    return Random::fill_indices(size, draws);
  std::size_t mask = 0;
  while (mask + 1 < size) mask = 2 * mask + 1;
  for (std::size_t i = 0; i < draws.size(); i += draws[i] < size) {
    draws[i] = static_cast<int>(unif_rand() * kChunk) & mask;
  }
}

}  // namespace steady::r

// [[Rcpp::export(rng = false)]]
std::string cpp_get_simd_level() { return steady::simd::get_level_name(); }

// [[Rcpp::export(rng = false)]]
double cpp_get_available_memory(const std::string& root = "") {
  return steady::get_available_memory(root);
}

// The lowest and highest of some doubles, and whether any is missing.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_compute_range(SEXP x) {
  constexpr std::size_t kGrain = std::size_t{1} << 18;
  const double* const values = REAL_RO(x);
  const std::size_t count = XLENGTH(x);
  steady::simd::ValueRange total =
      steady::simd::compute_value_range(values, std::min(count, kGrain));
  if (count > kGrain) {
    std::vector<steady::simd::ValueRange> parts(steady::divide_up(count, kGrain));
    steady::r::run_job([&] {
      steady::parallel_ranges(count, kGrain, [&](steady::Range range, std::size_t) {
        parts[range.begin / kGrain] =
            steady::simd::compute_value_range(values + range.begin, range.size());
      });
    });
    for (const steady::simd::ValueRange& part : parts) {
      total = {std::min(total.minimum, part.minimum),
               std::max(total.maximum, part.maximum),
               total.has_missing || part.has_missing};
    }
  }
  return Rcpp::List::create(Rcpp::Named("lowest") = total.minimum,
                            Rcpp::Named("highest") = total.maximum,
                            Rcpp::Named("has_missing") = total.has_missing);
}
