#include "histocut/segment/segment.hpp"

#include <algorithm>
#include <string>

#include "histocut/core/error.hpp"
#include "histocut/core/math.hpp"
#include "histocut/region/minimise.hpp"
#include "histocut/segment/background.hpp"
#include "histocut/segment/checks.hpp"

namespace histocut {

using namespace detail;

namespace {

using namespace region;

struct Object {
  uint8_t label;
  std::optional<Rect> box;
  Cue cue{};
};

std::vector<Object> readBoxes(const SegmentOptions& options, const Rect& image) {
  if (std::ssize(options.boxes) > maxSegmentBoxes)
    fail(ErrorCode::TooLarge, {"there are ", options.boxes.size(), " boxes; the limit is ", maxSegmentBoxes});
  std::vector<Object> objects;
  for (const LabelledBox& box : options.boxes) {
    const std::string name = "boxes[" + std::to_string(objects.size()) + "]";
    objects.push_back(
        {static_cast<uint8_t>(box.label), readLabelledBox(name, box, options.background, image)});
  }
  return objects;
}

/// An object's log-odds against its strongest rival: the background, or an object that is yet to be cut.
/// Objects that have been cut own their pixels already, and leave the doubtful ones beside them to this one.
Cue contested(const std::vector<Object>& objects, size_t index) {
  constexpr float leastRival = 0.02F;
  constexpr float laterRival = 0.3F;  // A larger object's claim counts for less.
  Cue cue = objects[index].cue;
  ScaledMap& logOdds = cue.logOdds;
  const Plane<float> own = toProbabilities(logOdds.values);
  std::vector<float> claimed = own.data;
  std::vector<float> rival(claimed.size());
  for (size_t other = 0; other < objects.size(); ++other) {
    const ScaledMap& theirs = objects[other].cue.logOdds;
    if (objects[other].label == objects[index].label || theirs.area.intersection(logOdds.area).empty())
      continue;
    const float strength = other < index ? 0 : laterRival;
    const Plane<float> claims = toProbabilities(theirs.movedTo(logOdds.area, ruledOut).values);
    for (size_t i = 0; i < claimed.size(); ++i) {
      claimed[i] += claims.data[i];
      rival[i] = std::max(rival[i], strength * claims.data[i]);
    }
  }
  for (size_t i = 0; i < claimed.size(); ++i) {
    const float alone = std::max(1 - own.data[i], leastRival);
    logOdds.values.data[i] += quickLog(alone / std::max({1 - claimed[i], rival[i], leastRival}));
  }
  return cue;
}

}  // namespace

SegmentResult segment(const ImageView& image, const SegmentOptions& options) {
  const Weights weights = Weights().with(readSegmentWeights(image, options));
  std::vector<Object> objects = readBoxes(options, image.bounds());
  const LabelMarks marks(gatherMarks(image.width, image.height, options.marks, options.strokes, 255,
                                     "0 unmarked, or a label from 1 to 255"));
  if (marks.values().empty() && objects.empty())
    failInvalid({"nothing is marked; give boxes, or marks or strokes that fall on the image"});
  Team team(options.threads);
  const Progress progress(options.onProgress);
  progress.report(0);

  const Pyramid pyramid(image, team);
  const uint8_t background = options.background ? *options.background
                             : objects.empty()  ? backgroundLabel(pyramid, marks, team)
                                                : 0;
  for (const uint8_t label : marks.values()) {
    if (label != background && std::ranges::find(objects, label, &Object::label) == objects.end())
      objects.push_back({label, {}});
  }
  const auto hintsOf = [&](const Object& object) { return Hints{pyramid, marks, object.label, object.box}; };
  const auto shareOf = [&](size_t index, double from, double to) {
    const auto count = static_cast<double>(objects.size());
    const Progress share = progress.part(from, to).part(static_cast<double>(index) / count,
                                                        static_cast<double>(index + 1) / count);
    share.report(0);
    return share;
  };
  for (size_t i = 0; i < objects.size(); ++i) {
    objects[i].cue = findCue(hintsOf(objects[i]), team, shareOf(i, 0, 0.5));
  }
  // Where two claim a pixel equally, the smaller tends to be in front, so it goes first.
  // There are few, and sorting them by insertion is stable in a tenth of the code of std::stable_sort.
  const auto sizeOf = [](const Object& object) { return object.cue.logOdds.area.area(); };
  for (size_t next = 1; next < objects.size(); ++next) {
    for (size_t i = next; i > 0 && sizeOf(objects[i]) < sizeOf(objects[i - 1]); --i)
      std::swap(objects[i], objects[i - 1]);
  }

  SegmentResult result{
      {noEnergy, Stop::Converged, {0}}, Plane<uint8_t>(image.width, image.height), background};
  for (size_t i = 0; i < objects.size(); ++i) {
    const Region found = cutOneOfMany(hintsOf(objects[i]), contested(objects, i), weights, &result.labels,
                                      team, shareOf(i, 0.5, 0.99));
    for (const Run& run : findRuns(found.mask))
      result.labels.fill(run.bounds().shifted(found.area.left, found.area.top), objects[i].label);
    accumulate(result, found);
  }
  for (uint8_t& label : result.labels.data) label = label == 0 ? background : label;
  progress.report(1);
  return result;
}

}  // namespace histocut
