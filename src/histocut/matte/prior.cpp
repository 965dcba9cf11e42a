#include "histocut/matte/prior.hpp"

#include <cmath>

namespace histocut::detail::matting {
namespace {

constexpr int paletteSize = 16;
/// How many of each palette's first, and nearest, colours are also tried in mixes.
constexpr int mixedColours = 4;

template <typename Value>
using Colour = std::array<Value, 3>;
using Palette = std::array<Colour<float>, paletteSize>;

/// Colours in units of the noise. Brightness counts for less than hue, since shading changes it.
template <typename Value>
Colour<Value> whitened(const Colour<Value>& colour) {
  constexpr float noise = 0.02F;
  constexpr float brightnessWeight = 0.3F;
  const Value grey = (colour[0] + colour[1] + colour[2]) * ((1 - brightnessWeight) / 3);
  return {(colour[0] - grey) * (1 / noise), (colour[1] - grey) * (1 / noise),
          (colour[2] - grey) * (1 / noise)};
}

template <typename Value>
Value squaredDistance(const Colour<Value>& a, const Colour<float>& b) {
  return (a[0] - b[0]) * (a[0] - b[0]) + (a[1] - b[1]) * (a[1] - b[1]) + (a[2] - b[2]) * (a[2] - b[2]);
}

/// Student's t: its tails let the best of a few poor explanations still count.
F32x4 likelihood(F32x4 squaredMisfit) {
  const F32x4 base = 1 / (1 + squaredMisfit);
  return base * base * base;
}

uint32_t scramble(uint32_t bits) {
  bits = (bits ^ bits >> 16) * 0x45d9f3bU;
  bits = (bits ^ bits >> 16) * 0x45d9f3bU;
  return bits ^ bits >> 16;
}

/// The samples nearest to random points around (x, y), ever farther out.
Palette drawPalette(const SampleMap& samples, int x, int y) {
  const float reach = 1.5F * samples.distanceFrom(x, y) + 12;
  Palette palette;
  uint32_t random = static_cast<uint32_t>(x) * 65599U + y;
  for (int i = 0; i < paletteSize; ++i) {
    random = scramble(random + i);
    const float radius = reach * (1 + 0.3F * static_cast<float>(i));
    const auto offset = [&](uint32_t bits) {
      return static_cast<int>(radius * (static_cast<float>(bits & 1023) * (1 / 511.5F) - 1));
    };
    const uint8_t* pixel = samples.near(x + offset(random), y + offset(random >> 10), random >> 20);
    palette[i] = whitened<float>({pixel[0] * (1.0F / 255), pixel[1] * (1.0F / 255), pixel[2] * (1.0F / 255)});
  }
  return palette;
}

/// The summed likelihoods of each kind of explanation, and the moments of alpha over the mixes.
struct Evidence {
  F32x4 object{};
  F32x4 background{};
  F32x4 mixed{};
  F32x4 alpha{};
  F32x4 squaredAlpha{};
};

class ColourModel {
 public:
  ColourModel(const Palette& object, const Palette& background) : object_(object), background_(background) {
    for (int i = 0; i < mixedColours * mixedColours; ++i) {
      const float squaredLength =
          squaredDistance(object[i / mixedColours], background[i % mixedColours]) + 1e-3F;
      // A longer line spreads the same probability over more colours.
      lines_[i] = {squaredLength, 0.5F / squaredLength, 1 / std::sqrt(1 + squaredLength)};
    }
  }

  Evidence explain(const Colour<F32x4>& colour) const {
    Evidence evidence;
    std::array<F32x4, paletteSize> toObject;
    std::array<F32x4, paletteSize> toBackground;
    for (int i = 0; i < paletteSize; ++i) {
      toObject[i] = squaredDistance(colour, object_[i]);
      toBackground[i] = squaredDistance(colour, background_[i]);
      evidence.object += likelihood(toObject[i]);
      evidence.background += likelihood(toBackground[i]);
    }
    for (int i = 0; i < mixedColours * mixedColours; ++i) {
      // The projection onto a line follows from the distances to its ends, by the law of cosines.
      const F32x4 toStart = toBackground[i % mixedColours];
      const F32x4 along = 0.5F + (toStart - toObject[i / mixedColours]) * lines_[i].halfInverse;
      const F32x4 alpha = simd::clamp(along, 0, 1);
      const F32x4 misfit =
          simd::max(toStart - alpha * (along + along - alpha) * lines_[i].squaredLength, F32x4{});
      const F32x4 weight = likelihood(misfit) * lines_[i].density;
      evidence.mixed += weight;
      evidence.alpha += weight * alpha;
      evidence.squaredAlpha += weight * alpha * alpha;
    }
    return evidence;
  }

