// The wasm compiles this file for size.
#include "histocut/stereo/slanted_planes.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "histocut/core/math.hpp"
#include "histocut/core/order.hpp"

namespace histocut::detail::matching {
namespace {

/// The match term's truncation K is this many times the noise, within limits in pixels.
constexpr float toleranceInNoise = 10;
constexpr float leastTolerance = 0.75F;
constexpr float greatestTolerance = 3;

/// The weight of a squared gap between planes, against a squared residual of as many pixels.
constexpr double stiffness = 0.1;
constexpr double bandWeight = 0.3;

// In units of K², for the mean squared gap.
constexpr double hingePenalty = 0.5;
constexpr double occlusionPenalty = 1.5;
constexpr double wrongOrderPenalty = 3;
constexpr double colourPenalty = 0.3;
constexpr double junctionPenalty = 0.1;

/// Sweeps end when one lowers the energy by less than this share.
constexpr double leastProgress = 0.002;

enum Relation : uint8_t { Coplanar, Hinge, FirstInFront, SecondInFront };

/// A boundary's label, and what it costs with the planes as they are.
struct BoundaryState {
  Relation relation = Coplanar;
  double match = 0;
  double prior = 0;
};

class Descent {
 public:
  Descent(const SegmentGraph& graph, int side, std::vector<DisparityPlane> planes, float tolerance,
          const SlantedSettings& settings)
      : graph_(graph),
        side_(side),
        tolerance_(tolerance),
        weights_(settings.weights),
        frontoParallel_(settings.frontoParallel),
        planes_(std::move(planes)),
        matches_(planes_.size()),
        states_(graph.boundaries.size()),
        isStale_(planes_.size(), 1) {
    for (size_t i = 0; i < planes_.size(); ++i) matches_[i] = matchOf(graph_.segments[i].samples, planes_[i]);
    for (size_t i = 0; i < states_.size(); ++i) relabel(static_cast<int>(i), 0);
  }

  void sweep(bool backward) {
    for (size_t i = 0; i < planes_.size(); ++i) {
      const auto segment = static_cast<int>(backward ? planes_.size() - 1 - i : i);
      if (std::exchange(isStale_[segment], 0) != 0) improve(segment);
    }
  }

  Energy energy() const {
    double match = 0;
    double prior = 0;
    for (const double cost : matches_) match += cost;
    for (const BoundaryState& state : states_) {
      match += state.match;
      prior += state.prior;
    }
    for (const Junction& junction : graph_.junctions) prior += junctionCost(junction);
    return {.data = match, .smoothness = prior};
  }

  const std::vector<DisparityPlane>& planes() const { return planes_; }

  std::vector<SegmentBoundary> boundaries() const {
    std::vector<SegmentBoundary> labelled;
    for (size_t i = 0; i < states_.size(); ++i) {
      const auto [first, second] = graph_.boundaries[i].segments;
      const Relation relation = states_[i].relation;
      labelled.push_back({relation == SecondInFront ? std::array{second, first} : std::array{first, second},
                          static_cast<BoundaryType>(std::min(relation, FirstInFront))});
    }
    return labelled;
  }

 private:
  double matchOf(const Samples& samples, const DisparityPlane& plane) const {
    return weights_.match * samples.misfit(plane, tolerance_);
  }

  /// A boundary counts as much as a strip of pixels along it, one segment wide.
  double weightOf(const Boundary& boundary) const { return stiffness * side_ * boundary.shape.count; }

  PlaneMoments bothShapes(const Boundary& boundary) const {
    return graph_.segments[boundary.segments[0]].shape + graph_.segments[boundary.segments[1]].shape;
  }

  /// A walk around a point must come back to the depth where it began, and a crease cannot end in a plane.
  double junctionCost(const Junction& junction) const {
    int hinges = 0;
    bool rises = false;
    bool falls = false;
    for (int i = 0; i < junction.count; ++i) {
      const Relation relation = states_[junction.crossings[i].boundary].relation;
      hinges += relation == Hinge;
      if (relation >= FirstInFront)
        ((relation == FirstInFront) == junction.crossings[i].fromFirst ? falls : rises) = true;
    }
    const bool isImpossible = rises != falls || (!rises && hinges == 1);
    return isImpossible
               ? weights_.junction * junctionPenalty * stiffness * side_ * side_ * tolerance_ * tolerance_
               : 0;
  }

