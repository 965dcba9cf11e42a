#pragma once

#include <vector>

#include "histocut/cutout/appearance.hpp"
#include "histocut/cutout/placement.hpp"
#include "histocut/segment/label_marks.hpp"

namespace histocut {

/// One label other than the background, seen as a cut-out of its own part of the photo.
struct ObjectModel {
  ObjectModel(const Pyramid& pyramid, const LabelMarks& marks, uint8_t label, const Window& window,
              const Adjustments& adjustments);

  uint8_t value;
  Scene scene;
  Layout layout;
  Placement placement;
  Plane<float> belief;
  Plane<float> gains;  ///< Of this label over the background.
};

struct JointLabels : Convergence {
  Plane<uint8_t> labels;
};

/// Labels a reduced photo by alternating between each object's histograms and α-expansion over all labels.
/// `whole` covers the image, at the level of the objects' scenes.
JointLabels jointLabels(const Window& whole, const LabelMarks& marks, uint8_t background,
                        std::vector<ObjectModel>& objects, const Adjustments& user, Team& team,
                        const Progress& progress);

}  // namespace histocut
