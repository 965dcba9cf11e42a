"""Packs one set for training, less the photos that look like test photos and a slice for validation."""

import argparse
import random
import zlib
from pathlib import Path

import cv2
import numpy as np

from arrays import Bytes, Floats, bounds_of, depth_in
from dataset import UNSCORED, Photo, SetWriter
from strokes import scribble

SAME_PHOTO = 0.93
SMALLEST_OBJECT = 400


def read(path: Path, flags: int = cv2.IMREAD_COLOR_RGB) -> Bytes:
    picture = cv2.imread(str(path), flags | cv2.IMREAD_IGNORE_ORIENTATION)
    if picture is None:
        raise ValueError(f"{path} is not a picture")
    return picture


def thumbnail(rgb: Bytes) -> Floats:
    """A unit vector, whose dot product with another is high only for two copies of one photo."""
    grey = cv2.resize(cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY), (24, 24), interpolation=cv2.INTER_AREA)
    detail = grey.astype(np.float32) - cv2.blur(grey.astype(np.float32), (9, 9))
    unit: Floats = detail.ravel() / (np.linalg.norm(detail) + 1e-6)
    return unit


def test_thumbnails(folders: list[Path]) -> Floats:
    paths = [p for folder in folders for p in folder.rglob("*") if p.suffix in (".jpg", ".png", ".webp")]
    photos = (read(p) for p in paths if not p.stem.startswith(("truth", "scribbles", "lasso")))
    return np.stack([thumbnail(view) for rgb in photos for view in (rgb, cv2.flip(rgb, 1))])


def prepared(rgb: Bytes, labels: Bytes, subjects: bool) -> Photo:
    """The photo at the size that training needs. A subject in several pieces becomes several objects."""
    scale = (320 if subjects else 480) / max(labels.shape)
    if scale < 1:
        rgb = cv2.resize(rgb, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        labels = cv2.resize(labels, rgb.shape[1::-1], interpolation=cv2.INTER_NEAREST_EXACT)
    if subjects and labels[labels != UNSCORED].max(initial=0) == 1:
        joined = cv2.dilate((labels > 0).view(np.uint8), np.ones((7, 7), np.uint8))
        pieces = cv2.connectedComponents(joined)[1].clip(0, UNSCORED - 1).astype(np.uint8)
        labels = np.where(labels == 1, pieces, labels)
    areas = np.bincount(labels.ravel(), minlength=256)
    numbers = [n for n in range(1, UNSCORED) if areas[n] >= SMALLEST_OBJECT]
    return Photo(rgb, labels, [(n, bounds_of(labels == n)) for n in numbers])


def write_case(folder: Path, rgb: Bytes, labels: Bytes, subjects: bool) -> None:
    """A validation case, in the form that the benchmarks and the tuner read."""
    large = [n for n in range(1, UNSCORED) if np.count_nonzero(labels == n) >= 3000]
    if not large:
        return
    target = (labels > 0) & (labels != UNSCORED) if subjects else labels == random.choice(large)
    left, top, right, bottom = bounds_of(target)
    across, down = (right - left) // 20, (bottom - top) // 20
    left, top = max(left - across, 0), max(top - down, 0)
    right, bottom = min(right + across, labels.shape[1]), min(bottom + down, labels.shape[0])
    y, x = np.unravel_index(depth_in(target).argmax(), target.shape)
    folder.mkdir(parents=True, exist_ok=True)
    cv2.imwrite(str(folder / "image.png"), rgb[..., ::-1])
    cv2.imwrite(str(folder / "truth.png"), np.where(labels == UNSCORED, 128, 255 * target).astype(np.uint8))
    cv2.imwrite(str(folder / "scribbles.png"), scribble(target, ~target & (labels != UNSCORED)))
    (folder / "box.txt").write_text(f"{left} {top} {right - left} {bottom - top}\n")
    (folder / "click.txt").write_text(f"{x} {y}\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", type=Path, help="a folder with images/NAME.* and masks/NAME.png")
    parser.add_argument("work", type=Path, help="the trainer's folder")
    parser.add_argument("--tests", type=Path, nargs="+", required=True, help="folders of test photos")
    parser.add_argument("--subjects", action="store_true", help="each mask is its photo's main subject")
    parser.add_argument("--validation", type=float, default=0.01, help="the share to hold out")
    args = parser.parse_args()
    cv2.setNumThreads(1)
    random.seed(1)

    tests = test_thumbnails(args.tests)
    name = args.source.name
    (args.work / "sets").mkdir(parents=True, exist_ok=True)
    writer = SetWriter(args.work / "sets" / f"{name}.json", args.subjects)
    for path in sorted((args.source / "images").iterdir()):
        rgb = read(path)
        labels = read(args.source / "masks" / f"{path.stem}.png", cv2.IMREAD_GRAYSCALE)
        if labels.shape != rgb.shape[:2]:
            print(f"{path.name}: the mask has another size")
            continue
        photo = prepared(rgb, labels, args.subjects)
        if (tests @ thumbnail(photo.rgb)).max() > SAME_PHOTO:
            print(f"{path.name}: a test photo")
        elif zlib.crc32(path.stem.encode()) < args.validation * 2**32:
            write_case(args.work / "cutout" / name / path.stem, rgb, labels, args.subjects)
        elif photo.objects:
            writer.add(photo)
    writer.close()
    print(f"{name}: {len(writer.entries)} photos")


if __name__ == "__main__":
    main()
