// The wasm compiles this file for size.
#include "histocut/fit/plane_shape.hpp"

#include <array>
#include <numeric>
#include <vector>

#include "histocut/geometry/least_squares.hpp"

namespace histocut::detail {
namespace {

constexpr double leastCosineToRay = 0.06;  // 86.5°

/// A surface is curved if its normal strays this far from the plane's (rms, in radians), and the radius of
/// the bend is under half its distance. Sensors bend walls less sharply.
constexpr double mostTurn = 0.07;

/// Two parts of one surface differ by up to 14° where they touch, and by 6° where they do not.
constexpr double leastCosineTouching = 0.97;
constexpr double leastCosineApart = 0.995;

Vector3 unit(const Vector3& vector) {
  return vector * (1 / vector.length());
}

/// Where a plane's samples lie in space, to first order about their centre.
struct Footprint {
  Vector3 centre;
  Vector3 normal;
  Vector3 across;  ///< With `along`, unit axes in the plane.
  Vector3 along;
  double width = 0;  ///< The standard deviation in metres, in the narrowest direction.
  double noise = 0;  ///< The deviation in metres, at right angles to the plane.

  Footprint(const PlaneModel& model, const Intrinsics& camera) {
    const PlaneMoments& m = model.moments;
    const double x = m.x / m.weight;
    const double y = m.y / m.weight;
    const double z = m.weight / m.w;
    const Vector3 dual = model.plane.dual(camera);
    centre = camera.backProject(x, y, z);
    normal = unit(dual);
    noise = std::sqrt(m.count / m.weight) * z / dual.length();

    const Vector3 byX = Vector3{z / camera.fx, 0, 0} - centre * (model.plane.a * z);
    const Vector3 byY = Vector3{0, z / camera.fy, 0} - centre * (model.plane.b * z);
    across = unit(byX);
    along = normal.cross(across);
    const auto covariance = [&](const Vector3& p, const Vector3& q) {
      return p.dot(byX) * q.dot(byX) * (m.xx / m.weight - x * x) +
             p.dot(byY) * q.dot(byY) * (m.yy / m.weight - y * y) +
             (p.dot(byX) * q.dot(byY) + p.dot(byY) * q.dot(byX)) * (m.xy / m.weight - x * y);
    };
    const double least =
        Scatter{covariance(across, across), covariance(across, along), covariance(along, along)}
            .eigenvalues()
            .first;
    width = std::sqrt(std::max(least, 0.0));
  }
};

}  // namespace

double cosineBetween(const InverseDepthPlane& first, const InverseDepthPlane& second,
                     const Intrinsics& camera) {
  return unit(first.dual(camera)).dot(unit(second.dual(camera)));
}

bool isWellSeen(const PlaneModel& model, const Sampling& sampling) {
  // Bumps of correlated noise tilt a small plane, and cancel on a large one.
  const double doubt = 1 + (sampling.correlation - 1) / (1 + model.moments.count * sampling.area / 3000);
  const Footprint footprint(model, sampling.camera);
  return footprint.normal.dot(unit(footprint.centre)) > leastCosineToRay &&
         footprint.width > 2 * doubt * footprint.noise / model.inverseScatter;
}

bool isRough(const PlaneModel& model, const Sampling& sampling) {
  const double allowed = 2.0 + model.moments.count * sampling.area / 8000;
  return model.moments.meanSquare(model.plane) >
         allowed * std::max(1.0, slopeVariance(model.plane, model.moments, sampling) / 2);
}

bool isCurved(const PlaneModel& model, std::span<const DepthSample> samples, std::span<const Site> sites,
              const Intrinsics& camera) {
  const Footprint footprint(model, camera);
  struct Point {
    std::array<double, 6> terms;
    double height;
    double weight;
  };
  std::vector<Point> points;
  LeastSquares<6> quadric;
  const double distance = footprint.normal.dot(footprint.centre);
  for (size_t i = 0; i < sites.size(); i += 1 + sites.size() / 512) {
    const DepthSample& sample = samples[sites[i]];
    const double fitted = model.plane.at(sample.x, sample.y);
    if (!(fitted > 0)) continue;
    // The position is taken on the plane, where the noise along the ray does not move it.
    const Vector3 offset = camera.backProject(sample.x, sample.y, 1 / fitted) - footprint.centre;
    const double u = offset.dot(footprint.across);
    const double v = offset.dot(footprint.along);
    const double precision = sample.precision * fitted / distance;
    points.push_back(
        {{1, u, v, u * u, u * v, v * v}, (sample.w / fitted - 1) * distance, precision * precision});
    quadric.add(points.back().terms, points.back().height, points.back().weight);
  }
  const auto shape = quadric.solve();
  if (!shape || points.size() < 12) return false;
  const auto& q = *shape;
  double flat = 0;
  double bent = 0;
  double turn = 0;
  for (const auto& [terms, height, weight] : points) {
    const double residual = height - std::inner_product(q.begin(), q.end(), terms.begin(), 0.0);
    flat += weight * height * height;
    bent += weight * residual * residual;
    const double slopeU = 2 * q[3] * terms[1] + q[4] * terms[2];
    const double slopeV = 2 * q[5] * terms[2] + q[4] * terms[1];
    turn += slopeU * slopeU + slopeV * slopeV;
  }
  const auto count = static_cast<double>(points.size());
  const auto [least, most] = Scatter{2 * q[3], q[4], 2 * q[5]}.eigenvalues();
  const double curvature = std::max(-least, most);
  return flat > bent * (1.4 + 15 / count) && std::sqrt(turn / count) > mostTurn &&
         curvature * footprint.centre.z > 2;
}

bool isFacet(const PlaneModel& model, const PlaneView<DepthSample>& samples, std::span<const Site> sites,
             std::span<const uint8_t> clutter, const Sampling& sampling) {
  constexpr double largestFacet = 5000;
  if (sites.size() * sampling.area > largestFacet) return false;
  const SiteGraph graph = SiteGraph::grid(samples.width, samples.height);
  int border = 0;
  int continued = 0;
  for (const Site site : sites) {
    graph.forEachEdgeAt(site, [&](const Edge& edge) {
      const Site other = edge.first + edge.second - site;
      if (samples.data[other].missing() || std::ranges::binary_search(sites, other)) return;
      ++border;
      continued += clutter[other] != 0 && model.cost(samples.data[other]) < 10 * costScale;
    });
  }
  return 3 * continued > border;
}

bool isSameSurface(const PlaneModel& first, const PlaneModel& second, bool touching,
                   const Sampling& sampling) {
  const double cosine = cosineBetween(first.plane, second.plane, sampling.camera);
  if (cosine < (touching ? leastCosineTouching : leastCosineApart)) return false;
  const PlaneMoments both = first.moments + second.moments;
  const std::optional<InverseDepthPlane> joint = both.fit();
  if (!joint) return false;
  // How far, in deviations of the noise, either part may lie from their joint plane.
  const double warp = 1 + std::sqrt(both.count * sampling.area) / 130;
  const auto strays = [&](const PlaneModel& part) {
    return part.moments.meanSquare(*joint) - part.moments.meanSquare(part.plane) >
           warp * warp * (touching ? 1 : 0.4);
  };
  return !strays(first) && !strays(second);
}

}  // namespace histocut::detail
