#include "histocut/image/color_bins.hpp"

#include "histocut/image/runs.hpp"

namespace histocut {

ColorBins::ColorBins(const Pixels& pixels, int perChannel) : ofPixel(pixels) {
  const int32_t transparentCell = perChannel * perChannel * perChannel;
  for (uint32_t& value : ofPixel.data) {
    int32_t cell = 0;
    for (int c = 0; c < 3; ++c) cell = cell * perChannel + (channelOf(value, c) * perChannel >> 8);
    value = value == transparent ? transparentCell : cell;
  }
  std::vector<int32_t> binOfCell(transparentCell + 1, -1);
  for (uint32_t& value : ofPixel.data) {
    int32_t& bin = binOfCell[value];
    if (bin < 0) {
      bin = count();
      sizes.push_back(0);
    }
    ++sizes[bin];
    value = bin;
  }
}

std::vector<int32_t> ColorBins::countWithin(const MaskView& mask) const {
  std::vector<int32_t> counts(sizes.size());
  for (const Run& run : findRuns(mask)) {
    const uint32_t* bins = ofPixel.row(run.y);
    for (int x = run.left; x < run.right; ++x) ++counts[bins[x]];
  }
  return counts;
}

}  // namespace histocut
