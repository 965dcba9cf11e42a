"""Trains the network for one stage. It goes on from the folder's checkpoint, if there is one."""

import argparse
import json
import random
import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from tempfile import TemporaryDirectory

import cv2
import numpy as np
import torch
from torch import Tensor, distributed
from torch.multiprocessing import spawn
from torch.nn import functional

from dataset import MEANING_WIDTH, PackedSet
from features import CHANNELS, SIDE, features
from model import Network
from muon import Muon
from simulate import Lesson, Simulator, follow_up
from weights_file import read_weights, recalibrate

BATCH = 32
FOLLOW_UPS = 11
WARM_UP = 100
SAVE_EVERY = 250


def read_sets(work: Path, mix: Path) -> Simulator:
    """`mix` gives each set's share of the lessons. Its first set also supplies the clutter."""
    shares: dict[str, float] = json.loads(mix.read_text())
    sets = [PackedSet(work / "sets" / f"{name}.json") for name in shares]
    return Simulator(sets, list(shares.values()), sets[0])


def tensors(lessons: list[Lesson]) -> tuple[Tensor, Tensor, Tensor, Tensor]:
    side = lessons[0].target.shape[0]
    planes = torch.empty(len(lessons), CHANNELS, side, side, dtype=torch.bfloat16)
    for row, lesson in zip(planes, lessons, strict=True):
        row.copy_(torch.from_numpy(features(lesson.question)))
    unknown = np.zeros((side // 16, side // 16, MEANING_WIDTH), np.float32)
    return (
        planes,
        torch.from_numpy(np.stack([lesson.target for lesson in lessons])),
        torch.from_numpy(np.stack([lesson.scored for lesson in lessons])),
        torch.from_numpy(
            np.stack([unknown if lesson.meaning is None else lesson.meaning for lesson in lessons])
        ),
    )


def assess(
    network: Network, planes: Tensor, target: Tensor, scored: Tensor, meaning: Tensor
) -> tuple[Tensor, Tensor, Tensor]:
    """The masks' loss, which is cross-entropy plus the shortfall in soft IoU; the mean cosine between the
    teacher's vectors and the network's; and its probabilities."""
    with torch.autocast("cpu", torch.bfloat16):
        odds, described = network(planes.contiguous(memory_format=torch.channels_last))
    answer = odds.sigmoid()
    both = (answer * target * scored).sum((1, 2))
    either = ((answer + target) * scored).sum((1, 2)) - both
    entropy = (functional.binary_cross_entropy_with_logits(odds, target, reduction="none") * scored).mean()
    likeness = functional.cosine_similarity(described.permute(0, 2, 3, 1), meaning, -1).mean()
    return 1.5 * entropy + (1 - (both + 1) / (either + 1)).mean(), likeness, answer.detach()


@contextmanager
@torch.no_grad()
def rounded_weights(network: Network) -> Iterator[None]:
    """Gradients taken within are those of the rounded weights, and then move the exact ones."""
    layers = [layer for layer in network.layers() if layer.bits < 8]
    exact = [layer.conv.weight.clone() for layer in layers]
    for layer in layers:
        layer.conv.weight.copy_(torch.mul(*layer.rounded()))
    yield
    for layer, weight in zip(layers, exact, strict=True):
        layer.conv.weight.copy_(weight)


def starting_point(checkpoint: Path, weights: Path | None, simulator: Simulator) -> tuple[Network, int]:
    """The network to train, and the steps that its checkpoint has had."""
    network = Network()
    if checkpoint.exists():
        state = torch.load(checkpoint)
        network.load_state_dict(state["network"], strict=False)
        return network, state["steps"]
    if weights:
        network = read_weights(weights)
        recalibrate(network, tensors([simulator.lesson(SIDE) for _ in range(4 * BATCH)])[0])
    return network, 0


def share_gradients(network: Network) -> None:
    """Sums them over the processes. Neither optimiser depends on their scale."""
    gradients = [weight.grad for weight in network.parameters() if weight.grad is not None]
    joined = torch.cat([gradient.flatten() for gradient in gradients])
    distributed.all_reduce(joined)
    for gradient, part in zip(gradients, joined.split([g.numel() for g in gradients]), strict=True):
        gradient.copy_(part.view(gradient.shape))


def train(rank: int, args: argparse.Namespace, meeting: str) -> None:
    cv2.setNumThreads(1)
    torch.set_num_threads(1)
    torch.manual_seed(1)
    distributed.init_process_group("gloo", meeting, world_size=args.processes, rank=rank)

    random.seed(1)  # All processes must start from the same network.
    np.random.seed(1)
    simulator = read_sets(args.work, args.mix)
    checkpoint = args.work / args.checkpoint
    network, done = starting_point(checkpoint, args.weights, simulator)
    network = network.train().to(memory_format=torch.channels_last)  # type: ignore[call-overload]
    matrices = [layer.conv.weight for layer in network.layers()[1:]]
    others = [p for p in network.parameters() if all(p is not matrix for matrix in matrices)]
    muon, adam = Muon(matrices, decay=0.05), torch.optim.Adam(others, betas=(0.9, 0.99), fused=True)
    random.seed(done + rank)
    np.random.seed(done + rank)

    assess_quickly = torch.compile(assess, dynamic=False)
    lessons: list[Lesson] = []
    losses: list[tuple[float, float]] = []
    for step in range(1, args.steps + 1):
        rate = float(np.interp(step, (0, args.steps), args.rate)) * min(1, step / WARM_UP)
        teaching = float(np.interp(step, (0, args.steps), args.teaching))
        lessons += [simulator.lesson(args.side) for _ in range(BATCH - len(lessons))]
        network.zero_grad()
        with rounded_weights(network) if args.rounded else nullcontext(), torch.enable_grad():
            loss, likeness, answers = assess_quickly(network, *tensors(lessons))
            (loss - teaching * likeness).backward()  # type: ignore[no-untyped-call]
        share_gradients(network)
        adam.param_groups[0]["lr"] = rate
        adam.step()
        muon.step(rate)
        # Lessons that allow a closer look are the likelier to be followed up.
        chosen = sorted(range(BATCH), key=lambda i: random.random() * (0.6 if lessons[i].view else 1))[
            :FOLLOW_UPS
        ]
        lessons = [follow_up(lessons[i], answers[i].numpy()) for i in chosen]
        losses.append((loss.item(), likeness.item()))
        if rank == 0 and (step % SAVE_EVERY == 0 or step == args.steps):
            (mean, like), minutes = np.mean(losses, 0), time.process_time() / 60
            print(
                f"step {done + step}, loss {mean:.4f}, likeness {like:.3f}, {minutes:.1f} minutes",
                flush=True,
            )
            losses.clear()
            torch.save(
                {"network": network.state_dict(), "steps": done + step}, checkpoint.with_suffix(".new")
            )
            checkpoint.with_suffix(".new").replace(checkpoint)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path, help="the folder of pack.py's sets, and of the checkpoint")
    parser.add_argument("--mix", type=Path, default=Path(__file__).with_name("mix.json"))
    parser.add_argument("--checkpoint", default="checkpoint.pt", help="its name within the folder")
    parser.add_argument(
        "--weights", type=Path, help="exported weights to start from, if there is no checkpoint"
    )
    parser.add_argument("--steps", type=int, required=True)
    parser.add_argument("--rate", type=float, nargs=2, required=True, metavar=("FIRST", "LAST"))
    parser.add_argument(
        "--teaching", type=float, nargs=2, default=(0, 0), help="the weight of describe.py's vectors"
    )
    parser.add_argument("--side", type=int, default=SIDE, help="smaller views make early stages quicker")
    parser.add_argument("--rounded", action="store_true", help="train the weights as they will be stored")
    parser.add_argument(
        "--processes", type=int, default=1, help="each takes a core, and adds a batch to a step"
    )
    args = parser.parse_args()
    with TemporaryDirectory() as folder:
        spawn(train, (args, f"file://{folder}/meeting"), args.processes)


if __name__ == "__main__":
    main()
