// The wasm compiles this file for size.
#include "histocut/segment/background.hpp"

#include <algorithm>
#include <array>

#include "histocut/image/marks.hpp"

namespace histocut::detail {
namespace {

using Tally = std::array<float, 256>;
constexpr int borderPoints = 128;
/// Colours nearer than this are alike, and a background reaches this much of the border through such colours.
constexpr int alikeColors = 24;
constexpr double leastBorderShare = 0.2;

/// For each label that is eligible, how many points along the border have one of its marks nearest.
Tally borderVotes(const Rect& image, const LabelMarks& marks, const std::array<bool, 256>& eligible) {
  const auto [width, height] = std::pair<double, double>(image.width(), image.height());
  std::vector<LabelledRun> runs = marks.runs();
  std::erase_if(runs, [&](const auto& each) { return !eligible[each.value]; });
  // Marks that cover much of the image are sampled.
  const size_t step = runs.size() / 8192 + 1;
  Tally votes{};
  for (int i = 0; i < borderPoints; ++i) {
    const int pair = i / 2;
    const double along = (pair + 0.5) * 2 / borderPoints * (width + height);
    Point point{std::min(along, width), std::max(along - width, 0.0)};
    if (i % 2 == 1) point = {width - point.x, height - point.y};
    double least = 1e300;
    uint8_t nearest = 0;
    for (size_t index = 0; index < runs.size(); index += step) {
      const auto& [run, value] = runs[index];
      const double dx = point.x - std::clamp<double>(point.x, run.left, run.right);
      const double dy = point.y - (run.y + 0.5);
      if (dx * dx + dy * dy >= least) continue;
      least = dx * dx + dy * dy;
      nearest = value;
    }
    ++votes[nearest];
  }
  return votes;
}

/// Whether most of each label's marks lie off the main subject.
std::array<bool, 256> offSubject(const Pyramid& pyramid, const LabelMarks& marks, Team& team) {
  const LabelMarks none;
  const Mask subject =
      region::above(region::look({pyramid, none}, pyramid.bounds(), {}, region::Mirror::No, team).values);
  Tally balance{};
  for (const auto& [run, value] : marks.runs()) {
    const Rect cells = rescaledRect(run.bounds(), pyramid.bounds(), subject.bounds());
    for (int x = cells.left; x < cells.right; ++x) balance[value] += subject(x, cells.top) == 0 ? 1 : -1;
  }
  std::array<bool, 256> isOff{};
  std::ranges::transform(balance, isOff.begin(), [](float lead) { return lead > 0; });
  return isOff;
}

}  // namespace

uint8_t backgroundLabel(const Pyramid& pyramid, const LabelMarks& marks, Team& team) {
  if (marks.values().size() == 1) return marks.values()[0];
  std::array<bool, 256> eligible = offSubject(pyramid, marks, team);
  if (std::ranges::find(eligible, true) == eligible.end()) eligible.fill(true);
  const Tally votes = borderVotes(pyramid.bounds(), marks, eligible);
  return std::ranges::max_element(votes) - votes.begin();
}

bool surroundsSubject(const Pyramid& pyramid, const LabelMarks& marks, uint8_t label, Team& team) {
  if (!offSubject(pyramid, marks, team)[label]) return false;
  const Window window = windowOn(pyramid.bounds(), levelWithin(pyramid.bounds(), 10'000));
  const Pixels pixels = toOpponent(pyramid.read(window));
  const Plane<uint8_t> seen = marks.seenBy(label, window);
  std::vector<uint32_t> marked;
  for (size_t i = 0; i < seen.data.size(); ++i) {
    if (seen.data[i] == objectMark) marked.push_back(pixels.data[i]);
  }
  Mask alike(pixels.width, pixels.height);
  const size_t step = marked.size() / 64 + 1;
  for (size_t i = 0; i < marked.size(); i += step) {
    for (size_t at = 0; at < alike.data.size(); ++at)
      alike.data[at] |= squaredDistance(pixels.data[at], marked[i]) < alikeColors * alikeColors ? 255 : 0;
  }
  keepPiecesTouching(alike, whereMarked(seen, objectMark));
  alike.fill(alike.bounds().grown(-1).intersection(alike.bounds()), 0);
  return static_cast<double>(std::ranges::count(alike.data, 255)) >
         leastBorderShare * 2 * (alike.width + alike.height);
}

}  // namespace histocut::detail
