#pragma once

#include "histocut/region/energy.hpp"

namespace histocut::detail::region {

/// A mask over part of the image, and how its energy fell.
struct Region : Convergence {
  Rect area;
  Mask mask;
};

/// The pixels of a window that are tied to a side, as marks. Several threads may ask at once.
using Constraints = FunctionRef<Plane<uint8_t>(const Window& window)>;

/// Minimises the energy from coarse to fine. The cue's likelier side is the start. One cut solves all of the
/// coarsest level, and each finer level is cut along its boundary. At full size, histograms and cuts
/// alternate until they settle: those rounds are the iterations. The result covers `area`, and a little more.
Region cutCoarseToFine(const RegionEnergy& energy, const Rect& area, Constraints constraints, Team& team,
                       const Progress& progress);

/// The same for the object of some hints, within its cue's view and allowed areas. `taken` may hold pixels
/// that belong to something else, where it is not 0.
Region cutAroundCue(const RegionEnergy& energy, const Hints& hints, const Mask* taken, Team& team,
                    const Progress& progress);

/// One of several objects: `cutAroundCue`, after which an object without a box keeps only the pieces that
/// touch its marks.
Region cutOneOfMany(const Hints& hints, const Cue& cue, const Weights& weights, const Mask* taken, Team& team,
                    const Progress& progress);

/// Adds one object's energy and iterations to those of the objects before.
void accumulate(Convergence& all, const Convergence& one);

}  // namespace histocut::detail::region
