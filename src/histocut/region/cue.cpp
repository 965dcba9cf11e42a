// The wasm compiles this file for size.
#include "histocut/region/cue.hpp"

#include <algorithm>
#include <cmath>

#include "histocut/core/math.hpp"
#include "histocut/network/network.hpp"
#include "histocut/region/prior_cue.hpp"

#include "histocut/image/marks.hpp"

namespace histocut::detail::region {
namespace {

/// There are at least two looks, and a third unless the confidence exceeds `steady`. More follow, up to
/// `mostLooks`, while the object is small in the view or runs out of it.
constexpr int usualLooks = 3;
constexpr int mostLooks = 5;
constexpr double steady = 0.93;
/// A piece counts if its log-odds somewhere reach this share of the highest.
constexpr float firmShare = 0.25F;
/// The log-odds above which a pixel is kept in the next view.
constexpr float possibleLogOdds = -1;
/// Below `doubtful`, another view is tried. Its answer is used only above `convincing`.
constexpr double doubtful = 0.8;
constexpr double convincing = 0.9;

bool hasOnlyMarks(const Hints& hints) {
  return !hints.box && !hints.prior && !hints.marks.boundsOf(hints.label).empty();
}

/// The user expects an object. So this shifts the log-odds until the pixels that are at least half as likely
/// as the likeliest count as object, unless even that one is hopeless.
void lowerThresholdToHalfPeak(ScaledMap& logOdds) {
  constexpr float hopeless = 0.05F;
  const float threshold = logistic(std::ranges::max(logOdds.values.data)) / 2;
  if (threshold < hopeless) return;
  const float shift = quickLog((1 - threshold) / threshold);
  for (float& value : logOdds.values.data) value += shift;
}

Mask objectMarksIn(const ScaledMap& view, const Hints& hints) {
  const Plane<uint8_t> marks =
      hints.marks.seenBy(hints.label, view.area, view.values.width, view.values.height);
  return dilated(whereMarked(marks, objectMark), 1);
}

/// Rules out the pieces of the object that hold no seed, with the doubtful fringe around them.
void keepPieces(ScaledMap& logOdds, const Mask& seeds) {
  Mask dropped = above(logOdds.values);
  Mask kept = dropped;
  keepPiecesTouching(kept, seeds);
  if (kept == dropped) return;
  std::ranges::transform(dropped.data, kept.data, dropped.data.begin(), std::bit_xor());
  const Mask nearDropped = dilated(dropped, 4);
  const Mask nearKept = dilated(kept, 2);
  for (size_t i = 0; i < kept.data.size(); ++i) {
    if (dropped.data[i] != 0 || nearDropped.data[i] > nearKept.data[i]) logOdds.values.data[i] = ruledOut;
  }
}

/// With marks alone, the object is what they touch. Otherwise a piece may also count by being nearly as
/// likely, somewhere, as the likeliest.
void dropStrayPieces(ScaledMap& logOdds, const Hints& hints) {
  Mask seeds = objectMarksIn(logOdds, hints);
  if (!hasOnlyMarks(hints)) {
    const Mask firm = above(logOdds.values, firmShare * std::ranges::max(logOdds.values.data));
    std::ranges::transform(seeds.data, firm.data, seeds.data.begin(), std::bit_or());
  }
  keepPieces(logOdds, seeds);
}

/// The area that the next look should have, after this answer.
Rect nextArea(const Hints& hints, const ScaledMap& logOdds) {
  const Rect image = hints.pyramid.bounds();
  const Mask possible = above(logOdds.values, possibleLogOdds);
  const Rect object = logOdds.imageBoundsOf(possible).hull(hints.marks.boundsOf(hints.label));
  if (object.empty()) return logOdds.area;
  if (!hints.box) return framed(object, logOdds.cutsOff(possible, image) ? 1 : answerMargin, image);
  const Rect closer = framed(object, answerMargin, logOdds.area);
  // It is empty if the network has found nothing, and the marks lie outside the view.
  return !closer.empty() && 3 * closer.area() < logOdds.area.area() ? closer : logOdds.area;
}

/// Looks at an area, and then at each answer in turn until the view holds the object at a good size.
/// Every other look is at the mirror image, where the network makes other mistakes.
Cue follow(const Hints& hints, const Rect& first, Team& team, const Progress& progress) {
  Cue cue{look(hints, first, {}, hints.box ? Mirror::No : Mirror::Both, team)};
  for (int looks = 1;; ++looks) {
    progress.report(static_cast<double>(looks) / mostLooks);
    lowerThresholdToHalfPeak(cue.logOdds);
    dropStrayPieces(cue.logOdds, hints);
    const Rect area = nextArea(hints, cue.logOdds);
    const bool isSmall = 5 * area.area() < 2 * cue.logOdds.area.area();
    const bool isCutOff =
        !hints.box && cue.logOdds.cutsOff(above(cue.logOdds.values), hints.pyramid.bounds());
    const bool hasLookedEnough = cue.confidence > steady || looks >= usualLooks;
    if (looks == mostLooks || (hasLookedEnough && !isSmall && !isCutOff)) return cue;
    const Plane<float> guess = toProbabilities(cue.logOdds.movedTo(area, ruledOut).values);
    cue.logOdds = look(hints, area, guess, looks % 2 == 1 ? Mirror::Yes : Mirror::No, team);
    cue.confidence = confidenceIn(cue.logOdds, guess);
  }
}

/// An object of a few of the network's pixels is lost in a look at the whole photo, whose answer is then
/// doubtful. Closer looks at the marks may find it.
Cue lookCloser(Cue distant, const Hints& hints, Team& team) {
  const Rect image = hints.pyramid.bounds();
  const Rect marked = hints.marks.boundsOf(hints.label);
  const int leastReach = std::max({3 * network::viewSide / 4, marked.width(), marked.height()});
  for (int reach = std::max(image.width(), image.height()) / 10; reach >= leastReach; reach /= 5) {
    Cue cue = follow(hints, marked.grown(reach).intersection(image), team, {});
    if (cue.confidence > convincing) return cue;
  }
  return distant;
}

/// The network expects an object to fill its box. If that leaves it doubtful, or the box is the whole photo,
/// the box may be very loose, and hold a subject as a photo does.
Cue lookWithin(Cue filling, const Hints& hints, const Rect& box, Team& team) {
  const Hints unboxed{hints.pyramid, hints.marks, hints.label};
  // One look is enough to tell the many boxes whose object is just hard.
  if (certaintyOf(look(unboxed, box, {}, Mirror::No, team)) < doubtful) return filling;
  Cue cue = follow(unboxed, box, team, {});
  const bool isInside = box.contains(cue.logOdds.imageBoundsOf(above(cue.logOdds.values)));
  return isInside && cue.confidence > convincing ? std::move(cue) : std::move(filling);
}

/// Object marks outside the box add what they lie on.
void addMarkedOutside(Cue& cue, const Hints& hints, Team& team, const Progress& progress) {
  const LabelMarks marks = hints.marks.without(hints.label, cue.allowedAreas[0]);
  const Hints outside{hints.pyramid, marks, hints.label};
  ScaledMap more = findCue(outside, team, progress).logOdds;
  const Rect object = more.imageBoundsOf(dilated(above(more.values), 2)).hull(marks.boundsOf(hints.label));
  cue.allowedAreas.push_back(object);
  const Rect area = cue.logOdds.area.hull(framed(object, boxMargin, hints.pyramid.bounds()));
  cue.logOdds = cue.logOdds.movedTo(area, ruledOut);
  std::ranges::transform(cue.logOdds.values.data, more.movedTo(area, ruledOut).values.data,
                         cue.logOdds.values.data.begin(), [](float a, float b) { return std::max(a, b); });
}

}  // namespace

Cue findCue(const Hints& hints, Team& team, const Progress& progress) {
  const Rect image = hints.pyramid.bounds();
  const Rect first = hints.box ? framed(*hints.box, boxMargin, image) : image;
  Cue cue = hints.prior ? followPrior(hints, *hints.prior, team)
                        : follow(hints, first, team, progress.part(0, 0.9));
  if (hasOnlyMarks(hints) && cue.confidence < doubtful) return lookCloser(std::move(cue), hints, team);
  if (hints.box) {
    const bool saysLittle = cue.confidence < doubtful || 20 * hints.box->area() > 19 * image.area();
    if (!hints.prior && saysLittle) cue = lookWithin(std::move(cue), hints, *hints.box, team);
    cue.allowedAreas = {*hints.box};
    if (!hints.box->contains(hints.marks.boundsOf(hints.label)))
      addMarkedOutside(cue, hints, team, progress.part(0.9, 1));
  }
  return cue;
}

}  // namespace histocut::detail::region
