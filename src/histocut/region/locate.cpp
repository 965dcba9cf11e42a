#include <algorithm>
#include <cmath>

#include "histocut/core/math.hpp"
#include "histocut/network/network.hpp"
#include "histocut/region/cue.hpp"
#include "histocut/region/prior_cue.hpp"

namespace histocut::region {
namespace {

/// Looks go on to the usual number unless the confidence is steady, and beyond it while the view must change.
constexpr int usualLooks = 3;
constexpr int mostLooks = 5;
constexpr double steady = 0.93;
/// A piece counts if its log-odds somewhere reach this share of the highest.
constexpr float firmShare = 0.25F;
/// The log-odds above which a pixel is kept in the next view.
constexpr float possibleOdds = -1;
/// An answer that is less confident than the first of these gives way to another that is above the second.
constexpr double doubtful = 0.8;
constexpr double convincing = 0.9;

bool hasOnlyMarks(const Hints& hints) {
  return !hints.box && !hints.prior && !hints.marks.boundsOf(hints.label).empty();
}

/// The user expects an object, so where no pixel is likely, the likeliest ones stand for it.
void favourSomething(View& odds) {
  constexpr float hopeless = 0.05F;
  const float threshold = logistic(std::ranges::max(odds.values.data)) / 2;
  if (threshold < hopeless) return;
  const float shift = quickLog((1 - threshold) / threshold);
  for (float& value : odds.values.data) value += shift;
}

Mask objectMarksIn(const View& view, const Hints& hints) {
  const Plane<uint8_t> marks =
      hints.marks.seenBy(hints.label, view.area, view.values.width, view.values.height);
  return dilated(whereMarked(marks, objectMark), 1);
}

/// Rules out the pieces of the object that hold no seed.
void keepPieces(View& odds, const Mask& seeds) {
  const Mask found = above(odds.values);
  Mask kept = found;
  keepPiecesTouching(kept, seeds);
  if (kept == found) return;
  const Mask near = dilated(kept, 2);
  for (size_t i = 0; i < near.data.size(); ++i) {
    if (near.data[i] == 0 || found.data[i] != kept.data[i]) odds.values.data[i] = ruledOut;
  }
}

/// With marks alone, the object is what they touch. Otherwise a piece may also count by being nearly as
/// likely, somewhere, as the likeliest.
void dropStrayPieces(View& odds, const Hints& hints) {
  Mask seeds = objectMarksIn(odds, hints);
  if (!hasOnlyMarks(hints)) {
    const Mask firm = above(odds.values, firmShare * std::ranges::max(odds.values.data));
    std::ranges::transform(seeds.data, firm.data, seeds.data.begin(), std::bit_or());
  }
  keepPieces(odds, seeds);
}

/// The area that the next look should have, after this answer.
Rect nextArea(const Hints& hints, const View& odds) {
  const Rect image = hints.pyramid.bounds();
  const Mask possible = above(odds.values, possibleOdds);
  const Rect object = odds.groundOf(possible).hull(hints.marks.boundsOf(hints.label));
  if (object.empty()) return odds.area;
  if (!hints.box) return framed(object, odds.cutsOff(possible, image) ? 1 : answerMargin, image);
  const Rect closer = framed(object, answerMargin, odds.area);
  // It is empty if the network has found nothing, and the marks lie outside the view.
  return !closer.empty() && 3 * closer.area() < odds.area.area() ? closer : odds.area;
}

/// Looks at an area, and then at each answer in turn until the view holds the object at a good size.
/// Every other look is at the mirror image, where the network makes other mistakes.
Cue follow(const Hints& hints, const Rect& first, Team& team, const Progress& progress) {
  Cue cue{look(hints, first, {}, hints.box ? Mirror::No : Mirror::Both, team)};
  for (int looks = 1;; ++looks) {
    progress.report(static_cast<double>(looks) / mostLooks);
    favourSomething(cue.odds);
    dropStrayPieces(cue.odds, hints);
    const Rect area = nextArea(hints, cue.odds);
    const bool isSmall = 5 * area.area() < 2 * cue.odds.area.area();
    const bool isCutOff = !hints.box && cue.odds.cutsOff(above(cue.odds.values), hints.pyramid.bounds());
    const bool isSteady = cue.confidence > steady || looks >= usualLooks;
    if (looks == mostLooks || (isSteady && !isSmall && !isCutOff)) return cue;
    const Plane<float> guess = toProbabilities(cue.odds.movedTo(area, ruledOut).values);
    cue.odds = look(hints, area, guess, looks % 2 == 1 ? Mirror::Yes : Mirror::No, team);
    cue.confidence = confidenceIn(cue.odds, guess);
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
  const View glance = look(unboxed, box, {}, Mirror::No, team);
  if (agreement(toProbabilities(above(glance.values)), toProbabilities(glance.values)) < doubtful)
    return filling;
  Cue cue = follow(unboxed, box, team, {});
  const bool isInside = box.contains(cue.odds.groundOf(above(cue.odds.values)));
  return isInside && cue.confidence > convincing ? std::move(cue) : std::move(filling);
}

/// Object marks outside the box add what they lie on.
void addMarkedOutside(Cue& cue, const Hints& hints, Team& team, const Progress& progress) {
  const LabelMarks marks = hints.marks.without(hints.label, cue.limits[0]);
  const Hints outside{hints.pyramid, marks, hints.label};
  View more = locate(outside, team, progress).odds;
  const Rect object = more.groundOf(dilated(above(more.values), 2)).hull(marks.boundsOf(hints.label));
  cue.limits.push_back(object);
  const Rect area = cue.odds.area.hull(framed(object, boxMargin, hints.pyramid.bounds()));
  cue.odds = cue.odds.movedTo(area, ruledOut);
  std::ranges::transform(cue.odds.values.data, more.movedTo(area, ruledOut).values.data,
                         cue.odds.values.data.begin(), [](float a, float b) { return std::max(a, b); });
}

}  // namespace

Cue locate(const Hints& hints, Team& team, const Progress& progress) {
  const Rect image = hints.pyramid.bounds();
  const Rect first = hints.box ? framed(*hints.box, boxMargin, image) : image;
  Cue cue = hints.prior ? followPrior(hints, *hints.prior, team)
                        : follow(hints, first, team, progress.part(0, 0.9));
  if (hasOnlyMarks(hints) && cue.confidence < doubtful) return lookCloser(std::move(cue), hints, team);
  if (hints.box) {
    const bool saysLittle = cue.confidence < doubtful || 20 * hints.box->area() > 19 * image.area();
    if (!hints.prior && saysLittle) cue = lookWithin(std::move(cue), hints, *hints.box, team);
    cue.limits = {*hints.box};
    if (!hints.box->contains(hints.marks.boundsOf(hints.label)))
      addMarkedOutside(cue, hints, team, progress.part(0.9, 1));
  }
  return cue;
}

}  // namespace histocut::region