 private:
  struct Line {
    float squaredLength;
    float halfInverse;
    float density;
  };

  Palette object_;
  Palette background_;
  std::array<Line, mixedColours * mixedColours> lines_;
};

/// How much likelier a pixel is to be purely of one side for lying close to pixels known to be.
float nearnessOdds(float distance) {
  const float ratio = 10 / (distance + 2);
  return 1 + ratio * ratio;
}

/// How firmly a pixel is held to the mask: lightly as a rule, harder on a ridge, and hardest where its colour
/// is as common on one side as on the other. `loosening` is the share of the first that soft parts are
/// spared. Marked hair is held less in every way.
F32x4 maskWeight(const Tile& tile, int at, const Evidence& evidence, float loosening) {
  const F32x4 ambiguity =
      simd::min(evidence.object, evidence.background) / (simd::max(evidence.object, evidence.background) + 1);
  const F32x4 squared = ambiguity * ambiguity;
  const F32x4 usual = 0.02F * (1 - tile.ifRole(at, role::soft, F32x4{} + loosening));
  const F32x4 onRidge = tile.ifRole(at, role::ridge, F32x4{} + 0.1F);
  const F32x4 inHair = tile.ifRole(at, role::hair, F32x4{} + 1);
  const F32x4 hold =
      (1 - 0.5F * inHair) * usual + (1 - inHair) * onRidge + (10 - 9 * inHair) * squared * squared;
  return tile.ifRole(at, role::sides, hold);
}

void setPrior(Tile& tile, int at, const Evidence& evidence, float weight, F32x4 ofMask) {
  const F32x4 total = evidence.object + evidence.background + evidence.mixed;
  const F32x4 mean = (evidence.alpha + evidence.object) / total;
  const F32x4 variance = simd::max((evidence.squaredAlpha + evidence.object) / total - mean * mean, F32x4{});
  // A colour that nothing explains says little, however much the explanations agree.
  const F32x4 explained = total / (total + 0.1F);
  const F32x4 ofColour = weight * explained / (variance + 1e-4F) + 1e-6F;
  tile.prior.set(at, (mean * ofColour + tile.ifRole(at, role::object, ofMask)) / (ofColour + ofMask));
  tile.confidence.set(at, ofColour + ofMask);
}

bool hasUnknown(const Tile& tile, const Rect& block) {
  F32x4 sum{};
  for (int y = block.top; y < block.bottom; ++y) {
    for (int x = block.left; x < block.right; x += 4) sum += tile.unknown[Tile::indexOf(x, y)];
  }
  return simd::anyLane(sum);
}

}  // namespace

void estimatePrior(Tile& tile, int scale, int64_t levelPixels, const SampleMap& object,
                   const SampleMap& background) {
  // Coarser levels blend more colours into a pixel than two samples can explain.
  const float weight = scale == 1 ? 1e-4F : 3e-5F;
  // Hair spans more pixels in a larger photo, and the same hold on each of them would make it hard.
  const float loosening = std::max(0.0F, 1 - 5e5F / static_cast<float>(levelPixels));
  // The pixels of a block share their samples. Neighbouring blocks draw others, and the Laplacian averages.
  const int blockSize = levelPixels > detailedPixels ? 24 : 8;
  const auto sampleX = [&](int x) { return (tile.area.left + x) * scale; };
  const auto sampleY = [&](int y) { return (tile.area.top + y) * scale; };
  const auto estimateBlock = [&](const Rect& block) {
    const int centreX = sampleX(block.left + blockSize / 2);
    const int centreY = sampleY(block.top + blockSize / 2);
    const ColourModel model(drawPalette(object, centreX, centreY), drawPalette(background, centreX, centreY));
    for (int y = block.top; y < block.bottom; ++y) {
      for (int x = block.left; x < block.right; x += 4) {
        const int at = Tile::indexOf(x, y);
        if (!simd::anyLane(tile.unknown[at])) continue;
        Evidence evidence = model.explain(whitened(tile.colourAt(at)));
        const F32x4 ofMask = maskWeight(tile, at, evidence, loosening);
        evidence.object *= nearnessOdds(object.distanceFrom(sampleX(x + 2), sampleY(y)));
        evidence.background *= nearnessOdds(background.distanceFrom(sampleX(x + 2), sampleY(y)));
        setPrior(tile, at, evidence, weight, ofMask);
      }
    }
  };
  const Rect square{0, 0, tile.area.width(), tile.area.height()};
  for (int top = 0; top < square.bottom; top += blockSize) {
    for (int left = 0; left < square.right; left += blockSize) {
      const Rect block = Rect{left, top, left + blockSize, top + blockSize}.intersection(square);
      if (hasUnknown(tile, block)) estimateBlock(block);
    }
  }
}

}  // namespace histocut::detail::matting
