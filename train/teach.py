"""Turns the boxes of a PASCAL VOC folder into model-labelled masks, with SAM 2.1 as the teacher."""

import argparse
import shutil
from pathlib import Path
from xml.etree import ElementTree

import cv2
import numpy as np
import torch
from transformers import Sam2Config, Sam2Model

from arrays import Bytes, Floats, bounds_of
from dataset import UNSCORED
from pack import read

TEACHER = "facebook/sam2.1-hiera-tiny"
# Half of the teacher's usual resolution, which is enough for photos of 500 pixels and four times as quick.
SIDE = 512
SMALLEST_BOX = 1600
MOST_BOXES = 8


def load_teacher() -> Sam2Model:
    config = Sam2Config.from_pretrained(TEACHER)
    config.vision_config.backbone_feature_sizes = [[SIDE // step] * 2 for step in (4, 8, 16)]
    config.prompt_encoder_config.image_size = SIDE
    return Sam2Model.from_pretrained(TEACHER, config=config, dtype=torch.bfloat16).eval()


def read_boxes(path: Path) -> Floats:
    corners = ("xmin", "ymin", "xmax", "ymax")
    things = ElementTree.parse(path).findall("object/bndbox")
    boxes = np.array([[float(thing.findtext(name, "0")) for name in corners] for thing in things]) - (
        1,
        1,
        0,
        0,
    )
    areas = (boxes[:, 2:] - boxes[:, :2]).prod(1)
    order = np.argsort(-areas)[:MOST_BOXES]
    return boxes[order[areas[order] >= SMALLEST_BOX]]


def label(teacher: Sam2Model, rgb: Bytes, boxes: Floats) -> Bytes:
    """An answer counts only if the teacher is sure of it and it fills its box."""
    height, width = rgb.shape[:2]
    pixels = torch.from_numpy((cv2.resize(rgb, (SIDE, SIDE)) - (123.7, 116.3, 103.5)) / (58.4, 57.1, 57.4))
    prompts = torch.from_numpy(boxes * SIDE / ((width, height) * 2)).float()
    answer = teacher(
        pixels.permute(2, 0, 1)[None].bfloat16(), input_boxes=prompts[None], multimask_output=False
    )
    labels = np.zeros((height, width), np.uint8)
    for index, box in enumerate(boxes):
        odds = cv2.resize(answer.pred_masks[0, index, 0].float().numpy(), (width, height))
        region = cv2.blur(odds, (3, 3)) > 0
        misfit = np.abs(bounds_of(region) - box) / np.tile(box[2:] - box[:2], 2)
        steadiness = np.count_nonzero(odds > 1) / (np.count_nonzero(odds > -1) + 1)
        if answer.iou_scores[0, index, 0] > 0.65 and steadiness > 0.75 and misfit.max() < 0.12:
            labels[region] = min(index + 1, UNSCORED - 1)
    return labels


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", type=Path, help="a folder with JPEGImages and Annotations")
    parser.add_argument("output", type=Path, help="the set to write, for pack.py")
    parser.add_argument(
        "--count", type=int, default=10_000, help="of photos; those with most objects go first"
    )
    args = parser.parse_args()
    cv2.setNumThreads(1)
    torch.set_num_threads(1)
    torch.set_grad_enabled(False)

    teacher = load_teacher()
    boxes = {path.stem: read_boxes(path) for path in sorted((args.source / "Annotations").iterdir())}
    for folder in ("images", "masks"):
        (args.output / folder).mkdir(parents=True, exist_ok=True)
    for name in sorted(boxes, key=lambda name: -len(boxes[name]))[: args.count]:
        photo, mask = args.source / "JPEGImages" / f"{name}.jpg", args.output / "masks" / f"{name}.png"
        if len(boxes[name]) > 0 and not mask.exists():
            cv2.imwrite(str(mask), label(teacher, read(photo), boxes[name]))
            shutil.copy(photo, args.output / "images")


if __name__ == "__main__":
    main()
