#include "histocut/network/features.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "histocut/core/math.hpp"
#include "histocut/core/simd_lanes.hpp"
#include "histocut/image/distance.hpp"
#include "histocut/image/marks.hpp"

namespace histocut::detail::network {
namespace {

using simd::F32x4;

enum Channel {
  Red,
  Green,
  Blue,
  Edges,
  Transparency,
  InBox,
  OnObjectMark,
  NearObjectMark,
  OnBackgroundMark,
  NearBackgroundMark,
  Guess,
  ColorOdds,
  ChannelCount
};
using Channels = std::array<Plane<float>, ChannelCount>;

float eighthPower(float x) {
  x *= x;
  x *= x;
  return x * x;
}

/// Colours are measured from the view's mean, in units of its deviation, so exposure makes no difference.
void describePixels(const Plane<F32x4>& pixels, Channels& channels) {
  const int side = pixels.width;
  double sum = 0;
  double squares = 0;
  for (int y = 0; y < side; ++y) {
    std::array<F32x4, 2> row{};
    for (const F32x4 pixel : std::span(pixels.row(y), side)) row = {row[0] + pixel, row[1] + pixel * pixel};
    sum += row[0][0] + row[0][1] + row[0][2];
    squares += row[1][0] + row[1][1] + row[1][2];
  }
  const double count = 3.0 * side * side;
  const auto mean = static_cast<float>(sum / count);
  const auto gain = static_cast<float>(1 / (8 + std::sqrt(std::max(squares / count - mean * mean, 0.0))));
  const auto change = [](F32x4 a, F32x4 b) { return simd::max(a - b, b - a); };
  for (int y = 0; y < side; ++y) {
    const F32x4* row = pixels.row(y);
    const F32x4* below = pixels.row(std::min(y + 1, side - 1));
    for (int x = 0, i = y * side; x < side; ++x, ++i) {
      const F32x4 color = (row[x] - mean) * gain;
      const F32x4 steps = change(row[x], row[std::min(x + 1, side - 1)]) + change(row[x], below[x]);
      for (int c = Red; c <= Blue; ++c) channels[c].data[i] = color[c];
      channels[Edges].data[i] = std::sqrt((steps[0] + steps[1] + steps[2]) * gain);
      channels[Transparency].data[i] = 2 * row[x][3];
    }
  }
}

void describeMarks(const Mask& marked, Plane<float>& on, Plane<float>& near) {
  const Plane<float> distances = chamferDistance(marked);
  const float unit = static_cast<float>(viewSide) / static_cast<float>(marked.width);
  for (size_t i = 0; i < distances.data.size(); ++i) {
    on.data[i] = std::max(0.0F, 2 - distances.data[i] * unit / 2);
    near.data[i] = std::max(0.0F, 1 - distances.data[i] * unit / 48);
  }
}

/// How much each pixel counts towards the colours of the object, and towards those of the rest.
std::array<Plane<float>, 2> likelyPlaces(const Question& question, const Channels& channels,
                                         bool hasObjectMarks) {
  const int side = question.pixels.width;
  std::array<Plane<float>, 2> weights{Plane<float>(side, side), Plane<float>(side, side)};
  const auto bell = [=](int at) {
    const float place = (static_cast<float>(at) + 0.5F) / static_cast<float>(side);
    return 4 * place * (1 - place);
  };
  const auto weigh = [&](auto weightsAt) {
    for (int y = 0; y < side; ++y) {
      for (int x = 0, i = y * side; x < side; ++x, ++i) {
        const auto [inside, outside] = weightsAt(i, bell(x) * bell(y));
        weights[0].data[i] = inside + 4 * channels[OnObjectMark].data[i];
        weights[1].data[i] = outside + 4 * channels[OnBackgroundMark].data[i];
      }
    }
  };
  if (!question.guess.data.empty()) {
    weigh([&](int i, float) { return std::pair(question.guess.data[i], 1 - question.guess.data[i]); });
  } else if (question.box) {
    weigh([&](int i, float centrality) {
      const float inBox = (channels[InBox].data[i] + 1) / 2;
      return std::pair(centrality * centrality * inBox, 0.1F * eighthPower(1 - centrality) + (1 - inBox));
    });
  } else if (hasObjectMarks) {
    weigh([&](int i, float) {
      const float near = channels[NearObjectMark].data[i];
      return std::pair(eighthPower(near), near == 0 ? 0.1F : 0.0F);
    });
  } else {
    weigh([](int, float centrality) {
      return std::pair(centrality * centrality, eighthPower(1 - centrality));
    });
  }
  return weights;
}

/// The log-odds of each pixel's colour. They let the network follow the marks in pictures unlike any photo.
void describeColors(const std::array<Plane<float>, 2>& weights, Channels& channels) {
  constexpr int levels = 12;
  constexpr int binCount = levels * levels * levels;
  std::vector<int32_t> bins(weights[0].data.size());
  for (int c = Red; c <= Blue; ++c) {
    const float* color = channels[c].data.data();
    for (int32_t& bin : bins) {
      const float level = std::min(std::max(*color++ * 2.5F + levels / 2.0F, 0.0F), levels - 1.0F);
      bin = bin * levels + static_cast<int32_t>(level);
    }
  }
  std::array<std::vector<float>, 2> shares{std::vector<float>(binCount), std::vector<float>(binCount)};
  for (size_t i = 0; i < bins.size(); ++i) {
    shares[0][bins[i]] += weights[0].data[i];
    shares[1][bins[i]] += weights[1].data[i];
  }
  for (std::vector<float>& counts : shares) {
    float total = 1e-3F;
    for (const float count : counts) total += count;
    for (float& count : counts) count = count / total + 3e-4F;
  }
  std::vector<float>& odds = shares[0];
  for (int bin = 0; bin < binCount; ++bin) odds[bin] = quickLog(odds[bin] / shares[1][bin]) / 3;
  for (size_t i = 0; i < bins.size(); ++i) channels[ColorOdds].data[i] = odds[bins[i]];
}

}  // namespace

Tensor features(const Question& question) {
  const int side = question.pixels.width;
  Channels channels;
  channels.fill(Plane<float>(side, side));
  describePixels(question.pixels, channels);
  if (question.box) {
    channels[InBox] = Plane<float>(side, side, -1);
    channels[InBox].fill(*question.box, 1);
  }
  const uint8_t present = marksPresent(question.marks);
  for (const auto& [mark, first] :
       {std::pair(objectMark, OnObjectMark), std::pair(backgroundMark, OnBackgroundMark)}) {
    if ((present & mark) != 0)
      describeMarks(whereMarked(question.marks, mark), channels[first], channels[first + 1]);
  }
  std::ranges::transform(question.guess.data, channels[Guess].data.begin(),
                         [](float p) { return 2 * p - 1; });
  describeColors(likelyPlaces(question, channels, (present & objectMark) != 0), channels);

  Tensor tensor(side, ChannelCount);
  std::vector<int16_t> rounded(side);
  for (int y = 0; y < side; ++y) {
    for (int c = 0; c < ChannelCount; ++c) {
      const float* from = channels[c].row(y);
      for (int x = 0; x < side; ++x) rounded[x] = static_cast<int16_t>(roundTo(activationScale * from[x]));
      int16_t* to = tensor.at(0, y) + c;
      for (int x = 0; x < side; ++x) to[x * ChannelCount] = rounded[x];
    }
  }
  return tensor;
}

}  // namespace histocut::detail::network
