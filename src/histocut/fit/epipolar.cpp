#include "histocut/fit/epipolar.hpp"

#include <cmath>

#include "histocut/geometry/homography_fit.hpp"

namespace histocut::detail {
namespace {

using Matches = std::span<const Match>;
using Geometry = std::optional<EpipolarGeometry>;

/// A match is off a plane if its error there is this many tolerances.
constexpr double leastParallax = 2;

/// A match's epipolar residual p₂ᵀ F p₁, and the squared length of its gradient.
struct Residual {
  Vector3 first;
  Vector3 second;
  double value;
  double squaredSlope;

  Residual(const EpipolarGeometry& geometry, const Match& match)
      : first(geometry.left.map(match.x1, match.y1)),
        second(geometry.right.map(match.x2, match.y2)),
        value(first.y * second.z - second.y * first.z) {
    const Vector3 inFirst = geometry.left.row(1) * second.z - geometry.left.row(2) * second.y;
    const Vector3 inSecond = geometry.right.row(2) * first.y - geometry.right.row(1) * first.z;
    squaredSlope = inFirst.x * inFirst.x + inFirst.y * inFirst.y + inSecond.x * inSecond.x +
                   inSecond.y * inSecond.y + 1e-30;
  }
};

/// Gauss-Newton steps on the Sampson error under Student's loss. Each step multiplies the maps by small
/// ones: on the left a turn and a tilt, and on the right those, a zoom, a shift and a tilt about the other
/// axis.
Geometry refine(Matches matches, EpipolarGeometry geometry, double tolerance, bool movesLeft, int steps) {
  for (int step = 0; step < steps; ++step) {
    LeastSquares<7> equations;
    for (const Match& match : matches) {
      const Residual residual(geometry, match);
      const Vector3& p = residual.first;
      const Vector3& q = residual.second;
      const double error = residual.value * residual.value / residual.squaredSlope;
      const double weight = steps == 1 ? 1 : 1 / (1 + 16 * error / (tolerance * tolerance));
      const double left = movesLeft ? p.x : 0;
      equations.add({left * q.z, -left * q.y, -q.x * p.z, -q.y * p.z, -q.z * p.z, q.x * p.y, q.y * p.y},
                    -residual.value, weight / residual.squaredSlope);
    }
    // What the matches leave open stays as it is.
    for (size_t i = 0; i < 7; ++i) equations.addPrior(i, 0, 1e-7);
    const auto solution = equations.solve();
    if (!solution) return std::nullopt;
    const auto& s = *solution;
    geometry = {Homography{{1, -s[0], -s[1], s[0], 1, 0, s[1], 0, 1}}.after(geometry.left),
                Homography{{1, -s[2], -s[5], s[2], 1 + s[3], s[4], s[5], s[6], 1}}.after(geometry.right)};
  }
  return geometry;
}

Vector3 unit(const Vector3& vector) {
  return vector * (1 / vector.length());
}

/// From a 3×3 matrix F that is nearly of rank two. The left map is the rotation of homogeneous space that
/// takes the epipole to (1, 0, 0), and the right one follows from F.
Geometry factorise(const Homography& fundamental) {
  Vector3 epipole;
  for (int i = 0; i < 3; ++i) {
    const Vector3 normal = fundamental.row(i).cross(fundamental.row((i + 1) % 3));
    if (normal.length() > epipole.length()) epipole = normal;
  }
  const Vector3 y = unit(Vector3{0, 0, 1}.cross(epipole));
  const Vector3 w = unit(epipole.cross(y));
  const auto times = [&](const Vector3& v) {
    return Vector3{fundamental.row(0).dot(v), fundamental.row(1).dot(v), fundamental.row(2).dot(v)};
  };
  const double scale = 1 / times(y).length();
  const Vector3 rightW = times(y) * scale;
  const Vector3 rightY = times(w) * -scale;
  const Vector3 rightX = unit(rightY.cross(rightW));
  if (!std::isfinite(rightX.x)) return std::nullopt;
  return EpipolarGeometry{Homography::fromRows(unit(epipole), y, w),
                          Homography::fromRows(rightX, rightY, rightW)};
}

/// The eight-point algorithm (Hartley 1997). F is found by inverse iteration, as the least eigenvector.
Geometry fromEightPoints(Matches sample) {
  std::array<LeastSquares<9>::Vector, 9> normal{};
  for (const auto& [x1, y1, x2, y2] : sample) {
    const std::array<double, 9> row{x2 * x1, x2 * y1, x2, y2 * x1, y2 * y1, y2, x1, y1, 1};
    for (int i = 0; i < 81; ++i) normal[i / 9][i % 9] += row[i / 9] * row[i % 9];
  }
  for (int i = 0; i < 9; ++i) normal[i][i] += 1e-9;
  Homography fundamental{{0.1, 0.2, 0.3, 0.5, 0.7, 1.1, 1.3, -1.7, 1.9}};
  for (int step = 0; step < 2; ++step) {
    const auto solution = LeastSquares<9>(normal, fundamental.h).solve();
    if (!solution) return std::nullopt;
    fundamental.h = *solution;
  }
  return factorise(fundamental);
}

/// The line from where a plane would put a match to where it is runs through the epipole e, and F = e × H.
Geometry fromParallax(const Homography& plane, Matches pair) {
  const auto line = [&](const Match& match) {
    return plane.map(match.x1, match.y1).cross({match.x2, match.y2, 1});
  };
  const auto [x, y, z] = line(pair[0]).cross(line(pair[1]));
  return factorise(Homography{{0, -z, y, z, 0, -x, -y, x, 0}}.after(plane));
}

Consensus<Homography> findPlane(Matches matches, double tolerance) {
  const auto fit = [](Matches some, const Homography& /*start*/ = {}) -> std::optional<Homography> {
    if (some.empty()) return std::nullopt;
    HomographyFit equations(some[some.size() / 2]);
    for (const Match& match : some) equations.add(match);
    return equations.solve();
  };
  return findConsensus<Homography>(matches, matches, 4, tolerance, fit, fit);
}

}  // namespace

double EpipolarGeometry::squaredError(const Match& match) const {
  const Residual residual(*this, match);
  return residual.value * residual.value / residual.squaredSlope;
}

EpipolarFit fitEpipolarGeometry(Matches matches, double tolerance) {
  const auto fit = [&](Matches inliers, const EpipolarGeometry& start) {
    return refine(inliers, start, tolerance, true, 3);
  };
  const Consensus<Homography> plane = findPlane(matches, leastParallax * tolerance);
  const auto hasParallax = [&](const Match& match) {
    return !(plane.model.squaredError(match) < leastParallax * leastParallax * tolerance * tolerance);
  };
  std::vector<Match> offPlane;
  std::ranges::copy_if(matches, std::back_inserter(offPlane), hasParallax);

  // Forcing the rank moves the matrix off its own sample, and a step brings it back.
  const auto propose = [&](Matches sample) -> Geometry {
    if (sample.size() == 2) return fromParallax(plane.model, sample);
    const Geometry linear = fromEightPoints(sample);
    return linear ? refine(sample, *linear, tolerance, true, 1) : linear;
  };
  Consensus<EpipolarGeometry> best =
      findConsensus<EpipolarGeometry>(matches, matches, 8, tolerance, propose, fit);
  Consensus<EpipolarGeometry> rival =
      findConsensus<EpipolarGeometry>(matches, offPlane, 2, tolerance, propose, fit);
  if (rival.cost < best.cost) best = std::move(rival);
  const auto withParallax = static_cast<int>(std::ranges::count_if(best.inliers, hasParallax));
  return {std::move(best), withParallax};
}

Consensus<EpipolarGeometry> fitRowAlignment(Matches matches, double tolerance) {
  const auto propose = [&](Matches sample) { return refine(sample, {}, tolerance, false, 1); };
  const auto fit = [&](Matches inliers, const EpipolarGeometry& start) {
    return refine(inliers, start, tolerance, false, 2);
  };
  return findConsensus<EpipolarGeometry>(matches, matches, 5, tolerance, propose, fit);
}

Homography conformalAtOrigin(const Homography& map) {
  const Vector3 y = map.row(1) * (1 / map.h[8]);
  const Vector3 w = map.row(2) * (1 / map.h[8]);
  const Vector3 slope = y - w * y.z;
  return Homography::fromRows({slope.y, -slope.x, 0}, y, w);
}

}  // namespace histocut::detail
