#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "histocut/core/random.hpp"
#include "histocut/fit/depth_samples.hpp"
#include "histocut/fit/model_fitter.hpp"

namespace histocut::detail {

/// Planes over a grid of depth samples, for ModelFitter.
class PlaneFamily {
 public:
  using Model = PlaneModel;

  struct Settings {
    Sampling sampling;
    Cost outlierCost;
    Cost smoothness;
    int reach;           ///< How many samples a border may move in one expansion.
    int proposalRounds;  ///< The iterations that look for new planes.
    uint32_t seed;
  };

  PlaneFamily(Plane<DepthSample> samples, const Settings& settings);
  PlaneFamily(const PlaneFamily&) = delete;
  PlaneFamily& operator=(const PlaneFamily&) = delete;

  const Plane<DepthSample>& samples() const { return samples_; }
  const Settings& settings() const { return settings_; }
  const SiteGraph& graph() const { return graph_; }
  const Pairwise& pairwise() const { return pairwise_; }

  Cost outlierCost(Site site) const { return samples_.data[site].missing() ? 0 : settings_.outlierCost; }
  Cost cost(const Model& model, Site site) const { return model.cost(samples_.data[site]); }
  int reach() const { return settings_.reach; }
  Cost slack() const { return 2 * settings_.smoothness; }
  std::optional<Model> fit(std::span<const Site> sites, const Model& start = {}) const;
  bool isSettled(const Model& model, size_t population) const;
  bool mayMerge(const Model& first, const Model& second, bool touching, int64_t saving) const;
  void propose(ModelFitter<PlaneFamily>& fitter);

  /// Sites on a surface known not to be a plane, from which no proposal starts.
  std::vector<uint8_t>& clutter() { return clutter_; }
  const std::vector<uint8_t>& clutter() const { return clutter_; }

 private:
  /// Potts, but free beside a missing sample.
  struct Potts {
    const DepthSample* samples;
    Cost weight;
    Cost operator()(const Edge& edge, Label first, Label second) const {
      return first == second || samples[edge.first].missing() || samples[edge.second].missing() ? 0 : weight;
    }
  };

  /// A proposal starts where samples cost more than this on average, and must save `leastGain` on each.
  Cost badCost() const { return std::min(static_cast<Cost>(2.0 * costScale), settings_.outlierCost * 3 / 4); }
  Cost leastGain() const { return std::min(static_cast<Cost>(1.5 * costScale), settings_.outlierCost / 2); }

  Rect blockAt(Site corner) const;
  std::optional<Model> fitBlock(Site corner) const;
  std::vector<Site> findSeeds(const Labelling& labelling);
  bool isPromising(Site corner, const Labelling& labelling) const;
  std::optional<Model> grow(Model model, Site corner, const Labelling& labelling, bool refitting);
  bool gainsEnough() const;
  Label findOwner(const Model& model, const ModelFitter<PlaneFamily>& fitter) const;
  void widenComponent();
  bool isNew(const Model& model, const ModelFitter<PlaneFamily>& fitter) const;

  Plane<DepthSample> samples_;
  Settings settings_;
  SiteGraph graph_;
  PairwiseFunction<Potts> pairwise_;
  Random random_;
  int round_ = 0;
  std::vector<uint8_t> clutter_;
  std::vector<uint8_t> tried_;  ///< Whether a proposal of this round has covered the site.
  std::vector<uint8_t> inComponent_;
  std::vector<Site> component_;
  int64_t gain_ = 0;  ///< Of the data term, if the component took its plane.
};

}  // namespace histocut::detail
