"""Turns photos into lessons: a view, what a user might have given, and the mask that they meant."""

import math
import random
from dataclasses import dataclass, replace
from random import uniform

import cv2
import numpy as np

from arrays import Bytes, Flags, Floats, Rect, blended, bounds_of, chance, resized, smooth_noise
from dataset import UNSCORED, PackedSet, Photo
from features import BACKGROUND_MARK, OBJECT_MARK, Question
from guesses import mistaken, rough_prior, softened
from strokes import add_marks, correct, scribble, trimap
from views import View, close_shot, closer_area, first_area, mapped, moved

# How often each kind of input is drawn. "subject" is no input at all, which needs a photo with a subject.
# "surroundings" is strokes that ask for all but the object, as a label for sky or grass does.
INPUTS = {
    "box": 34,
    "tap": 21,
    "clicks": 4,
    "strokes": 14,
    "surroundings": 2,
    "prior": 5,
    "edit": 6,
    "subject": 26,
}


@dataclass
class Lesson:
    question: Question
    target: Floats  # The share of each pixel that is object.
    scored: Flags
    meaning: Floats | None = None
    view: View | None = None  # Kept if a closer look can follow, for which nothing may have been pasted in.


def choose_target(photo: Photo, everything: bool) -> tuple[Flags, Rect]:
    if everything:
        region = (photo.labels > 0) & (photo.labels != UNSCORED)
        return region, bounds_of(region)
    sizes = [((right - left) * (bottom - top)) ** 0.6 for _, (left, top, right, bottom) in photo.objects]
    number, area = random.choices(photo.objects, sizes)[0]
    return photo.labels == number, area


def recolored(rgb: Bytes) -> Bytes:
    saturation = 0 if chance(0.14) else uniform(0.6, 1.35)
    tint = [[1.0]] * 3 if saturation == 0 else [[uniform(0.88, 1.12)] for _ in range(3)]
    mix = (saturation * np.eye(3) + (1 - saturation) * np.array([0.3, 0.59, 0.11])) * tint
    if chance(0.08):
        mix = mix[np.random.permutation(3)]
    rgb = cv2.transform(rgb, mix * (uniform(0.2, 0.6) if chance(0.08) else uniform(0.8, 1.15)))
    if chance(0.5):
        rgb = cv2.LUT(rgb, (255 * np.linspace(0, 1, 256) ** math.exp(uniform(-0.45, 0.45))).astype(np.uint8))
    return cv2.GaussianBlur(rgb, (5, 5), uniform(0.5, 1.3)) if chance(0.08) else rgb


class Simulator:
    def __init__(self, sets: list[PackedSet], weights: list[float], extras: PackedSet) -> None:
        """`extras` supplies other objects and other backgrounds."""
        self.sets = sets
        self.weights = weights
        self.extras = extras

    def lesson(self, side: int) -> Lesson:
        source = random.choices(self.sets, self.weights)[0]
        photo = source[random.randrange(len(source))]
        if chance(0.5):
            photo = photo.mirrored()
        if source.subjects and chance(0.07):
            photo = close_shot(photo, *choose_target(photo, True))
        kinds = [kind for kind in INPUTS if source.subjects or kind != "subject"]
        kind = random.choices(kinds, [INPUTS[kind] for kind in kinds])[0]
        everything = kind == "subject" or chance(
            (0.6 if kind in ("box", "prior", "edit") else 0.1) if source.subjects else 0.15 * (kind == "edit")
        )
        region, bounds = choose_target(photo, everything)
        area, box = first_area(kind, region, bounds, photo)
        view = View(photo, region, area)
        rgb, target, labels = view.crop(side)
        question = Question(
            rgb, np.zeros((side, side), np.uint8), box and mapped(box, area, (0, 0, side, side))
        )
        lesson = Lesson(question, target, labels != UNSCORED)
        other = labels == random.choice(photo.objects)[0]
        if kind != "subject":
            other = self.add_clutter(lesson, source.subjects, other)
        if question.rgb is rgb:
            lesson.meaning = view.meaning(side)
            lesson.view = view if kind in ("tap", "clicks", "strokes", "subject") else None
        if kind == "surroundings":
            lesson.target = 1 - lesson.target
        lesson.question.rgb = recolored(lesson.question.rgb)
        if kind != "surroundings" and chance(0.025):
            self.clear_background(lesson)
        self.add_input(lesson, kind, other & (lesson.target < 0.5))
        return transposed(lesson) if chance(0.04) else lesson

    def extra(self) -> Photo:
        return self.extras[random.randrange(len(self.extras))]

    def add_clutter(self, lesson: Lesson, is_subject: bool, neighbour: Flags) -> Flags:
        """Moves a subject into another photo, and puts other objects behind and before it.

        Returns the last of those, or else `neighbour`.
        """
        question, side = lesson.question, lesson.target.shape[0]
        if is_subject and chance(0.08) and lesson.scored.all():
            question.rgb = blended(resized(self.extra().rgb, side, side), question.rgb, lesson.target)
        solid = lesson.target > 0.5
        left, top, right, bottom = bounds_of(solid)
        for _ in range(random.choices((0, 1, 2), (70, 22, 8) if is_subject else (90, 10, 0))[0]):
            other = self.extra()
            region, (x0, y0, x1, y1) = choose_target(other, False)
            scale = uniform(0.4, 1.1) * max(right - left, bottom - top, 16) / max(x1 - x0, y1 - y0)
            angle, reach = uniform(0, math.tau), uniform(0.35, 0.8)
            x = (left + right) / 2 + reach * (right - left) * math.cos(angle) - scale * (x0 + x1) / 2
            y = (top + bottom) / 2 + reach * (bottom - top) * math.sin(angle) - scale * (y0 + y1) / 2
            place = np.array([[scale, 0, x], [0, scale, y]])
            alpha = cv2.warpAffine(region.view(np.uint8) * np.uint8(255), place, (side, side)) * np.float32(
                1 / 255
            )
            if chance(0.5) or alpha[solid].sum() > 0.2 * np.count_nonzero(solid):
                alpha = alpha * (1 - lesson.target) * lesson.scored
            else:
                lesson.target = lesson.target * (1 - alpha)
            pasted = cv2.warpAffine(cv2.blur(other.rgb, (2, 2)), place, (side, side))
            question.rgb = blended(question.rgb, pasted, alpha)
            neighbour = alpha > 0.5
        return neighbour

    def clear_background(self, lesson: Lesson) -> None:
        """Makes all of the background transparent, or all but a patch of it."""
        question, side = lesson.question, lesson.target.shape[0]
        opacity = lesson.target
        if chance(0.5):
            opacity = np.maximum(opacity, smooth_noise(side, side, 4, 4) > uniform(-1.2, 0.3))
        question.rgb = blended(np.full_like(question.rgb, 128), question.rgb, opacity)
        question.transparency = 1 - opacity
        lesson.view = lesson.meaning = None

    def add_input(self, lesson: Lesson, kind: str, other: Flags) -> None:
        question = lesson.question
        target, rest = lesson.target > 0.5, (lesson.target < 0.5) & lesson.scored
        if kind == "tap":
            add_marks(question.marks, OBJECT_MARK, target, 1)
        elif kind == "edit":
            mask = mistaken(target, other)
            question.guess = softened(mask)
            correct(question.marks, target & ~mask, rest & mask)
        elif kind == "strokes" and chance(0.06):
            question.marks = trimap(target, rest)
        elif kind == "surroundings" or (kind == "strokes" and chance(0.8)):
            question.marks = scribble(target, rest)
        elif kind == "strokes":
            add_marks(question.marks, OBJECT_MARK, target, random.randint(1, 3), 20)
        elif kind == "clicks":
            add_marks(question.marks, OBJECT_MARK, target, random.randint(1, 4))
            add_marks(question.marks, BACKGROUND_MARK, rest, random.randint(0, 3))
        elif kind == "box" and chance(0.02):  # A slip of the hand.
            add_marks(question.marks, OBJECT_MARK, rest, 1, 8)
        elif chance(0.12 if kind == "box" else 0.04):
            steps = random.choice((0, 12))
            add_marks(question.marks, OBJECT_MARK, target, random.randint(0, 2) * (kind != "subject"), steps)
            add_marks(question.marks, BACKGROUND_MARK, rest, random.randint(0, 2), steps)
        if kind == "prior":
            question.guess = rough_prior(lesson.target)


