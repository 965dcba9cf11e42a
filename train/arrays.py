"""The types of the arrays that the trainer passes around, and the few operations that every module needs."""

import random
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

# OpenCV's own annotations do not tell element types apart, so these names are for the reader.
Bytes = NDArray[Any]
Flags = NDArray[Any]
Floats = NDArray[Any]
# left, top, right, bottom
Rect = tuple[int, int, int, int]


def chance(probability: float) -> bool:
    return random.random() < probability


def smooth_noise(width: int, height: int, columns: int, rows: int) -> Floats:
    """A smooth surface through a grid of normally distributed values."""
    grid = np.random.randn(rows, columns).astype(np.float32)
    return cv2.resize(grid, (width, height), interpolation=cv2.INTER_CUBIC)


def bounds_of(region: Flags) -> Rect:
    x, y, width, height = cv2.boundingRect(region.view(np.uint8))
    return x, y, x + width, y + height


def depth_in(region: Flags) -> Floats:
    """Each pixel's distance to the outside of the region, which includes the outside of the picture."""
    padded = cv2.copyMakeBorder(region.view(np.uint8), 1, 1, 1, 1, cv2.BORDER_CONSTANT)
    return cv2.distanceTransform(padded, cv2.DIST_L2, 3)[1:-1, 1:-1]


def resized(picture: Bytes, width: int, height: int) -> Bytes:
    """Bilinear resampling, which is first to a multiple of the size where it would otherwise skip pixels."""
    across, down = (
        1 if old < 1.5 * new else 2 if old < 3.5 * new else 4
        for old, new in ((picture.shape[1], width), (picture.shape[0], height))
    )
    factor = max(across, down)
    picture = cv2.resize(picture, (width * factor, height * factor))
    while factor > 1:
        factor //= 2
        picture = cv2.resize(picture, (width * factor, height * factor), interpolation=cv2.INTER_AREA)
    return picture


def blended(under: Bytes, over: Bytes, alpha: Floats) -> Bytes:
    return cv2.blendLinear(over, under, alpha, 1 - alpha)
