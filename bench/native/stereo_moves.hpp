#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <filesystem>
#include <vector>

#include "histocut/io/image_file.hpp"

/// The stereo energy of Nilsson 2015 (3.2) × 100, built from the formulas with none of the library's code.
namespace bench {

struct StereoPair {
  const char* name;
  int labelCount;
};
inline constexpr std::array<StereoPair, 4> stereoPairs{
    {{"tsukuba", 16}, {"venus", 20}, {"teddy", 60}, {"cones", 60}}};

struct StereoEnergy {
  int width;
  int height;
  int truncation = 2;                       ///< 1 makes the smoothness term a Potts term.
  std::vector<std::vector<int32_t>> costs;  ///< −8 NCC of 3×3 grey patches, a plane for each disparity.
  std::vector<uint32_t> bins;               ///< 16 a channel.

  StereoEnergy(const std::filesystem::path& data, const StereoPair& pair) {
    const std::filesystem::path folder = data / "stereo/middlebury-v2" / pair.name;
    const histocut::Image colour = histocut::readImage(folder / "left.png", 3);
    width = colour.width;
    height = colour.height;
    const std::vector<Patch> left = unitPatches(folder / "left.png");
    const std::vector<Patch> right = unitPatches(folder / "right.png");
    costs.assign(pair.labelCount, std::vector<int32_t>(left.size(), 0));
    for (int site = 0; site < width * height; ++site) {
      const uint8_t* rgb = &colour.data[3 * site];
      bins.push_back(rgb[0] / 16 * 256 + rgb[1] / 16 * 16 + rgb[2] / 16);
      for (int d = 0; d < pair.labelCount && d <= site % width; ++d) {
        float correlation = 0;
        for (int i = 0; i < 9; ++i) correlation += left[site][i] * right[site - d][i];
        costs[d][site] = static_cast<int32_t>(std::lround(-800 * correlation));
      }
    }
  }

  int labelCount() const { return static_cast<int>(costs.size()); }

  int32_t smoothness(int a, int b) const { return 300 * std::min(std::abs(a - b), truncation); }

  template <typename Visit>
  void forEachEdge(Visit visit) const {
    for (int y = 0; y < height; ++y) {
      for (int x = 0, site = y * width; x < width; ++x, ++site) {
        if (x + 1 < width) visit(site, site + 1);
        if (y + 1 < height) visit(site, site + width);
      }
    }
  }

  int64_t energy(const std::vector<int32_t>& labels) const {
    int64_t sum = 0;
    for (size_t site = 0; site < labels.size(); ++site) sum += costs[labels[site]][site];
    forEachEdge([&](int p, int q) { sum += smoothness(labels[p], labels[q]); });
    return sum;
  }

  /// The graph of an expansion, whose source side takes alpha. Calls addEdge(p, q, capacity,
  /// reverseCapacity), and returns for each pixel its source capacity less its sink capacity.
  template <typename AddEdge>
  std::vector<int32_t> expansionGraph(const std::vector<int32_t>& labels, int alpha, AddEdge addEdge) const {
    std::vector<int32_t> excess(labels.size());
    for (size_t p = 0; p < labels.size(); ++p) excess[p] = costs[labels[p]][p] - costs[alpha][p];
    forEachEdge([&](int p, int q) {
      const int32_t now = smoothness(labels[p], labels[q]);
      const int32_t pMoved = smoothness(alpha, labels[q]);
      const int32_t qMoved = smoothness(labels[p], alpha);
      const int32_t share = std::clamp(now / 2, now - pMoved, qMoved);
      excess[p] += share;
      excess[q] += now - share;
      if (pMoved + qMoved > now) addEdge(p, q, pMoved - now + share, qMoved - share);
    });
    return excess;
  }

 private:
  using Patch = std::array<float, 9>;

  /// Each pixel's patch with mean 0 and length 1; a flat one is all 0.
  std::vector<Patch> unitPatches(const std::filesystem::path& file) const {
    const histocut::Image grey = histocut::readImage(file, 1);
    std::vector<Patch> patches(grey.data.size());
    for (int site = 0; site < width * height; ++site) {
      Patch& patch = patches[site];
      float sum = 0;
      float squares = 0;
      for (int i = 0; i < 9; ++i) {
        patch[i] = *grey.view().pixel(std::clamp(site % width + i % 3 - 1, 0, width - 1),
                                      std::clamp(site / width + i / 3 - 1, 0, height - 1));
        sum += patch[i];
      }
      for (float& value : patch) {
        value = 9 * value - sum;
        squares += value * value;
      }
      for (float& value : patch) value /= std::sqrt(std::max(squares, 1.0F));
    }
    return patches;
  }
};

}  // namespace bench