  double junctionCosts(const std::vector<int>& junctions) const {
    double sum = 0;
    for (const int junction : junctions) sum += junctionCost(graph_.junctions[junction]);
    return sum;
  }

  std::array<BoundaryState, 4> choicesFor(const Boundary& boundary) const {
    const DisparityPlane& first = planes_[boundary.segments[0]];
    const DisparityPlane& second = planes_[boundary.segments[1]];
    const double firstMatch = bandWeight * matchOf(boundary.band, first);
    const double secondMatch = bandWeight * matchOf(boundary.band, second);
    const double sharedMatch = (firstMatch + secondMatch) / 2;

    const PlaneMoments both = bothShapes(boundary);
    const double unit = tolerance_ * tolerance_;
    const bool firstIsNearer = placedOn(boundary.shape, first).w >= placedOn(boundary.shape, second).w;
    const double colour = weights_.colour * colourPenalty * unit * (1 - boundary.colourDistance);
    const auto prior = [&](double compatibility, double colourCost) {
      return weightOf(boundary) * (weights_.compatibility * compatibility + colourCost);
    };
    const auto occlusion = [&](bool isRightWayRound) {
      return prior(unit * (occlusionPenalty + (isRightWayRound ? 0 : wrongOrderPenalty)), colour);
    };
    return {{{Coplanar, sharedMatch, prior(meanSquaredGap(both, first, second), 0)},
             {Hinge, sharedMatch,
              prior(unit * hingePenalty + meanSquaredGap(boundary.shape, first, second), colour)},
             {FirstInFront, firstMatch, occlusion(firstIsNearer)},
             {SecondInFront, secondMatch, occlusion(!firstIsNearer)}}};
  }

  /// Gives a boundary its cheapest label, with its junctions counted by `junctionShare`.
  void relabel(int index, double junctionShare) {
    const Boundary& boundary = graph_.boundaries[index];
    BoundaryState best;
    double least = std::numeric_limits<double>::infinity();
    for (const BoundaryState& choice : choicesFor(boundary)) {
      if (choice.match + choice.prior >= least) continue;
      states_[index] = choice;
      const double cost = choice.match + choice.prior +
                          (junctionShare > 0 ? junctionShare * junctionCosts(boundary.junctions) : 0);
      if (cost < least) {
        least = cost;
        best = choice;
      }
    }
    states_[index] = best;
  }

  /// The terms that change with a segment's plane or the labels around it.
  double energyAround(int index) const {
    const Segment& segment = graph_.segments[index];
    double sum = matches_[index] + junctionCosts(segment.junctions);
    for (const int boundary : segment.boundaries) sum += states_[boundary].match + states_[boundary].prior;
    return sum;
  }

  /// The plane that minimises the energy while the labels and the inliers stay as they are.
  DisparityPlane leastSquaresPlane(int index) const {
    const Segment& segment = graph_.segments[index];
    PlaneMoments sum = segment.samples.inliers(planes_[index], tolerance_) * weights_.match;
    // A segment that nothing pulls at stays where it is.
    sum = sum + placedOn(segment.shape, planes_[index]) * 1e-4;
    for (const int i : segment.boundaries) {
      const Boundary& boundary = graph_.boundaries[i];
      if (states_[i].relation > Hinge) continue;
      const PlaneMoments shared = states_[i].relation == Hinge ? boundary.shape : bothShapes(boundary);
      sum = sum + placedOn(shared, planes_[neighbourOf(index, i)]) *
                      (weights_.compatibility * weightOf(boundary) / shared.count);
    }
    return closestPlane(sum, frontoParallel_);
  }

  int neighbourOf(int segment, int boundary) const {
    return graph_.boundaries[boundary].segments[0] + graph_.boundaries[boundary].segments[1] - segment;
  }

  /// Returns how far the energy fell.
  double tryPlane(int index, DisparityPlane plane) {
    const Segment& segment = graph_.segments[index];
    const double before = energyAround(index);
    double match = matchOf(segment.samples, plane);
    if (match >= before) return 0;
    saved_.clear();
    for (const int boundary : segment.boundaries) saved_.push_back(states_[boundary]);
    std::swap(planes_[index], plane);
    std::swap(matches_[index], match);
    // The old labels say nothing about the new plane's junctions, so those count only in a second pass.
    for (const int boundary : segment.boundaries) relabel(boundary, 0);
    if (junctionCosts(segment.junctions) > 0 &&
        energyAround(index) - junctionCosts(segment.junctions) < before) {
      for (const int boundary : segment.boundaries) relabel(boundary, 1);
    }
    if (const double fall = before - energyAround(index); fall > 0) return fall;
    planes_[index] = plane;
    matches_[index] = match;
    for (size_t i = 0; i < saved_.size(); ++i) states_[segment.boundaries[i]] = saved_[i];
    return 0;
  }

