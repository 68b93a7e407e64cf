#include "bindings/resample.h"

#include <algorithm>
#include <fstream>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "adapter/sample_distances.h"
#include "bindings/method_registry.h"
#include "support/error.h"

namespace steady::r {

namespace {

using NumericValues = std::vector<double>;

// Holds R's generator only from a draw until release(), so that R code can use it
// between.
class SharedGenerator final : public Random {
 public:
  double draw_uniform() override { return acquire_generator().draw_uniform(); }
  double draw_normal() override { return acquire_generator().draw_normal(); }
  std::size_t draw_index(std::size_t size) override {
    return acquire_generator().draw_index(size);
  }
  void fill_indices(std::size_t size, Indices& draws) override {
    acquire_generator().fill_indices(size, draws);
  }
  void release() { generator_.reset(); }

 private:
  HostRandom& acquire_generator() {
    return generator_ ? *generator_ : generator_.emplace();
  }

  std::optional<HostRandom> generator_;
};

// The user's function, which R calls on a sample at each k.
class FunctionMethod final : public resample::Method {
 public:
  FunctionMethod(const Rcpp::List& job, const resample::Population& population,
                 SharedGenerator& generator)
      : job_(job),
        population_(population),
        distances_(population, 0),
        generator_(generator),
        call_("call_on_sample", Rcpp::Environment::namespace_env("steadyclust")) {}

  resample::FitTask plan_fit(resample::Sample& sample, Random&) const override {
    generator_.release();
    const Rcpp::NumericVector values = get_sample_values(sample);
    // kNoRow is converted to the R index 0.
    const Rcpp::List results = call_(job_, values, to_r_indices(sample.get_rows()),
                                     to_r_indices(sample.get_cols()));
    std::vector<resample::Clustering> clusterings;
    for (const SEXP result : results) {
      clusterings.push_back(
          Rf_isString(result)
              ? resample::make_failure(Rcpp::as<std::string>(result))
              : resample::Clustering{Rcpp::as<std::vector<int>>(result), {}});
    }
    return [clusterings = std::move(clusterings)] { return clusterings; };
  }

  bool fits_on_host() const override { return true; }

 private:
  Rcpp::NumericVector get_sample_values(resample::Sample& sample) const {
    if (population_.has_features()) return to_r_matrix(sample.get_values());
    Rcpp::NumericVector condensed(
        Rcpp::no_init(static_cast<R_xlen_t>(count_pairs(sample.size()))));
    write_condensed(*distances_.make_distances(sample), condensed.begin());
    return condensed;
  }

  Rcpp::List job_;
  resample::Population population_;
  resample::SampleDistances distances_;
  SharedGenerator& generator_;
  Rcpp::Function call_;
};

resample::Population parse_population(const Rcpp::List& points) {
  resample::Population population;
  population.size = Rcpp::as<int>(points["n"]);
  const SEXP values = points["values"];
  if (Rcpp::as<bool>(points["stored"])) {
    population.condensed = REAL_RO(values);
  } else {
    population.x = as_matrix_view(values);
    population.metric = parse_metric(points);
  }
  return population;
}

resample::Scheme parse_scheme(const Rcpp::List& scheme,
                              const resample::Population& population) {
  const auto name = Rcpp::as<std::string>(scheme["name"]);
  const auto count = [&](const char* field) { return Rcpp::as<int>(scheme[field]); };
  const auto values = [&](const char* field) {
    return scheme.containsElementNamed(field) ? Rcpp::as<NumericValues>(scheme[field])
                                              : NumericValues();
  };
  if (name == "whole") return resample::make_identity_scheme(population);
  if (name == "boot") return resample::make_bootstrap_scheme(population);
  if (name == "subset")
    return resample::make_shuffled_subset_scheme(population, count("rows"));
  if (name == "sorted") {
    return resample::make_sorted_subset_scheme(population, count("rows"), count("cols"));
  }

  const resample::SimulationBasis basis{
      scheme.containsElementNamed("axes") ? as_matrix_view(scheme["axes"]) : MatrixView{},
      values("origin")};
  if (name == "jitter")
    return resample::make_jitter_scheme(population, basis.axes, values("spreads"));
  const resample::Box box{values("lower"), values("upper")};
  if (name == "box") return resample::make_uniform_box_scheme(population, basis, box);
  return resample::make_noise_scheme(population, basis, box, values("chance").at(0));
}

// A worker process receives no interrupt, so cancellation is signalled by a file.
resample::Scheme add_stop_file_check(resample::Scheme scheme, std::string path) {
  return [scheme = std::move(scheme), path = std::move(path)](Random& random) {
    if (std::ifstream(path)) throw Error("cancelled", "Resampling was cancelled.");
    return scheme(random);
  };
}

Rcpp::List to_r_diagnostics(const resample::RunDiagnostics& diagnostics) {
  Indices replicates;
  Indices k_indices;
  std::vector<std::string> reasons;
  for (const resample::Failure& failure : diagnostics.failures) {
    replicates.push_back(failure.replicate);
    k_indices.push_back(failure.k_index);
    reasons.push_back(failure.reason);
  }
  return Rcpp::List::create(
      Rcpp::Named("rep") = to_r_indices(replicates),
      Rcpp::Named("k_index") = to_r_indices(k_indices), Rcpp::Named("reason") = reasons,
      Rcpp::Named("unconverged") = static_cast<double>(diagnostics.unconverged));
}

}  // namespace

ResampleBatch::ResampleBatch(const Rcpp::List& job, int reps, bool draws_only)
    : job_(job),
      method_(job["method"]),
      population_(parse_population(method_["points"])),
      reps_(reps),
      draws_only_(draws_only) {
  const Rcpp::IntegerVector ks = job["k"];
  k_values_.assign(ks.begin(), ks.end());
}

Rcpp::NumericMatrix ResampleBatch::allocate_scores(std::size_t rows) const {
  Rcpp::NumericMatrix scores(static_cast<int>(rows),
                             static_cast<int>(get_replicate_count()));
  std::fill(scores.begin(), scores.end(), NA_REAL);
  return scores;
}

Rcpp::List ResampleBatch::run(const char* label, const resample::Analysis& analyse,
                              std::size_t samples) const {
  const auto name = Rcpp::as<std::string>(method_["name"]);
  const Rcpp::List scheme_settings = job_["scheme"];
  resample::Scheme scheme = parse_scheme(scheme_settings, population_);
  if (job_.containsElementNamed("stop_file")) {
    scheme = add_stop_file_check(scheme, Rcpp::as<std::string>(job_["stop_file"]));
  }
  const bool has_whole_rows = Rcpp::as<bool>(scheme_settings["has_whole_rows"]);

  resample::RunDiagnostics diagnostics;
  r::run_job([&] {
    SharedGenerator generator;
    const std::unique_ptr<resample::Method> method =
        name == "function"
            ? std::make_unique<FunctionMethod>(job_, population_, generator)
            : make_registered_adapter(
                  name,
                  {population_, k_values_,
                   has_whole_rows ? get_replicate_count() * samples : 0},
                  method_["settings"]);
    const resample::Experiment experiment{population_,      scheme, method.get(),
                                          k_values_.size(), reps_,  draws_only_};
    diagnostics = experiment.run(label, generator, analyse, samples);
  });
  return to_r_diagnostics(diagnostics);
}

}  // namespace steady::r
