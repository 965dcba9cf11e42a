#include <algorithm>
#include <cmath>

#include "histocut/core/math.hpp"
#include "histocut/network/network.hpp"
#include "histocut/region/cue.hpp"
#include "histocut/region/prior_cue.hpp"

namespace histocut::region {
namespace {

constexpr int mostLooks = 5;
/// The log-odds above which a pixel is kept in the next view.
constexpr float possibleOdds = -1;
/// An answer to marks that is less confident than the first gives way to a closer one above the second.
constexpr double doubtful = 0.7;
constexpr double convincing = 0.85;

/// The soft intersection over union of two planes of probabilities.
double agreement(const Plane<float>& a, const Plane<float>& b) {
  float both = 0;
  float either = 1e-3F;
  for (size_t i = 0; i < a.data.size(); ++i) {
    both += std::min(a.data[i], b.data[i]);
    either += std::max(a.data[i], b.data[i]);
  }
  return both / either;
}

/// An answer is likely to be right if the network is sure of its pixels, and had said the same before.
double confidenceIn(const View& odds, const Plane<float>& guess) {
  const Plane<float> found = toProbabilities(above(odds.values));
  return (agreement(found, toProbabilities(odds.values)) + agreement(found, guess)) / 2;
}

/// The user expects an object, so where no pixel is likely, the likeliest ones stand for it.
void favourSomething(View& odds) {
  constexpr float hopeless = 0.05F;
  const float threshold = logistic(std::ranges::max(odds.values.data)) / 2;
  if (threshold < hopeless) return;
  const float shift = quickLog((1 - threshold) / threshold);
  for (float& value : odds.values.data) value += shift;
}

/// The area that the next look should have, after this answer.
Rect nextArea(const Hints& hints, const View& odds) {
  const Rect image = hints.pyramid.bounds();
  const Mask possible = above(odds.values, possibleOdds);
  const Rect object = odds.groundOf(possible).hull(hints.marks.boundsOf(hints.label));
  if (object.empty()) return odds.area;
  if (!hints.box) return framed(object, odds.cutsOff(possible, image) ? 1 : answerMargin, image);
  const Rect closer = framed(object, answerMargin, odds.area);
  return 3 * closer.area() < odds.area.area() ? closer : odds.area;
}

bool hasOnlyMarks(const Hints& hints) {
  return !hints.box && !hints.prior && !hints.marks.boundsOf(hints.label).empty();
}

/// Looks at an area, and then at each answer in turn until the view holds the object at a good size.
Cue follow(const Hints& hints, const Rect& first, Team& team, const Progress& progress) {
  Cue cue{look(hints, first, {}, Mirror::Both, team)};
  for (int looks = 1;; ++looks) {
    progress.report(static_cast<double>(looks) / mostLooks);
    favourSomething(cue.odds);
    if (hasOnlyMarks(hints)) keepMarkedPieces(cue.odds, hints);
    const Rect area = nextArea(hints, cue.odds);
    const bool isSmall = 5 * area.area() < 2 * cue.odds.area.area();
    const bool isCutOff = !hints.box && cue.odds.cutsOff(above(cue.odds.values), hints.pyramid.bounds());
    if (looks == mostLooks || (looks > 1 && !isSmall && !isCutOff)) return cue;
    const Plane<float> guess = toProbabilities(cue.odds.movedTo(area, ruledOut).values);
    cue.odds = look(hints, area, guess, Mirror::No, team);
    cue.confidence = confidenceIn(cue.odds, guess);
  }
}

/// A prior is the guess for a single look.
Cue followPrior(const Hints& hints, const Rect& area, Team& team) {
  const Plane<float> guess = priorGuess(hints, area);
  Cue cue{look(hints, area, guess, Mirror::Both, team)};
  addPrior(cue, hints, guess);
  cue.confidence = confidenceIn(cue.odds, toProbabilities(above(guess, 0.5F)));
  return cue;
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

/// Object marks outside the box add what they lie on.
void addMarkedOutside(Cue& cue, const Hints& hints, Team& team, const Progress& progress) {
  const LabelMarks marks = hints.marks.without(hints.label, cue.limits[0]);
  const Hints outside{hints.pyramid, marks, hints.label};
  View more = locate(outside, team, progress).odds;
  keepMarkedPieces(more, outside);
  const Rect object = more.groundOf(dilated(above(more.values), 2)).hull(marks.boundsOf(hints.label));
  cue.limits.push_back(object);
  const Rect area = cue.odds.area.hull(framed(object, boxMargin, hints.pyramid.bounds()));
  cue.odds = cue.odds.movedTo(area, ruledOut);
  std::ranges::transform(cue.odds.values.data, more.movedTo(area, ruledOut).values.data,
                         cue.odds.values.data.begin(), [](float a, float b) { return std::max(a, b); });
}

}  // namespace

void keepMarkedPieces(View& odds, const Hints& hints) {
  const auto [width, height] = std::pair(odds.values.width, odds.values.height);
  const Mask found = above(odds.values);
  Mask kept = found;
  keepPiecesTouching(
      kept, dilated(whereMarked(hints.marks.seenBy(hints.label, odds.area, width, height), objectMark), 1));
  if (kept == found) return;
  const Mask near = dilated(kept, 2);
  for (size_t i = 0; i < near.data.size(); ++i) {
    if (near.data[i] == 0 || found.data[i] != kept.data[i]) odds.values.data[i] = ruledOut;
  }
}

Cue locate(const Hints& hints, Team& team, const Progress& progress) {
  const Rect image = hints.pyramid.bounds();
  const Rect first = hints.box     ? framed(*hints.box, boxMargin, image)
                     : hints.prior ? priorArea(hints)
                                   : image;
  Cue cue = hints.prior ? followPrior(hints, first, team) : follow(hints, first, team, progress.part(0, 0.9));
  if (hasOnlyMarks(hints) && cue.confidence < doubtful) return lookCloser(std::move(cue), hints, team);
  if (hints.box) {
    cue.limits = {*hints.box};
    if (hints.box->hull(hints.marks.boundsOf(hints.label)) != *hints.box)
      addMarkedOutside(cue, hints, team, progress.part(0.9, 1));
  }
  return cue;
}

}  // namespace histocut::region
