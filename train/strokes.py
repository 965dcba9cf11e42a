"""Simulated marks: taps, strokes and correcting clicks."""

import math
import random

import cv2
import numpy as np

from arrays import Bytes, Flags, Floats, depth_in
from features import BACKGROUND_MARK, OBJECT_MARK, SIDE


def somewhere(region: Flags) -> tuple[int, int] | None:
    places = np.flatnonzero(region)
    if not len(places):
        return None
    y, x = divmod(int(random.choice(places)), region.shape[1])
    return x, y


def draw_stroke(marks: Bytes, mark: int, depth: Floats, steps: int, start: Flags | None = None) -> None:
    """A click, or with some `steps` a line that wanders on from it and stays where `depth` is positive."""
    height, width = marks.shape
    unit = max(width, height) / SIDE
    deepest = float(depth.max())
    place = somewhere(depth > min(deepest * random.uniform(0.1, 0.95), 24 * unit) if start is None else start)
    if place is None:
        return
    thickness = max(1, round(unit * random.choice((1, 1, 1, 2, 2, 3, 6))))
    thickness = min(thickness, max(1, int(depth[place[1], place[0]])))
    cv2.line(marks, place, place, (mark,), thickness)
    angle = random.uniform(0, math.tau)
    for _ in range(steps):
        for swerve in (0.3, 0.8, 1.5, 2.5):
            turned = angle + random.uniform(-swerve, swerve)
            x, y = (
                round(place[0] + 6 * unit * math.cos(turned)),
                round(place[1] + 6 * unit * math.sin(turned)),
            )
            if 0 <= x < width and 0 <= y < height and depth[y, x] > unit + thickness:
                break
        else:
            return
        cv2.line(marks, place, (x, y), (mark,), thickness)
        place, angle = (x, y), turned


def scribble(target: Flags, rest: Flags) -> Bytes:
    """One or two strokes on the object, and a few around it."""
    marks = np.zeros(target.shape, np.uint8)
    for mark, region, counts in (
        (OBJECT_MARK, target, (1, 1, 2, 3)),
        (BACKGROUND_MARK, rest, (1, 2, 3, 3, 4)),
    ):
        depth = depth_in(region)
        for _ in range(random.choice(counts)):
            draw_stroke(marks, mark, depth, random.randint(4, 22))
    return marks


def trimap(target: Flags, rest: Flags) -> Bytes:
    """Marks on all that is far from the outline, on one side or on both."""
    marks = OBJECT_MARK * (depth_in(target) > random.uniform(2, 15)).astype(np.uint8)
    if not marks.any():
        return scribble(target, rest)
    if random.random() < 0.8:
        marks[
            rest & (cv2.distanceTransform((~target).view(np.uint8), cv2.DIST_L2, 3) > random.uniform(2, 25))
        ] = BACKGROUND_MARK
    return marks


def add_marks(marks: Bytes, mark: int, region: Flags, count: int, steps: int = 0) -> None:
    if count > 0:
        depth = depth_in(region)
        for _ in range(count):
            draw_stroke(marks, mark, depth, random.randint(steps // 5, steps))


def correct(marks: Bytes, missed: Flags, extra: Flags) -> None:
    """Marks the worst mistake, near its middle."""
    depths = {OBJECT_MARK: depth_in(missed), BACKGROUND_MARK: depth_in(extra)}
    mark = max(depths, key=lambda key: float(depths[key].max()))
    steps = random.randint(1, 8) if random.random() < 0.2 else 0
    draw_stroke(marks, mark, depths[mark], steps, depths[mark] > 0.75 * depths[mark].max())