def mirrored(lesson: Lesson) -> Lesson:
    box, side = lesson.question.box, lesson.target.shape[0]
    return rearranged(lesson, False, box and (side - box[2], box[1], side - box[0], box[3]))


def transposed(lesson: Lesson) -> Lesson:
    box = lesson.question.box
    return rearranged(lesson, True, box and (box[1], box[0], box[3], box[2]))


def rearranged(lesson: Lesson, transpose: bool, box: Rect | None) -> Lesson:
    def move(plane: Floats) -> Floats:
        return cv2.transpose(plane) if transpose else cv2.flip(plane, 1)

    old = lesson.question
    transparency, guess = (None if plane is None else move(plane) for plane in (old.transparency, old.guess))
    question = Question(move(old.rgb), move(old.marks), box, transparency, guess)
    meaning = None if transpose or lesson.meaning is None else lesson.meaning[:, ::-1]
    return Lesson(question, move(lesson.target), move(lesson.scored.view(np.uint8)).view(bool), meaning)


def closer_look(lesson: Lesson, view: View, answer: Floats) -> Lesson | None:
    """The photo cropped again around the network's own answer, right or wrong, as the engine does it."""
    marks = lesson.question.marks
    found = answer > 0.27
    if (marks == OBJECT_MARK).any():
        pieces = cv2.connectedComponents((found | (marks == OBJECT_MARK)).view(np.uint8))[1]
        found = np.isin(pieces, pieces[marks == OBJECT_MARK])
        answer = answer * cv2.dilate(found.view(np.uint8), np.ones((3, 3), np.uint8))
    area = closer_area(view, found)
    if area is None:
        return None
    closer = replace(view, area=area)
    rgb, target, labels = closer.crop(len(answer))
    marks, guess = (
        moved(marks, view.area, area, cv2.INTER_NEAREST),
        moved(answer, view.area, area, cv2.INTER_LINEAR),
    )
    return Lesson(
        Question(recolored(rgb), marks, guess=guess), target, labels != UNSCORED, closer.meaning(len(answer))
    )


def follow_up(lesson: Lesson, answer: Floats) -> Lesson:
    """The lesson again with the network's answer as its guess: a second look, or a correction."""
    if lesson.view and chance(0.85) and (closer := closer_look(lesson, lesson.view, answer)):
        return closer
    question = replace(lesson.question, marks=lesson.question.marks.copy(), guess=answer)
    if chance(0.6):
        target, found = lesson.target > 0.5, answer > 0.5
        correct(question.marks, target & ~found, ~target & lesson.scored & found)
        question.guess = softened(found)
    return mirrored(replace(lesson, question=question))
