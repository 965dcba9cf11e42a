#include "histocut/matte/laplacian.hpp"

namespace histocut::detail::matting {
namespace {

constexpr int windowPixels = 9;

constexpr int windowOffset(int i) {
  return (i / 3 - 1) * Tile::stride + i % 3 - 1;
}

/// Which coupling leads from pixel i of a window to pixel j, for j >= i.
constexpr int couplingBetween(int i, int j) {
  return (j / 3 - i / 3) * 5 + j % 3 - i % 3;
}

constexpr int couplingOffset(int k) {
  return (k + 2) / 5 * Tile::stride + (k + 2) % 5 - 2;
}

using WindowValues = std::array<F32x4, windowPixels>;

F32x4 dot(const WindowValues& a, const WindowValues& b) {
  F32x4 sum = a[0] * b[0];
#pragma GCC unroll 8
  for (int i = 1; i < windowPixels; ++i) sum += a[i] * b[i];
  return sum;
}

}  // namespace

/// A window adds the identity less the projection onto its constant and three colour channels. Gram–Schmidt
/// finds that projection accurately in single precision, where inverting the covariance would not.
void LaplacianSolver::addWindows(const Tile& tile, int at) {
  constexpr float regulariser = 1e-6F;
  F32x4 weight = tile.visible[at];
  for (int i = 0; i < windowPixels; ++i) weight *= tile.visible[at + windowOffset(i)];

  std::array<WindowValues, 3> basis;
  std::array<WindowValues, 3> scaled;
  // The regulariser acts as three more entries of each channel, one of them its square root.
  std::array<std::array<F32x4, 3>, 3> extra{};
  std::array<F32x4, 3> inverseNorm;
#pragma GCC unroll 3
  for (int c = 0; c < 3; ++c) {
    F32x4 sum{};
    for (int i = 0; i < windowPixels; ++i) sum += basis[c][i] = tile.colour[c][at + windowOffset(i)];
    for (F32x4& value : basis[c]) value -= sum * (1.0F / windowPixels);
    extra[c][c] += 1;
    const auto inner = [&](int b) {
      return dot(basis[c], basis[b]) + regulariser * (extra[c][0] * extra[b][0] + extra[c][1] * extra[b][1] +
                                                      extra[c][2] * extra[b][2]);
    };
    for (int b = 0; b < c; ++b) {
      const F32x4 share = inner(b) * inverseNorm[b];
      for (int i = 0; i < windowPixels; ++i) basis[c][i] -= share * basis[b][i];
      for (int i = 0; i <= b; ++i) extra[c][i] -= share * extra[b][i];
    }
    inverseNorm[c] = 1 / inner(c);
    for (int i = 0; i < windowPixels; ++i) scaled[c][i] = basis[c][i] * (inverseNorm[c] * weight);
  }

  const F32x4 constant = weight * (1.0F / windowPixels);
#pragma GCC unroll 9
  for (int i = 0; i < windowPixels; ++i) {
#pragma GCC unroll 9
    for (int j = i; j < windowPixels; ++j) {
      const F32x4 projection =
          constant + scaled[0][i] * basis[0][j] + scaled[1][i] * basis[1][j] + scaled[2][i] * basis[2][j];
      Tile::Field& coupling = matrix_[couplingBetween(i, j)];
      const int pixel = at + windowOffset(i);
      coupling.set(pixel, (i == j ? coupling[pixel] + weight : coupling[pixel]) - projection);
    }
  }
}

void LaplacianSolver::assemble(const Tile& tile) {
  std::memset(static_cast<void*>(matrix_.data()), 0, sizeof matrix_);
  std::array<uint8_t, Tile::length / 4> isNeeded{};
  for (const int at : tile.quads) {
    for (int row = at - Tile::stride; row <= at + Tile::stride; row += Tile::stride) {
      isNeeded[row / 4 - 1] |= tile.unknown.values[at] != 0;
      isNeeded[row / 4] = 1;
      isNeeded[row / 4 + 1] |= tile.unknown.values[at + 3] != 0;
    }
  }
  for (int quad = 0; quad < Tile::length / 4; ++quad) {
    if (isNeeded[quad] != 0) addWindows(tile, 4 * quad);
  }
  for (const int at : tile.quads) matrix_[0].add(at, tile.confidence[at]);
}

inline F32x4 LaplacianSolver::product(const Tile::Field& values, int at) const {
  F32x4 after = matrix_[0][at] * values[at];
  F32x4 before{};
#pragma GCC unroll 12
  for (int k = 1; k < couplings; ++k) {
    const int offset = couplingOffset(k);
    after += matrix_[k][at] * values[at + offset];
    before += matrix_[k][at - offset] * values[at - offset];
  }
  return after + before;
}

void LaplacianSolver::solve(Tile& tile, int maxIterations) {
  assemble(tile);
  const std::vector<int>& quads = tile.quads;
  states_.resize(quads.size());
  direction_.values.fill(0);
  F32x4 errors{};
  for (size_t q = 0; q < quads.size(); ++q) {
    const int at = quads[q];
    QuadState& state = states_[q];
    state.inverseDiagonal = tile.unknown[at] / matrix_[0][at];
    state.residual = tile.confidence[at] * tile.prior[at] - product(tile.alpha, at);
    errors += state.residual * state.residual * state.inverseDiagonal;
  }

  const float enough = 1e-7F * static_cast<float>(quads.size());
  float error = simd::laneSum(errors);
  float momentum = 0;
  for (int iteration = 0; iteration < maxIterations && error > enough; ++iteration) {
    for (size_t q = 0; q < quads.size(); ++q) {
      direction_.set(quads[q],
                     states_[q].residual * states_[q].inverseDiagonal + momentum * direction_[quads[q]]);
    }
    F32x4 curvature{};
    for (size_t q = 0; q < quads.size(); ++q) {
      states_[q].product = product(direction_, quads[q]);
      curvature += states_[q].product * direction_[quads[q]];
    }
    if (!(simd::laneSum(curvature) > 0)) break;
    const float step = error / simd::laneSum(curvature);
    errors = F32x4{};
    for (size_t q = 0; q < quads.size(); ++q) {
      QuadState& state = states_[q];
      tile.alpha.add(quads[q], step * direction_[quads[q]]);
      state.residual -= step * state.product;
      errors += state.residual * state.residual * state.inverseDiagonal;
    }
    momentum = simd::laneSum(errors) / error;
    error = simd::laneSum(errors);
  }
}

}  // namespace histocut::detail::matting
