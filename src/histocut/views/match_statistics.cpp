// The wasm compiles this file for size.
#include "histocut/views/match_statistics.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "histocut/core/order.hpp"

namespace histocut::detail {

namespace {

/// The correlation of disparity with the row, from −1 to 1.
double groundCorrelation(std::span<const Match> matches) {
  const auto count = static_cast<double>(matches.size());
  double meanRow = 0;
  double meanDisparity = 0;
  for (const Match& match : matches) {
    meanRow += match.y1 / count;
    meanDisparity += disparityOf(match) / count;
  }
  Scatter scatter;
  for (const Match& match : matches) {
    const double row = match.y1 - meanRow;
    const double disparity = disparityOf(match) - meanDisparity;
    scatter = {scatter.xx + row * row, scatter.xy + row * disparity, scatter.yy + disparity * disparity};
  }
  return scatter.xy / std::sqrt(scatter.xx * scatter.yy + 1e-30);
}

}  // namespace

double quantileOf(std::span<const Match> matches, double share, double (*measure)(const Match&)) {
  std::vector<double> values(matches.size());
  std::ranges::transform(matches, values.begin(), measure);
  return valueOfRank(values, static_cast<size_t>(share * static_cast<double>(values.size() - 1)));
}

int signOfDisparities(std::span<const Match> matches) {
  const double low = quantileOf(matches, 0.05, disparityOf);
  const double high = quantileOf(matches, 0.95, disparityOf);
  return (low >= -0.1 * high) - (high <= -0.1 * low);
}

double evidenceOfOrder(std::span<const Match> matches, double suspectDistance) {
  const double spread = quantileOf(matches, 0.95, disparityOf) - quantileOf(matches, 0.05, disparityOf);
  const double remoteness = quantileOf(matches, 0.5, disparityOf) / (suspectDistance * spread + 1e-9);
  const double weight = std::max(0.15, 1 / (1 + remoteness * remoteness));
  const double ground = groundCorrelation(matches);
  return weight * signOfDisparities(matches) + 1.6 * ground * std::abs(ground);
}

}  // namespace histocut::detail
