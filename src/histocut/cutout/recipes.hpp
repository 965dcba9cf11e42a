#pragma once

namespace histocut {

struct Recipe {
  float margin, pixels, chroma, paletteSize, reach;
  float smoothness, edgeFloor, edgeGlobal, edgeLocal, edgeRadius, hub;
  float stepNoise, stepLength, stepPower, borderOffset, toll;
  float depth, depthFloor, centre, bias, ratio, prior, priorFloor, firstSharpness, laterCues;
  float global, local, localMass, cells, floor, localFloor, texture, inside, markWeight;
  float softRounds, softness, rounds, tight, tightGap, smallPiece, smallHole, match;
};
struct Refinement {
  float smoothness, edgeFloor, edgeGlobal, edgeLocal, radius, inertia, color, floor, globalShare, ridge,
      ridgeFloor, ridgeRadius, limit;
};
struct Correction {
  float reachDistance, reachRadius, pull, pullRange, bias, spread, firstPull, sharp, euclid, trust,
      trustRange;
};
extern Recipe boxRecipe, scribbleRecipe, pointRecipe, priorRecipe, correctionRecipe;
extern Refinement refinement;
extern Correction correction;

}  // namespace histocut
