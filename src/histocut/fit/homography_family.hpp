#pragma once

#include <optional>
#include <span>
#include <vector>

#include "histocut/core/random.hpp"
#include "histocut/fit/match_graph.hpp"
#include "histocut/fit/model_fitter.hpp"

namespace histocut::detail {

/// A homography with the scatter of its own matches: a façade with balconies has more than a flat wall.
struct HomographyModel {
  Homography map;
  double variance = 1;  ///< In units of the least that is believed, which is the square of Settings::noise.
};

/// Homographies over distinct matches, for ModelFitter.
class HomographyFamily {
 public:
  using Model = HomographyModel;

  struct Settings {
    double noise;
    Cost outlierCost;
    Cost smoothness;
    uint32_t seed;
  };

  /// `matches` have coordinates of about unit size. They must outlive the object.
  HomographyFamily(std::span<const Match> matches, const Settings& settings);

  const SiteGraph& graph() const { return graph_; }
  const Pairwise& pairwise() const { return pairwise_; }

  Cost outlierCost(Site /*site*/) const { return settings_.outlierCost; }
  Cost cost(const Model& model, Site site) const;
  static int reach() { return everywhere; }
  Cost slack() const { return 4 * settings_.smoothness; }
  std::optional<Model> fit(std::span<const Site> sites, const Model& start) const;
  static bool isSettled(const Model& /*model*/, size_t /*population*/) { return false; }
  static bool mayMerge(const Model& /*first*/, const Model& /*second*/, bool /*touching*/,
                       int64_t /*saving*/) {
    return true;
  }
  void propose(ModelFitter<HomographyFamily>& fitter);

 private:
  /// Potts. Wrong matches lie among right ones, so a border with the outlier costs half: the least that keeps
  /// it a metric.
  struct Potts {
    Cost half;
    Cost operator()(const Edge& /*edge*/, Label first, Label second) const {
      return first == second ? 0 : (first == 0 || second == 0 ? half : 2 * half);
    }
  };

  struct Proposal {
    Model model;
    int64_t gain = 0;
  };

  double squaredError(const Model& model, Site site) const;
  std::optional<Model> sample(const Labelling& labelling);
  Proposal score(const Model& model, const Labelling& labelling, int step);
  Proposal polish(Proposal proposal, const Labelling& labelling);

  std::span<const Match> matches_;
  Settings settings_;
  int step_;                    ///< Proposals are drawn from, and judged on, one match in this many.
  MatchNeighbours neighbours_;  ///< Among those matches.
  SiteGraph graph_;
  PairwiseFunction<Potts> pairwise_;
  Random random_;
  std::vector<Site> gainers_;  ///< Of the last model scored.
};

}  // namespace histocut::detail
