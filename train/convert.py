"""Converts a public set from the form in which it is published to the one that pack.py reads."""

import argparse
import json
import shutil
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path

import cv2
import numpy as np
from PIL import Image
from scipy.io import loadmat

from arrays import Bytes
from dataset import UNSCORED

# The name of each photo without its extension, and its labels.
Masks = Iterator[tuple[str, Bytes]]


def pictures(folder: Path) -> Iterator[tuple[str, Image.Image]]:
    for path in sorted(folder.glob("[!.]*.png")):
        yield path.stem.removesuffix("_mask").removesuffix("_seg0"), Image.open(path)


def numbered(folder: Path) -> Masks:
    """PASCAL VOC and Penn-Fudan: each value or palette index is an object."""
    return ((name, np.array(picture)) for name, picture in pictures(folder))


def binary(folder: Path) -> Masks:
    """DUTS and most small sets: the subject is light on black."""
    for name, picture in pictures(folder):
        grey = np.array(picture.convert("L"))
        yield name, (grey > grey.max() // 2).astype(np.uint8)


def trimaps(folder: Path) -> Masks:
    """Oxford-IIIT Pet: 1 is the animal, 2 the background and 3 the edge."""
    return ((name, np.array([0, 1, 0, UNSCORED], np.uint8)[values]) for name, values in numbered(folder))


def garments(folder: Path) -> Masks:
    """Clothing Co-Parsing: all the classes together are the person."""
    for path in sorted(folder.glob("*.mat")):
        yield path.stem, (loadmat(path)["groundtruth"] > 0).astype(np.uint8)


def coco(file: Path) -> Masks:
    """COCO's polygons. Small objects are drawn over large ones, and crowds are left out."""
    content = json.loads(file.read_text())
    outlines = defaultdict(list)
    for thing in sorted(content["annotations"], key=lambda thing: -thing["area"]):
        if isinstance(thing.get("segmentation"), list):
            outlines[thing["image_id"]].append(thing["segmentation"])
    for image in content["images"]:
        labels = np.zeros((image["height"], image["width"]), np.uint8)
        for number, polygons in enumerate(outlines[image["id"]][: UNSCORED - 1], 1):
            for polygon in polygons:
                sixteenths = ((np.reshape(polygon, (-1, 2)) - 0.5) * 16).round().astype(np.int32)
                cv2.fillPoly(labels, [sixteenths], number, shift=4)
        yield Path(image["file_name"]).stem, labels


FORMS: dict[str, Callable[[Path], Masks]] = {
    form.__name__: form for form in (numbered, binary, trimaps, garments, coco)
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("form", choices=FORMS)
    parser.add_argument("photos", type=Path, help="the folder of photos")
    parser.add_argument("masks", type=Path, help="the folder of masks, or COCO's JSON file")
    parser.add_argument("output", type=Path, help="the set to write or add to")
    args = parser.parse_args()

    photos = {path.stem: path for path in args.photos.iterdir() if path.suffix in (".jpg", ".png")}
    for folder in ("images", "masks"):
        (args.output / folder).mkdir(parents=True, exist_ok=True)
    for name, labels in FORMS[args.form](args.masks):
        if name in photos:
            Image.fromarray(labels).save(args.output / "masks" / f"{name}.png", compress_level=1)
            shutil.copy(photos[name], args.output / "images")


if __name__ == "__main__":
    main()
