#pragma once

#include "histocut/matte/tile.hpp"

namespace histocut::detail::matting {

/// Minimises αᵀLα + Σ confidence · (α − prior)² over a tile's unknown pixels. L is the matting Laplacian of
/// Levin, Lischinski and Weiss: it is small when α is an affine function of colour in every 3×3 window.
class LaplacianSolver {
 public:
  /// Conjugate gradients from the tile's present alpha, with the diagonal as preconditioner.
  void solve(Tile& tile, int maxIterations);

 private:
  /// L couples a pixel to its 5×5 neighbourhood and is symmetric: only the pixel itself and the twelve that
  /// follow it in reading order are kept.
  static constexpr int couplings = 13;

  void assemble(const Tile& tile);
  void addWindows(const Tile& tile, int at);
  F32x4 product(const Tile::Field& values, int at) const;

  /// What conjugate gradients keeps for each of the tile's quads.
  struct QuadState {
    F32x4 residual;
    F32x4 inverseDiagonal;  ///< 0 in known pixels, which holds them still.
    F32x4 product;
  };

  std::array<Tile::Field, couplings> matrix_;
  Tile::Field direction_;
  std::vector<QuadState> states_;
};

}  // namespace histocut::detail::matting
