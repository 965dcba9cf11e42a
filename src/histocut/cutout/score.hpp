#pragma once

#include "histocut/cutout/joint_energy.hpp"

namespace histocut {

/// The energy that `auto` reports: GrabCut's, on the image reduced to at most 65,536 pixels, so that
/// reporting it costs the same for any photo.
class Score {
 public:
  Score(const Pyramid& pyramid, const CutoutOptions& options);

  Energy of(const MaskView& mask) const;
  /// Of a mask that covers one window, with background beyond it.
  Energy of(const Mask& mask, const Window& window) const;

 private:
  Window whole_;
  JointEnergy energy_;
};

}  // namespace histocut
