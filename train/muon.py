"""The Muon optimiser (Jordan et al. 2024): momentum, with each matrix's step made nearly orthogonal."""

from collections import defaultdict

import torch
from torch import Tensor


def orthogonalised(matrices: Tensor) -> Tensor:
    """Newton-Schulz iterations on a stack of wide matrices, which bring their singular values near 1."""
    x = (matrices / (matrices.norm(dim=(1, 2), keepdim=True) + 1e-7)).bfloat16()
    for _ in range(4):
        gram = x @ x.mT
        x = torch.baddbmm(x, torch.baddbmm(gram, gram, gram, beta=-4.775, alpha=2.0315), x, beta=3.4445)
    return x


def as_matrix(weight: Tensor) -> Tensor:
    """A view of a channels-last convolution's weights that has no more rows than columns."""
    matrix = weight.permute(0, 2, 3, 1).view(len(weight), -1)
    return matrix.T if matrix.shape[0] > matrix.shape[1] else matrix


class Muon:
    def __init__(self, weights: list[Tensor], decay: float) -> None:
        self.decay = decay
        self.groups: dict[torch.Size, list[Tensor]] = defaultdict(list)
        for weight in weights:
            self.groups[as_matrix(weight).shape].append(weight)
        self.momenta = {shape: torch.zeros(len(group), *shape) for shape, group in self.groups.items()}

    @torch.no_grad()
    def step(self, rate: float) -> None:
        for shape, group in self.groups.items():
            gradients = torch.stack([as_matrix(weight.grad) for weight in group if weight.grad is not None])
            momentum = self.momenta[shape].lerp_(gradients, 0.05)
            for weight, change in zip(group, orthogonalised(gradients.lerp_(momentum, 0.95)), strict=True):
                # The factor gives steps the size of Adam's, so that one rate serves both.
                as_matrix(weight).mul_(1 - rate * self.decay).sub_(change, alpha=rate * 0.2 * shape[1] ** 0.5)
