#pragma once

#include <array>
#include <vector>

#include "histocut/stereo/superpixels.hpp"

/// What the slanted-plane energy needs to know about superpixels, their boundaries and where those meet.
namespace histocut::detail::matching {

struct Segment {
  PlaneMoments shape;
  Samples samples;
  std::vector<int> boundaries;
  std::vector<int> junctions;
};

struct Boundary {
  std::array<int, 2> segments{};  ///< The lower index first.
  PlaneMoments shape{};           ///< The midpoints between the pixels that touch.
  Samples band{};                 ///< The known disparities of those pixels.
  float colourDistance = 0;       ///< χ² between the segments' histograms, from 0 to 1.
  std::vector<int> junctions{};
};

/// The three or four boundaries crossed on a walk around a point.
struct Junction {
  struct Crossing {
    int boundary;
    bool fromFirst;
  };
  std::array<Crossing, 4> crossings{};
  int count = 0;
};

struct SegmentGraph {
  SegmentGraph() = default;
  SegmentGraph(const Superpixels& superpixels, const View& view, const DisparityMap& disparity);

  std::vector<Segment> segments;
  std::vector<Boundary> boundaries;
  std::vector<Junction> junctions;

 private:
  int boundaryBetween(int first, int second);
  void findBoundaries(const Plane<int32_t>& index, const DisparityMap& disparity);
  void findJunctions(const Plane<int32_t>& index);
  void compareColours(const Plane<int32_t>& index, const View& view);
};

}  // namespace histocut::detail::matching
