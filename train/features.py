"""What the network sees. src/histocut/network/features.cpp mirrors it."""

from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from arrays import Bytes, Floats, Rect

SIDE = 128
CHANNELS = 12
BACKGROUND_MARK = 1
OBJECT_MARK = 2
COLOR_LEVELS = 12


@dataclass
class Question:
    """A square view of a photo, and what is known about the object in it."""

    rgb: Bytes  # Laid over middle grey where it is transparent.
    marks: Bytes
    box: Rect | None = None
    transparency: Floats | None = None
    guess: Floats | None = None  # Probabilities: an earlier answer, the mask being edited, or a prior.


@cache
def centrality(side: int) -> Floats:
    """1 at the centre and 0 at the edges."""
    place = (np.arange(side, dtype=np.float32) + 0.5) / side
    return np.outer(*[4 * place * (1 - place)] * 2)


def edge_strength(rgb: Bytes) -> Floats:
    """The sum over the channels of the differences from the pixels to the right and below."""
    padded = cv2.copyMakeBorder(rgb, 0, 1, 0, 1, cv2.BORDER_REPLICATE)
    steps = cv2.add(cv2.absdiff(rgb, padded[:-1, 1:]), cv2.absdiff(rgb, padded[1:, :-1]), dtype=cv2.CV_32F)
    return cv2.transform(steps, np.ones((1, 3), np.float32))


def color_odds(planes: Floats, question: Question) -> Floats:
    """The log-odds of each pixel's colour, by histograms of the likely object and the likely rest."""
    side = planes.shape[1]
    if question.guess is not None:
        inside, outside = question.guess, 1 - question.guess
    else:
        inside = np.square(centrality(side))
        outside = np.square(np.square(np.square(1 - centrality(side))))
        if question.box is not None:
            inside, outside = inside * (planes[5] > 0), 0.1 * outside + (planes[5] < 0)
        elif planes[7].any():
            inside, outside = np.square(np.square(np.square(planes[7]))), np.float32(0.1) * (planes[7] == 0)
    inside, outside = inside + 4 * planes[6], outside + 4 * planes[8]
    levels = np.clip(planes[:3] * 2.5 + COLOR_LEVELS / 2, 0, COLOR_LEVELS - 1).astype(np.int16)
    bins = ((levels[0] * COLOR_LEVELS + levels[1]) * COLOR_LEVELS + levels[2]).astype(np.intp)
    counts = [np.bincount(bins.ravel(), weights.ravel(), COLOR_LEVELS**3) for weights in (inside, outside)]
    shares = [count / (count.sum() + 1e-3) + 3e-4 for count in counts]
    odds: Floats = (np.log(shares[0] / shares[1]) / 3).astype(np.float32).take(bins)
    return odds


def features(question: Question) -> Floats:
    """Colour (0 to 2), edges, transparency, the box, near and far from object marks (6, 7) and from
    background marks (8, 9), the guess, and the colour log-odds (11)."""
    side = question.rgb.shape[0]
    planes = np.zeros((CHANNELS, side, side), np.float32)
    mean, deviation = (float(v[0, 0]) for v in cv2.meanStdDev(question.rgb.reshape(side, -1)))
    gain = 1 / (deviation + 8)
    planes[:3] = cv2.split(question.rgb)
    planes[:3] -= mean
    planes[:3] *= gain
    planes[3] = np.sqrt(edge_strength(question.rgb) * gain)
    if question.transparency is not None:
        planes[4] = 2 * question.transparency
    if question.box is not None:
        left, top, right, bottom = question.box
        planes[5] = -1
        planes[5, top:bottom, left:right] = 1
    for channel, mark in ((6, OBJECT_MARK), (8, BACKGROUND_MARK)):
        unmarked = question.marks != mark
        if not unmarked.all():
            steps = cv2.distanceTransform(unmarked.view(np.uint8), cv2.DIST_L2, 3) * (SIDE / side)
            planes[channel] = np.maximum(0, 2 - steps / 2)
            planes[channel + 1] = np.maximum(0, 1 - steps / 48)
    if question.guess is not None:
        planes[10] = 2 * question.guess - 1
    planes[11] = color_odds(planes, question)
    return planes
