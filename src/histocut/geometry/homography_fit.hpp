#pragma once

#include <optional>

#include "histocut/geometry/homography.hpp"
#include "histocut/geometry/least_squares.hpp"

namespace histocut::detail {

/// The direct linear transform, on coordinates of about unit size. It fixes z = 1 at `centre`, which any
/// plane's own points allow.
class HomographyFit {
 public:
  explicit HomographyFit(const Match& centre) : centre_(centre) {}

  void add(const Match& match, double weight = 1);

  /// Nothing if the matches leave the map open, as they do on one line.
  std::optional<Homography> solve() const;

 private:
  Match centre_;
  LeastSquares<8> equations_;
};

}  // namespace histocut::detail