  void improve(int index) {
    const std::vector<int>& boundaries = graph_.segments[index].boundaries;
    double fall = 0;
    for (const int boundary : boundaries) {
      if (states_[boundary].relation != Coplanar)
        fall += tryPlane(index, planes_[neighbourOf(index, boundary)]);
    }
    fall += tryPlane(index, leastSquaresPlane(index));
    if (fall <= leastProgress * energyAround(index)) return;
    isStale_[index] = 1;
    for (const int boundary : boundaries) isStale_[neighbourOf(index, boundary)] = 1;
  }

  const SegmentGraph& graph_;
  int side_;
  float tolerance_;
  SlantedWeights weights_;
  bool frontoParallel_;
  std::vector<DisparityPlane> planes_;
  std::vector<double> matches_;
  std::vector<BoundaryState> states_;
  std::vector<uint8_t> isStale_;  ///< Whether anything near a segment has moved since it was last tried.
  std::vector<BoundaryState> saved_;
};

/// The root mean square residual of the median segment.
float noiseOf(const SegmentGraph& graph, const std::vector<DisparityPlane>& planes) {
  std::vector<double> squares;
  for (size_t i = 0; i < planes.size(); ++i) {
    const Samples& samples = graph.segments[i].samples;
    if (samples.size() > 0)
      squares.push_back(samples.misfit(planes[i], 1) / static_cast<float>(samples.size()));
  }
  if (squares.empty()) return 0;
  return std::sqrt(std::max(static_cast<float>(valueOfRank(squares, squares.size() / 2)), 0.0F));
}

}  // namespace

SlantedPlanes fitSlantedPlanes(const Superpixels& superpixels, const View& view,
                               const DisparityMap& disparity, const DisparityMap& guess,
                               const SlantedSettings& settings, Team& team, Progress progress) {
  SegmentGraph graph;
  std::vector<Samples> guesses;
  team.forEach(2, [&](int task, int) {
    if (task == 0) graph = SegmentGraph(superpixels, view, disparity);
    if (task == 1) guesses = samplesBySegment(superpixels.index, superpixels.count, guess);
  });
  std::vector<DisparityPlane> planes(superpixels.count);
  team.forEachRow(4 * superpixels.side * superpixels.side, superpixels.count, [&](int i) {
    Random random(i);
    const Samples& samples = graph.segments[i].samples;
    const bool isMeasured = 4 * samples.size() >= guesses[i].size();
    planes[i] =
        (isMeasured ? samples : guesses[i]).fitRobustly(1, settings.frontoParallel || !isMeasured, random);
  });
  const float noise = noiseOf(graph, planes);
  Descent descent(graph, superpixels.side, std::move(planes),
                  std::clamp(toleranceInNoise * noise, leastTolerance, greatestTolerance), settings);

  Convergence convergence{descent.energy(), Stop::MaxIterations, {}};
  while (convergence.iterations() < settings.maxIterations && convergence.stop != Stop::Converged) {
    const double before = convergence.energy.total();
    descent.sweep(convergence.iterations() % 2 == 1);
    convergence.energy = descent.energy();
    convergence.trace.push_back(convergence.energy.total());
    if (before - convergence.energy.total() <= leastProgress * before) convergence.stop = Stop::Converged;
    progress.report(static_cast<double>(convergence.iterations()) / settings.maxIterations);
  }
  return {descent.planes(), descent.boundaries(), convergence, noise};
}

DisparityMap render(std::span<const int32_t> labels, std::span<const DisparityPlane> planes,
                    const Rect& bounds, DisparityRange range) {
  DisparityMap disparity(bounds.width(), bounds.height());
  for (int y = 0, i = 0; y < disparity.height; ++y) {
    for (int x = 0; x < disparity.width; ++x, ++i) {
      disparity.data[i] = std::clamp(planes[labels[i]].at(static_cast<float>(x), static_cast<float>(y)),
                                     static_cast<float>(range.min), static_cast<float>(range.max));
    }
  }
  return disparity;
}

}  // namespace histocut::detail::matching
