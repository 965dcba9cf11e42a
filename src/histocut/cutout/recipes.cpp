#include "histocut/cutout/recipes.hpp"

namespace histocut {
#define BASE(...)                                                                                      \
  {                                                                                                    \
    .margin = 0.15, .pixels = 60000, .chroma = 1.5, .paletteSize = 64, .reach = 0.7, .smoothness = 12, \
    .edgeFloor = 0.03, .edgeGlobal = 0.7, .edgeLocal = 1, .edgeRadius = 3, .hub = 0, .stepNoise = 0.3, \
    .stepLength = 0.02, .stepPower = 0.3, __VA_ARGS__
#define REST(mark)                                                                                         \
  .firstSharpness = 2, .laterCues = 1, .global = 0.5, .local = 0.5, .localMass = 0, .cells = 8,            \
  .floor = 0.02, .localFloor = 0.1, .texture = 0.2, .inside = 1, .markWeight = mark, .softRounds = 2,      \
  .softness = 2, .rounds = 3, .tight = 0.3, .tightGap = 0.1, .smallPiece = 0.2, .smallHole = 0, .match = 0 \
  }
Recipe boxRecipe = BASE(.borderOffset = 3, .toll = 0.1, .depth = 0.7, .depthFloor = 0.2, .centre = 0.5,
                        .bias = 0.2, .ratio = 0.5, REST(1));
Recipe scribbleRecipe = BASE(.borderOffset = 3, .toll = 0.2, .ratio = 2, REST(3));
Recipe pointRecipe = BASE(.borderOffset = 0, .toll = 0.2, .ratio = 2, REST(3));
Recipe priorRecipe = BASE(.prior = 0.7, .priorFloor = 0.02, REST(1));
Recipe correctionRecipe = [] {
  Recipe r = BASE(.depth = 0.1, .ratio = 0.7, REST(3));
  r.pixels = 30000;
  r.rounds = 2;
  r.cells = 4;
  r.paletteSize = 48;
  r.inside = 0.3;
  r.smoothness = 25;
  return r;
}();
Refinement refinement{4, 0.05, 0.7, 0.7, 3, 1, 0.5, 0.02, 30, 0, 0, 0, 1};
Correction correction{.reachDistance = 3,
                      .reachRadius = 0.1,
                      .pull = 1.5,
                      .pullRange = 2,
                      .bias = -0.3,
                      .spread = 1,
                      .firstPull = -1,
                      .sharp = 0.2,
                      .euclid = 1,
                      .trust = 0.5,
                      .trustRange = 2};
}  // namespace histocut
