#include "histocut/geometry/homography_fit.hpp"

namespace histocut::detail {

void HomographyFit::add(const Match& match, double weight) {
  const double x = match.x1 - centre_.x1;
  const double y = match.y1 - centre_.y1;
  const double u = match.x2 - centre_.x2;
  const double v = match.y2 - centre_.y2;
  equations_.add({x, y, 1, 0, 0, 0, -u * x, -u * y}, u, weight);
  equations_.add({0, 0, 0, x, y, 1, -v * x, -v * y}, v, weight);
}

std::optional<Homography> HomographyFit::solve() const {
  const auto solution = equations_.solve();
  if (!solution) return std::nullopt;
  const auto& s = *solution;
  const Homography centred{{s[0], s[1], s[2], s[3], s[4], s[5], s[6], s[7], 1}};
  return Homography{{1, 0, centre_.x2, 0, 1, centre_.y2, 0, 0, 1}}.after(centred).after(
      {{1, 0, -centre_.x1, 0, 1, -centre_.y1, 0, 0, 1}});
}

}  // namespace histocut::detail
