#pragma once

#include <array>
#include <cstddef>
#include <optional>

namespace histocut::detail {

/// The normal equations of a weighted least-squares problem in N unknowns.
template <size_t N>
class LeastSquares {
 public:
  using Vector = std::array<double, N>;

  LeastSquares() = default;

  /// From sums made elsewhere: the lower triangle of AᵀA, and Aᵀb.
  LeastSquares(const std::array<Vector, N>& lower, const Vector& right) : lower_(lower), right_(right) {}

  /// Draws an unknown towards `value`, as one more equation would.
  void addPrior(size_t unknown, double value, double weight) {
    lower_[unknown][unknown] += weight;
    right_[unknown] += weight * value;
  }

  /// Adds the equation row · x = value.
  void add(const Vector& row, double value, double weight = 1) {
    for (size_t i = 0; i < N; ++i) {
      const double weighted = weight * row[i];
      for (size_t j = 0; j <= i; ++j) lower_[i][j] += weighted * row[j];
      right_[i] += weighted * value;
    }
  }

  /// By LDLᵀ. There is no solution if the equations leave an unknown open.
  std::optional<Vector> solve() const {
    auto factor = lower_;
    Vector x = right_;
    for (size_t i = 0; i < N; ++i) {
      for (size_t j = 0; j <= i; ++j) {
        for (size_t k = 0; k < j; ++k) factor[i][j] -= factor[i][k] * factor[j][k] * factor[k][k];
        if (j == i) break;
        factor[i][j] /= factor[j][j];
        x[i] -= factor[i][j] * x[j];
      }
      if (!(factor[i][i] > 1e-11 * lower_[i][i])) return std::nullopt;
    }
    for (size_t i = N; i-- > 0;) {
      x[i] /= factor[i][i];
      for (size_t j = i + 1; j < N; ++j) x[i] -= factor[j][i] * x[j];
    }
    return x;
  }

 private:
  std::array<Vector, N> lower_{};
  Vector right_{};
};

}  // namespace histocut::detail
