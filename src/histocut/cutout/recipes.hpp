#pragma once

/// The weights of `auto`. Gains are log-odds of object, and lengths are in pixels of the level being solved.
/// They were set by stochastic search on half of each benchmark set; docs/benchmarks.md has the method.
namespace histocut {

/// Colour space and bins.
struct ColorRecipe {
  float paletteSize;
  float reach;       ///< Of the smoothing between bins.
  float floor;       ///< Of each side's probability, as a share of both.
  float overall;     ///< Weight of the histograms of the whole scene.
  float nearby;      ///< Weight of the histograms around a pixel.
  float crowding;    ///< Weight of how much of each side there is around a pixel.
  float cells;       ///< How many fit across the scene.
  float borrowed;    ///< Weight of the overall histogram within a nearby one.
  float markWeight;  ///< What a marked pixel counts for in the histograms.
};

/// A cut pair costs smoothness × (floor + (1 - floor) exp(-difference² / spread)).
struct EdgeRecipe {
  float smoothness;
  float floor;
  float overallSpread;  ///< Times the scene's mean squared difference, plus
  float nearbySpread;   ///< times the same nearby, so that texture is not taken for an edge.
};

/// The cost of a geodesic step.
struct StepRecipe {
  float noise;      ///< Colour change up to this multiple of the local mean is free.
  float length;     ///< For each hundredth of the object's size.
  float convexity;  ///< How much more one large change costs than several small ones.
};

/// Where the object probably is, before colours are considered.
struct PlacementRecipe {
  float bias;
  float borderDistance;  ///< The image's border counts as background this far away.
  float geodesicDepth;   ///< Weight of the log geodesic distance from the background.
  float barrierDepth;    ///< The same by barrier distance.
  float depthFloor;
  float centre;         ///< Weight of nearness to the box's centre.
  float geodesicRatio;  ///< Weight of being geodesically nearer to object marks than to background.
  float barrierRatio;   ///< The same by barrier distance.
  float straightRatio;  ///< The same in a straight line.
  float prior;
  float priorFloor;
  float coverage;  ///< Weight of the gap between a coarse prior and the mask shrunk to its size.
};

/// How belief moves from placement alone, through blurred gains, to cuts.
struct ScheduleRecipe {
  float firstSharpness;
  float softSharpness;
  float laterPlacement;  ///< The share of the placement gains that stays after the first cut.
  float objectDoubt;     ///< How far a cut's object is drawn back towards placement, for the next histograms.
  float backgroundDoubt;
  float tightness;  ///< The push towards a side of the box that the object fails to reach.
};

struct Recipe {
  ColorRecipe color;
  EdgeRecipe edges;
  StepRecipe steps;
  PlacementRecipe placement;
  ScheduleRecipe schedule;
};

/// One for each kind of evidence. A prior outranks a box, and a box outranks marks.
extern const Recipe priorRecipe;
extern const Recipe boxRecipe;
extern const Recipe scribbleRecipe;
extern const Recipe objectOnlyRecipe;

/// The boundary at finer levels.
struct RefinementRecipe {
  EdgeRecipe edges;
  float paletteSize;
  float reach;
  float color;
  float floor;
  float borrowed;       ///< How many of the tile's pixels the level's histograms count for.
  float inertia;        ///< The pull towards the coarser answer, at the edge of the band.
  float thinThreshold;  ///< How clearly a pixel beyond the band must have the other side's colour to join it.
  float thinWeight;
  float thinNearby;  ///< The share of that judgement that comes from the tile's own histograms.
};
extern const RefinementRecipe refinementRecipe;

/// A stroke in the editor. Its unit of length is the stroke's depth: how far it gets from the boundary.
struct CorrectionRecipe {
  Recipe scene;
  float nearPull;      ///< Gain at the stroke, falling with geodesic distance
  float nearRange;     ///< by a factor of e over this much.
  float straightPull;  ///< The same with straight distance.
  float straightFalloff;
  float depthCost;        ///< For each unit from the present boundary.
  float trustedDepth;     ///< Pixels deeper than this are taken to be right,
  float trustedDistance;  ///< and count as opposing marks this far away.
  float doubtedDistance;  ///< The same for all other pixels.
  float firstBias;
  float settledWeight;  ///< What a pixel already on the stroke's side counts for in its histograms.
};
extern const CorrectionRecipe correctionRecipe;

}  // namespace histocut
