"""Writes a checkpoint's weights into the core, and the answers that tests/native/network_test.cpp expects."""

import argparse
from pathlib import Path

import numpy as np
import torch

from features import BACKGROUND_MARK, OBJECT_MARK, SIDE, Question, features
from model import Network
from weights_file import read_weights, write_weights

ROOT = Path(__file__).parent.parent
WEIGHTS = ROOT / "src/histocut/network/weights.bin"
ANSWERS = ROOT / "tests/native/network_answers.txt"


def test_questions() -> list[Question]:
    """A patterned disc on a shaded ground, with each kind of input. The C++ test builds the same."""
    y, x = np.mgrid[:SIDE, :SIDE]
    disc = (x - 60) ** 2 + (y - 70) ** 2 < 35**2
    rgb = np.where(
        disc[..., None], np.dstack([200 - y, 60 + x * y % 23, x]), np.dstack([x // 2, 90 + y, 160 + x % 7])
    )
    rgb = rgb.astype(np.uint8)
    none = np.zeros((SIDE, SIDE), np.uint8)
    marks = none.copy()
    marks[64, 50:70], marks[10:40, 100] = OBJECT_MARK, BACKGROUND_MARK
    return [
        Question(rgb, none),
        Question(rgb, none, box=(20, 30, 100, 110)),
        Question(rgb, marks),
        Question(
            rgb, marks, transparency=(x > 110).astype(np.float32), guess=(disc & (x < 70)).astype(np.float32)
        ),
    ]


@torch.no_grad()
def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkpoint", type=Path)
    network = Network()
    network.load_state_dict(torch.load(parser.parse_args().checkpoint)["network"], strict=False)
    write_weights(network, WEIGHTS)
    odds = read_weights(WEIGHTS)(torch.from_numpy(np.stack([features(q) for q in test_questions()])))[0]
    np.savetxt(ANSWERS, odds[:, 5::9, 5::9].flatten(0, 1).numpy(), "%.2f")


if __name__ == "__main__":
    main()
