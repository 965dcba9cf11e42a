"""Stores DINOv2's description of each packed photo, which the network learns to predict on the side."""

import argparse
from pathlib import Path

import cv2
import numpy as np
import torch
from torch import Tensor
from transformers import Dinov2Model

from arrays import resized
from dataset import MEANING_SIDE, MEANING_WIDTH, PackedSet

TEACHER = "facebook/dinov2-small"
PATCH = 14
BATCH = 4


def describe(teacher: Dinov2Model, photos: PackedSet, indices: range) -> Tensor:
    side = MEANING_SIDE * PATCH
    rgb = torch.from_numpy(np.stack([resized(photos[index].rgb, side, side) for index in indices]))
    pixels = (rgb - torch.tensor([123.7, 116.3, 103.5])) / torch.tensor([58.4, 57.1, 57.4])
    patches: Tensor = teacher(pixels.permute(0, 3, 1, 2).bfloat16()).last_hidden_state[:, 1:]
    return patches.float().unflatten(1, (MEANING_SIDE, MEANING_SIDE))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path, help="the trainer's folder")
    parser.add_argument(
        "sets", nargs="+", help="packed sets; name all at once, since they must share one basis"
    )
    args = parser.parse_args()
    cv2.setNumThreads(1)
    torch.set_num_threads(1)
    torch.set_grad_enabled(False)
    teacher = Dinov2Model.from_pretrained(TEACHER, dtype=torch.bfloat16).eval()
    sets = {name: PackedSet(args.work / "sets" / f"{name}.json") for name in args.sets}

    # Only the main principal components are kept, and the weaker of them are amplified.
    sample = torch.cat([describe(teacher, s, range(0, len(s), 64)) for s in sets.values()]).flatten(0, 2)
    variances, axes = torch.linalg.eigh(sample.T.cov())
    mean, basis = sample.mean(0), (axes * variances.clamp(min=1e-6) ** -0.25)[:, -MEANING_WIDTH:]
    for name, photos in sets.items():
        batches = (range(first, min(first + BATCH, len(photos))) for first in range(0, len(photos), BATCH))
        meanings = [((describe(teacher, photos, batch) - mean) @ basis).half() for batch in batches]
        np.save(args.work / "sets" / f"{name}.npy", torch.cat(meanings).numpy())


if __name__ == "__main__":
    main()
