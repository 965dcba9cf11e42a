"""The parts of a photo that the engine would look at."""

import random
from dataclasses import dataclass
from random import uniform

import cv2
import numpy as np

from arrays import Bytes, Flags, Floats, Rect, bounds_of, chance, resized
from dataset import MEANING_SIDE, Photo
from strokes import somewhere

# Snug, usual and loose boxes: the range of each side's margin, and how often they are drawn.
BOX_MARGINS = ((-0.02, 0.03), (0, 0.11), (0, 0.45))
BOX_SHARES = (20, 67, 13)


@dataclass
class View:
    """An area of a photo, and the region of the photo that is wanted."""

    photo: Photo
    region: Flags
    area: Rect

    def crop(self, side: int) -> tuple[Bytes, Floats, Bytes]:
        """The colours, the region's share of each pixel, and the labels."""
        left, top, right, bottom = self.area
        part = np.s_[top:bottom, left:right]
        target = resized(self.region[part].view(np.uint8) * np.uint8(255), side, side) * np.float32(1 / 255)
        labels = cv2.resize(self.photo.labels[part], (side, side), interpolation=cv2.INTER_NEAREST_EXACT)
        return resized(self.photo.rgb[part], side, side), target, labels

    def meaning(self, side: int) -> Floats | None:
        """The teacher's vectors at the network's coarsest scale, unless the view is too small to tell."""
        left, top, right, bottom = self.area
        rows, columns = self.photo.labels.shape
        if self.photo.meaning is None or (right - left) * (bottom - top) < 0.1 * rows * columns:
            return None

        def tent(start: float, end: float) -> Floats:
            edges = np.linspace(start, end, side // 16 + 1) * MEANING_SIDE
            offsets = (edges[1:] + edges[:-1])[:, None] / 2 - np.arange(MEANING_SIDE) - 0.5
            return np.maximum(0, 1 - np.abs(offsets) / max(1, edges[1] - edges[0])).astype(np.float32)

        by_row = tent(left / columns, right / columns) @ self.photo.meaning.astype(np.float32)
        return np.tensordot(tent(top / rows, bottom / rows), by_row, 1)


def mapped(part: Rect, old: Rect, new: Rect) -> Rect:
    """Where `part` of the rectangle `old` lies if that is stretched onto `new`."""
    scale = np.tile(np.subtract(new[2:], new[:2]) / np.subtract(old[2:], old[:2]), 2)
    left, top, right, bottom = (round(v) for v in (np.subtract(part, old[:2] * 2) * scale + new[:2] * 2))
    return left, top, right, bottom


def moved(plane: Floats, old: Rect, new: Rect, interpolation: int) -> Floats:
    """A square plane over the area `old`, resampled over the area `new`."""
    side = plane.shape[0]
    scale = np.subtract(new[2:], new[:2]) / np.subtract(old[2:], old[:2])
    shift = np.subtract(new[:2], old[:2]) * side / np.subtract(old[2:], old[:2]) + scale / 2 - 0.5
    matrix = np.column_stack([np.diag(scale), shift])
    flags = interpolation | cv2.WARP_INVERSE_MAP
    return cv2.warpAffine(plane, matrix, (side, side), flags=flags)


def grown(area: Rect, low: float, high: float, photo: Photo) -> Rect:
    """Moves each side out by its own random share of the size, within the photo."""
    left, top, right, bottom = area
    width, height = right - left, bottom - top
    rows, columns = photo.labels.shape
    return (
        max(0, round(left - width * uniform(low, high))),
        max(0, round(top - height * uniform(low, high))),
        min(columns, round(right + width * uniform(low, high))),
        min(rows, round(bottom + height * uniform(low, high))),
    )


def close_shot(photo: Photo, subject: Flags, bounds: Rect) -> Photo:
    """The photo as if it were taken from so near that its subject runs out of the frame."""
    left, top, right, bottom = grown(bounds, -0.3, 0.15, photo)
    if min(right - left, bottom - top) < 64 or subject[top:bottom, left:right].mean() < 0.35:
        return photo
    rgb, labels = (plane[top:bottom, left:right].copy() for plane in (photo.rgb, photo.labels))
    regions = ((number, labels == number) for number, _ in photo.objects)
    objects = [(number, bounds_of(region)) for number, region in regions if region.mean() > 0.02]
    return Photo(rgb, labels, objects) if objects else photo


def hull(areas: list[Rect]) -> Rect:
    lefts, tops, rights, bottoms = zip(*areas, strict=True)
    return min(lefts), min(tops), max(rights), max(bottoms)


def close_up(region: Flags, area: Rect) -> Rect:
    """A part of the area that lies across the region's outline."""
    left, top, right, bottom = area
    inside = region[top:bottom, left:right]
    x, y = somewhere(inside ^ np.roll(inside, (1, 1), (0, 1))) or (0, 0)
    reach = max(32, round(max(inside.shape) * uniform(0.15, 0.35)))
    x, y = left + x, top + y
    return max(left, x - reach), max(top, y - reach), min(right, x + reach), min(bottom, y + reach)


def first_area(kind: str, region: Flags, bounds: Rect, photo: Photo) -> tuple[Rect, Rect | None]:
    """The area of the first look for a kind of input, and the box if there is one."""
    if kind == "box":
        low, high = random.choices(BOX_MARGINS, BOX_SHARES)[0]
        box = grown(bounds, low, high, photo)
        margin = uniform(0.08, 0.15)
        return grown(box, margin, margin, photo), box
    if kind == "prior":
        return grown(bounds, 0.1, 0.3, photo), None
    if chance({"surroundings": 0, "edit": 0.9, "subject": 0.15}.get(kind, 0.3)):
        area = grown(bounds, 0.08, uniform(0.2, 0.8), photo)
        return close_up(region, area) if kind == "edit" and chance(0.35) else area, None
    rows, columns = photo.labels.shape
    return hull([grown((0, 0, columns, rows), -0.15 if chance(0.7) else 0, 0, photo), bounds]), None


def closer_area(view: View, found: Flags) -> Rect | None:
    """The area of the look that follows an answer, which frames it."""
    side = found.shape[0]
    bounds = mapped(bounds_of(found), (0, 0, side, side), view.area)
    if min(bounds[2] - bounds[0], bounds[3] - bounds[1]) < 8:
        return None
    margin = uniform(0.2, 0.45)
    return grown(bounds, margin, margin, view.photo)
