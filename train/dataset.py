"""Packed sets: decoded photos in one file that is mapped into memory, and an index beside it."""

import json
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from arrays import Bytes, Floats, Rect

UNSCORED = 255
# describe.py gives a photo a square grid of vectors, which say what is at each place.
MEANING_SIDE = 14
MEANING_WIDTH = 48


@dataclass
class Photo:
    rgb: Bytes
    labels: Bytes  # 0 for background, UNSCORED, or an object's number.
    objects: list[tuple[int, Rect]]
    meaning: Floats | None = None

    def mirrored(self) -> "Photo":
        width = self.labels.shape[1]
        objects = [(number, (width - c, b, width - a, d)) for number, (a, b, c, d) in self.objects]
        meaning = None if self.meaning is None else self.meaning[:, ::-1]
        return Photo(cv2.flip(self.rgb, 1), cv2.flip(self.labels, 1), objects, meaning)


class PackedSet:
    """`subjects` is true if the objects of each photo are together its main subject."""

    def __init__(self, index: Path) -> None:
        description = json.loads(index.read_text())
        self.subjects: bool = description["subjects"]
        self.entries = description["photos"]
        self.pixels = np.asarray(np.memmap(index.with_suffix(".bin"), np.uint8, "r"))
        described = index.with_suffix(".npy")
        self.meanings = np.load(described) if described.exists() else None

    def __len__(self) -> int:
        return len(self.entries)

    def __getitem__(self, index: int) -> Photo:
        start, width, height, objects = self.entries[index]
        middle = start + 3 * width * height
        return Photo(
            self.pixels[start:middle].reshape(height, width, 3),
            self.pixels[middle : middle + width * height].reshape(height, width),
            objects,
            None if self.meanings is None else self.meanings[index],
        )


class SetWriter:
    def __init__(self, index: Path, subjects: bool) -> None:
        self.index = index
        self.subjects = subjects
        self.entries: list[object] = []
        self.pixels = index.with_suffix(".bin").open("wb")

    def add(self, photo: Photo) -> None:
        height, width = photo.labels.shape
        self.entries.append([self.pixels.tell(), width, height, photo.objects])
        self.pixels.write(photo.rgb.tobytes() + photo.labels.tobytes())

    def close(self) -> None:
        self.pixels.close()
        self.index.write_text(json.dumps({"subjects": self.subjects, "photos": self.entries}))
