#pragma once

#include "histocut/core/plane.hpp"
#include "histocut/core/simd.hpp"

/// Planes that are stretched over a rectangle of an image, at any scale.
namespace histocut::detail {

/// `source` covers the rectangle `from`. The result has the given size and covers `to`. It is the mean by
/// area where it is the coarser and bilinear where it is the finer, and repeats the source's border.
Plane<float> resample(const Plane<float>& source, const Rect& from, const Rect& to, int width, int height);
Plane<simd::F32x4> resample(const Plane<simd::F32x4>& source, const Rect& from, const Rect& to, int width,
                            int height);

/// The sum of the values that `resample` would give for each pixel of `to`, without working them out.
float resampledSum(const Plane<float>& source, const Rect& from, const Rect& to);

/// Where `part` of the rectangle `from` lies if that is stretched onto `onto`, rounded outwards and clipped.
Rect rescaledRect(const Rect& part, const Rect& from, const Rect& onto);

}  // namespace histocut::detail
