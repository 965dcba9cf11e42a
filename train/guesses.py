"""Simulated guesses: rough priors, and masks with a mistake for the user to correct."""

import random
from random import uniform

import cv2
import numpy as np

from arrays import Flags, Floats, chance, smooth_noise
from strokes import somewhere


def softened(region: Flags) -> Floats:
    """A mask of a higher resolution, as it looks once reduced."""
    return cv2.GaussianBlur(region.astype(np.float32), (3, 3), 0.5)


def rough_prior(target: Floats) -> Floats:
    """The mask at a low resolution, or blurred, or moved and swollen."""
    side = target.shape[0]
    if chance(0.2):
        shift = np.array([[1, 0, uniform(-4, 4)], [0, 1, uniform(-4, 4)]])
        moved = cv2.warpAffine(target, shift, (side, side), borderMode=cv2.BORDER_REPLICATE)
        return softened(cv2.GaussianBlur(moved, (0, 0), uniform(0.5, 4)) > uniform(0.15, 0.75))
    if chance(0.25):
        floor = uniform(0, 0.15) if chance(0.4) else 0
        return floor + (1 - 2 * floor) * cv2.GaussianBlur(target, (0, 0), uniform(0.5, 6))
    width, height = (
        max(3, round(side * s)) for s in np.exp(uniform(-2.9, -1.2) + np.random.uniform(-0.3, 0.3, 2))
    )
    small = cv2.resize(target, (width, height), interpolation=cv2.INTER_AREA)
    return cv2.resize((small > 0.5).astype(np.float32) if chance(0.15) else small, (side, side))


def mistaken(target: Flags, other: Flags) -> Flags:
    """The mask with another object, or without one of its pieces, or with a patch that is wrong."""
    side = target.shape[0]
    if other.any() and chance(0.7):
        return target | other
    count, pieces = cv2.connectedComponents(target.view(np.uint8))
    if count > 2 and chance(0.7):
        return target & (pieces != random.randrange(1, count))
    centre = somewhere(cv2.morphologyEx(target.view(np.uint8), cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8)))
    if centre is None:
        return target
    y, x = np.ogrid[:side, :side]
    reach = np.hypot(x - centre[0], y - centre[1]) / (side * uniform(0.06, 0.35))
    patch = reach + 0.25 * smooth_noise(side, side, 8, 8) < 1
    return target | patch if chance(0.5) else target & ~patch
