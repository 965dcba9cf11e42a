"""Runs pymatting's closed-form matting on each case folder given, and prints its figures as JSON."""

import json
import sys
import time
from pathlib import Path

import numpy as np
from PIL import Image
from pymatting import estimate_alpha_cf


def read(path: Path, mode: str) -> np.ndarray:
    return np.array(Image.open(path).convert(mode)) / 255


def measure(folder: Path, trimap_name: str) -> dict[str, float]:
    image = read(folder / "image.png", "RGB")
    trimap = read(folder / f"{trimap_name}.png", "L")
    start = time.process_time()
    alpha = estimate_alpha_cf(image, trimap)
    milliseconds = 1000 * (time.process_time() - start)
    error = np.abs(alpha - read(folder / "alpha.png", "L"))[(trimap > 0) & (trimap < 1)]
    return {"error": error.mean(), "milliseconds": milliseconds}


name, *folders = sys.argv[1:]
measure(Path(folders[0]), name)  # Numba compiles on the first call.
print(json.dumps([measure(Path(folder), name) for folder in folders]))
