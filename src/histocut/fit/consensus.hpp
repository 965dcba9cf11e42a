#pragma once

#include <algorithm>
#include <limits>
#include <optional>
#include <span>
#include <vector>

#include "histocut/core/random.hpp"
#include "histocut/geometry/homography.hpp"

/// Robust fitting of one model to matches. ModelFitter is for when their number is unknown.
namespace histocut::detail {

template <typename Model>
struct Consensus {
  Model model{};
  std::vector<Match> inliers{};  ///< Empty if no sample gave a model.
  double cost = std::numeric_limits<double>::infinity();
};

/// Scores a model by Σ min(error², tolerance²), and refits it to its inliers for as long as that falls.
/// `fit(matches, start)` gives a model or nothing, and a Model has `squaredError(match)`.
template <typename Model, typename Fit>
Consensus<Model> polishConsensus(std::span<const Match> matches, double tolerance, std::optional<Model> model,
                                 Fit fit) {
  Consensus<Model> best;
  for (int round = 0; round < 8 && model; ++round) {
    Consensus<Model> next{*model, {}, 0};
    for (const Match& match : matches) {
      const double error = model->squaredError(match);
      const bool isInlier = error < tolerance * tolerance;
      next.cost += isInlier ? error : tolerance * tolerance;
      if (isInlier) next.inliers.push_back(match);
    }
    if (next.cost >= 0.999 * best.cost) break;
    best = std::move(next);
    model = fit(best.inliers, best.model);
  }
  return best;
}

/// RANSAC with local optimisation (Chum, Matas and Kittler 2003). `propose(sample)` gives a model, or
/// nothing, from `sampleSize` matches of `pool`. It draws until a sample of inliers has almost surely come
/// up.
template <typename Model, typename Propose, typename Fit>
Consensus<Model> findConsensus(std::span<const Match> matches, std::span<const Match> pool, size_t sampleSize,
                               double tolerance, Propose propose, Fit fit) {
  constexpr int leastDraws = 16;
  constexpr int mostDraws = 400;
  Consensus<Model> best;
  if (pool.size() < sampleSize) return best;
  Random random(0);
  std::vector<Match> shuffled(pool.begin(), pool.end());
  double leastSampled = best.cost;
  double chance = 0;
  for (int draw = 0; draw < mostDraws && (draw < leastDraws || draw * chance < 8); ++draw) {
    for (size_t i = 0; i < sampleSize; ++i)
      std::swap(shuffled[i], shuffled[i + random.below(shuffled.size() - i)]);
    const std::optional<Model> model = propose(std::span<const Match>(shuffled).first(sampleSize));
    if (!model) continue;
    double cost = 0;
    for (const Match& match : matches) cost += std::min(tolerance * tolerance, model->squaredError(match));
    if (cost >= leastSampled) continue;
    leastSampled = cost;
    Consensus<Model> polished = polishConsensus(matches, tolerance, model, fit);
    if (polished.cost >= best.cost) continue;
    best = std::move(polished);
    const auto agreeing = std::ranges::count_if(
        pool, [&](const Match& match) { return best.model.squaredError(match) < tolerance * tolerance; });
    chance = 1;
    for (size_t i = 0; i < sampleSize; ++i)
      chance *= static_cast<double>(agreeing) / static_cast<double>(pool.size());
  }
  return best;
}

}  // namespace histocut::detail
