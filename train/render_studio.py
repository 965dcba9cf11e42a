"""Renders shop pictures: white, glass and ordinary objects on a sweep, with shadows and reflections."""

import math
import random
from random import uniform

import cv2
import numpy as np

from arrays import Bytes, Floats, bounds_of, chance, smooth_noise
from dataset import PackedSet

Sprite = tuple[Floats, Floats]  # Colours from 0 to 255, and coverage from 0 to 1.


def photographed(sources: list[PackedSet]) -> Sprite:
    """An object that lies whole within its photo. Some are bleached, to stand for white products."""
    source = random.choice(sources)
    while True:
        photo = source[random.randrange(len(source))]
        number, (left, top, right, bottom) = random.choice(photo.objects)
        rows, columns = photo.labels.shape
        if min(left, top, columns - right, rows - bottom) > 0 and max(right - left, bottom - top) > 110:
            break
    view = np.s_[top - 1 : bottom + 1, left - 1 : right + 1]
    # The outermost pixels are mixed with the old background.
    inner = cv2.erode((photo.labels[view] == number).view(np.uint8), np.ones((2, 2), np.uint8))
    color = photo.rgb[view].astype(np.float32)
    if chance(0.5):
        grey = color.mean(2, keepdims=True)
        brightest = np.percentile(grey[inner > 0], 85) if inner.any() else 255
        pale = grey + uniform(0, 0.3) * (color - grey)
        pale = uniform(236, 256) - (brightest - pale) * math.exp(uniform(-2.8, -0.6))
        # A white body with a dark part is the hardest, since the part alone would make a plausible object.
        kept = smooth_noise(inner.shape[1], inner.shape[0], 3, 3) > random.choice((0.5, 9))
        color = np.where(kept[..., None], color, pale).astype(np.float32)
    return color, cv2.GaussianBlur(inner.astype(np.float32), (3, 3), 0.6)


def turned(backdrop: float) -> tuple[Sprite, Floats]:
    """A bottle, jar, cup or vase, perhaps with a handle and a label, and how opaque it is."""
    height, width = 240, random.randint(110, 320)
    knots = np.cumsum(np.random.normal(0, uniform(0.03, 0.3), random.randint(2, 7)))
    profile = np.interp(
        np.linspace(0, 1, height), np.sort(np.random.rand(len(knots))), np.exp(knots - knots.max())
    )
    radius = cv2.blur(profile[:, None], (1, random.randint(1, 40))) * width * 0.3
    y, x = np.mgrid[:height, :width].astype(np.float32)
    across = ((x - width * 0.35) / radius).clip(-1, 1)
    facing = np.sqrt(1 - across**2)
    bulge = uniform(0.02, 0.3) * radius * facing
    shape = (facing > 0) & (y > 28 - bulge) & (y < height - 28 + bulge)
    shade = 1 - uniform(0.03, 0.3) * (1 - facing) - uniform(-0.08, 0.08) * across
    shade -= uniform(0, 0.2) * (y < 28 + bulge)
    if chance(0.4):
        middle = random.randint(95, 135)
        ring = np.hypot((x - width * 0.35 - radius[middle]) / (width * 0.28), (y - middle) / uniform(45, 62))
        tube = (ring - 0.85) / uniform(0.1, 0.15)
        handle = (np.abs(tube) < 1) & (x > width * 0.35) & ~shape
        shade = np.where(handle, 0.98 - 0.16 * tube**2, shade)
        shape |= handle
    base = np.full(3, uniform(232, 256)) if chance(0.7) else np.random.uniform(10, 255, 3)
    streaks = smooth_noise(width, height, random.randint(8, 30), random.randint(2, 6))
    color = shade[..., None] * base + uniform(0, 25) * np.maximum(streaks, 0)[..., None] ** 2
    opacity = np.ones((height, width), np.float32)
    if chance(0.4):
        rims = np.maximum(1 - facing, (np.abs(y - 28 - bulge) < 2) | (y > height - 40 + bulge))
        opacity = (uniform(0.02, 0.2) + uniform(0.3, 0.9) * rims**2 + 0.12 * np.abs(streaks)).clip(0, 1)
        color = np.full_like(color, backdrop * uniform(0.3, 0.8)) + 60 * streaks[..., None]
    for _ in range(random.randint(0, 2)):
        start = uniform(0, height)
        band = (y - bulge > start - 40) & (y - bulge < start + uniform(-25, 40)) & (facing > 0)
        color[band], opacity[band] = shade[band][:, None] * np.random.uniform(0, 255, 3), 1
    return (color.astype(np.float32), cv2.GaussianBlur(shape.astype(np.float32), (3, 3), 0.6)), opacity


def cast_shadows(picture: Floats, coverage: Floats, color: Floats) -> None:
    height, width = coverage.shape
    left, _, right, floor = bounds_of(coverage > 0.5)

    def projected(plane: Floats, shear: float, squash: float, dx: float = 0, dy: float = 0) -> Floats:
        matrix = np.array([[1, shear, dx - shear * floor], [0, squash, dy + floor * (1 - squash)]], float)
        return cv2.warpAffine(plane, matrix, (width, height))

    if chance(0.15):
        fade = uniform(0.1, 0.5) * np.exp(-np.abs(np.arange(height) - floor) / uniform(8, 50))[:, None]
        picture += (projected(coverage, 0, -1) * fade)[..., None] * (projected(color, 0, -1) - picture)
    shadows = [
        projected(coverage, 0, 1, uniform(-10, 10), uniform(0, 10)),
        projected(coverage, uniform(-0.6, 0.6), uniform(0.6, 1), uniform(-45, 45), uniform(-5, 15)),
        projected(coverage, uniform(-1.2, 1.2), uniform(0.05, 0.5), 0, uniform(-8, 2)),
        cv2.ellipse(
            np.zeros_like(coverage),
            ((left + right) // 2, floor + random.randint(-10, 8)),
            (round((right - left) * uniform(0.35, 0.65)), random.randint(3, 16)),
            *(0, 0, 360, (1,), -1),
        ),
    ]
    for shadow in shadows:
        if chance(0.3):
            picture *= 1 - uniform(0.08, 0.6) * cv2.GaussianBlur(shadow, (0, 0), uniform(0.8, 9))[..., None]


def studio_picture(sources: list[PackedSet]) -> tuple[Bytes, Bytes]:
    width, height = random.choice(((288, 288), (288, 288), (320, 240), (240, 320)))
    backdrop = np.full(3, min(255, uniform(225, 280))) if chance(0.8) else np.random.uniform(0, 255, 3)
    sweep = 1 - random.choice((0, 0.02, 0.07)) * np.abs(smooth_noise(width, height, 2, 3))
    picture = (sweep[..., None] * backdrop).astype(np.float32)
    if chance(0.25):
        (color, coverage), opacity = turned(float(backdrop.mean()))
    else:
        color, coverage = photographed(sources)
        opacity = np.ones_like(coverage)
    rows, columns = coverage.shape
    scale = uniform(0.5, 0.98) * min(width / columns, height / rows)
    place = np.array(
        [
            [scale, 0, (width - scale * columns) * uniform(0.3, 0.7)],
            [0, scale, (height - scale * rows) * uniform(0.3, 0.7)],
        ]
    )
    color, coverage, opacity = (
        cv2.warpAffine(plane, place, (width, height)) for plane in (color, coverage, opacity)
    )
    cast_shadows(picture, coverage, color)
    picture += (coverage * opacity)[..., None] * (color - picture)
    return picture.clip(0, 255).astype(np.uint8), (coverage > 0.5).astype(np.uint8)
