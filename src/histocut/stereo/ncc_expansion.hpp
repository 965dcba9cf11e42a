#pragma once

#include "histocut/stereo/stereo.hpp"
#include "histocut/stereo/view.hpp"

namespace histocut::detail::matching {

/// Minimises, by α-expansions over whole disparities, the energy of Nilsson 2015 (2.34, 3.2):
///
///   −μ Σ NCC(p, d_p) + λ Σ min(|d_p − d_q|, t) − w Σ n ln n,
///
/// where q runs over the 4-neighbours and n over the pixels of each disparity in each colour bin. The NCC is
/// of 3×3 patches of R + G + B with the edges repeated. It is 0 if a patch is flat, or the pixel or its match
/// is blank or out of view.
///
/// A large pair is solved at half its size first. Each disparity is then offered only around the pixels that
/// had one close to it.
StereoResult expandDisparities(const Pair& pair, DisparityRange range, const StereoOptions& options,
                               Progress progress);

}  // namespace histocut::detail::matching
