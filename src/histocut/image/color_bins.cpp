#include "histocut/image/color_bins.hpp"

#include "histocut/image/runs.hpp"

namespace histocut::detail {

ColorBins::ColorBins(const Pixels& pixels, int perChannel) : ofPixel(pixels) {
  const int32_t transparentCell = perChannel * perChannel * perChannel;
  for (uint32_t& value : ofPixel.data) {
    const int32_t cell = colorCell(channelOf(value, 0), channelOf(value, 1), channelOf(value, 2), perChannel);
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

}  // namespace histocut::detail
