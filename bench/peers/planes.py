"""Finds planes with Open3D's RANSAC, again and again on what is left, and splits them into connected regions.

For each case folder it writes <output>/<index>.regions, 32 bits a pixel. It prints the milliseconds as JSON.
"""

import json
import sys
import time
from pathlib import Path

import numpy as np
import open3d
from scipy import ndimage

THRESHOLD_METRES = 0.002
ITERATIONS = 1000
LEAST_POINTS = 200
MOST_PLANES = 25


def find_regions(depth: np.ndarray, meta: dict[str, float]) -> np.ndarray:
    rows, columns = np.nonzero(depth)
    z = depth[rows, columns] / meta["depthScale"]
    points = np.c_[(columns - meta["cx"]) / meta["fx"] * z, (rows - meta["cy"]) / meta["fy"] * z, z]
    left = np.arange(len(points))
    regions = np.zeros(depth.shape, np.uint32)
    for _ in range(MOST_PLANES):
        if len(left) < LEAST_POINTS:
            break
        cloud = open3d.geometry.PointCloud(open3d.utility.Vector3dVector(points[left]))
        _, inliers = cloud.segment_plane(THRESHOLD_METRES, 3, ITERATIONS)
        if len(inliers) < LEAST_POINTS:
            break
        mask = np.zeros(depth.shape, bool)
        mask[rows[left[inliers]], columns[left[inliers]]] = True
        pieces, _ = ndimage.label(mask, np.ones((3, 3)))
        regions[mask] = pieces[mask] + regions.max()
        left = np.delete(left, inliers)
    return regions


def measure(folder: Path, output: Path) -> float:
    depth = np.asarray(open3d.io.read_image(str(folder / "depth.png")))
    meta = json.loads((folder / "meta.json").read_text())
    start = time.process_time()
    regions = find_regions(depth, meta)
    milliseconds = 1000 * (time.process_time() - start)
    regions.tofile(output)
    return milliseconds


open3d.utility.random.seed(0)
output, *folders = map(Path, sys.argv[1:])
print(json.dumps([measure(folder, output / f"{index}.regions") for index, folder in enumerate(folders)]))
