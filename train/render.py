"""Renders the sets `studio`, `logos`, `patches` and `wires`, and validation cases of each."""

import argparse
import random
from collections.abc import Callable
from pathlib import Path

import cv2
import numpy as np

from arrays import Bytes, chance
from dataset import PackedSet, SetWriter
from pack import prepared, write_case
from render_graphics import logo, patches, wired
from render_studio import studio_picture

VALIDATION_CASES = 30


def compressed(rgb: Bytes) -> Bytes:
    copy = cv2.imdecode(cv2.imencode(".jpg", rgb, [cv2.IMWRITE_JPEG_QUALITY, random.randint(60, 95)])[1], 1)
    return rgb if copy is None else copy


def render(
    work: Path, name: str, count: int, subjects: bool, draw: Callable[[], tuple[Bytes, Bytes]]
) -> None:
    writer = SetWriter(work / "sets" / f"{name}.json", subjects)
    for index in range(count):
        rgb, labels = draw()
        rgb = compressed(rgb) if chance(0.5) else rgb
        if index < VALIDATION_CASES:
            write_case(work / "cutout" / name / str(index), rgb, labels, subjects)
        elif (photo := prepared(rgb, labels, subjects)).objects:
            writer.add(photo)
    writer.close()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path, help="the trainer's folder")
    parser.add_argument("sources", nargs="+", help="packed sets that supply objects and textures")
    parser.add_argument(
        "--count", type=int, default=5000, help="of studio pictures; the other sets are smaller"
    )
    args = parser.parse_args()
    cv2.setNumThreads(1)
    random.seed(1)
    np.random.seed(1)
    sources = [PackedSet(args.work / "sets" / f"{name}.json") for name in args.sources]
    render(args.work, "logos", args.count // 3, True, lambda: logo(sources[0]))
    render(args.work, "patches", args.count // 3, False, lambda: patches(sources[0]))
    render(args.work, "wires", args.count // 9, False, lambda: wired(sources[0], 2))
    render(args.work, "studio", args.count, True, lambda: studio_picture(sources))
    for index in range(VALIDATION_CASES // 3):
        write_case(args.work / "cutout" / "large-wires" / str(index), *wired(sources[0], 5), True)


if __name__ == "__main__":
    main()
