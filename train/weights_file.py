"""The file of weights that is compiled into the core. src/histocut/network/convolution.cpp reads it.

Each layer has a header (outputs and inputs in two bytes each; size, stride and bits in one each), then a
scale and a bias for each output as bfloat16, then its integer weights. Those are ordered as the inference
reads them: by block of eight outputs, kernel row, kernel column, pair of inputs, output, and input of the
pair. Four-bit weights are packed two to a byte: in each 32, the first 16 are the low halves.
"""

import io
import struct
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from model import Layer, Network

HEADER = struct.Struct("<HHBBB")
BLOCK = 8


def encode(levels: Tensor, scale: Tensor, bias: Tensor, stride: int, bits: int) -> bytes:
    outputs, inputs, size, _ = levels.shape
    ordered = levels.reshape(-1, BLOCK, inputs // 2, 2, size, size).permute(0, 4, 5, 2, 1, 3)
    values = ordered.to(torch.int8).numpy().ravel().view(np.uint8)
    if bits == 4:
        low, high = (values & 15).reshape(-1, 2, 16).transpose(1, 0, 2)
        values = low | high << 4
    factors = torch.cat([scale, bias]).bfloat16().view(torch.int16).numpy()
    return HEADER.pack(outputs, inputs, size, stride, bits) + bytes(factors.tobytes() + values.tobytes())


def decode(file: io.BytesIO) -> tuple[Tensor, Tensor, Tensor]:
    """The next layer's integer weights, scales and biases."""
    outputs, inputs, size, _, bits = HEADER.unpack(file.read(HEADER.size))
    scale, bias = (
        torch.frombuffer(bytearray(file.read(4 * outputs)), dtype=torch.bfloat16).float().view(2, -1)
    )
    values = np.frombuffer(file.read(outputs * inputs * size * size * bits // 8), np.int8)
    if bits == 4:
        values = np.stack([values.reshape(-1, 16) << 4 >> 4, values.reshape(-1, 16) >> 4], 1)
    ordered = torch.tensor(values).float().view(-1, size, size, inputs // 2, BLOCK, 2)
    return ordered.permute(0, 4, 3, 5, 1, 2).reshape(outputs, inputs, size, size), scale, bias


def folded(layer: Layer) -> bytes:
    levels, step = layer.rounded()
    norm = layer.norm
    assert norm.running_mean is not None and norm.running_var is not None
    gain = norm.weight / (norm.running_var + norm.eps).sqrt()
    bias = norm.bias - gain * norm.running_mean
    return encode(levels, step.flatten() * gain, bias, layer.conv.stride[0], layer.bits)


def padded_head(head: nn.Conv2d) -> bytes:
    """The head has four outputs, which are repeated to fill a block."""
    assert head.bias is not None
    weight = head.weight.repeat(2, 1, 1, 1)
    step = weight.abs().amax((1, 2, 3), keepdim=True) / 127
    return encode((weight / step).round(), step.flatten(), head.bias.repeat(2), 1, 8)


@torch.no_grad()
def write_weights(network: Network, path: Path) -> None:
    path.write_bytes(b"".join([*map(folded, network.layers()), padded_head(network.head)]))


@torch.no_grad()
def read_weights(path: Path) -> Network:
    """A network that computes in floats what the core computes in integers. See `recalibrate` to train it."""
    network, file = Network().eval(), io.BytesIO(path.read_bytes())
    for layer in network.layers():
        levels, scale, bias = decode(file)
        # Training keeps weights near this size, and its rates are chosen for it.
        step = 0.1 / levels.square().mean((1, 2, 3)).sqrt()
        layer.conv.weight.copy_(levels * step.view(-1, 1, 1, 1))
        layer.norm.weight.copy_(scale / step * (1 + layer.norm.eps) ** 0.5)
        layer.norm.bias.copy_(bias)
    levels, scale, bias = decode(file)
    network.head.load_state_dict({"weight": (levels * scale.view(-1, 1, 1, 1))[:4], "bias": bias[:4]})
    return network


@torch.no_grad()
def recalibrate(network: Network, planes: Tensor) -> None:
    """Gives the normalisations the statistics of a batch, without changing what the network computes."""

    def adopt(norm: nn.Module, inputs: tuple[Tensor]) -> None:
        assert (
            isinstance(norm, nn.BatchNorm2d)
            and norm.running_mean is not None
            and norm.running_var is not None
        )
        variance, mean = torch.var_mean(inputs[0], (0, 2, 3))
        gain = norm.weight / (norm.running_var + norm.eps).sqrt()
        norm.bias += gain * (mean - norm.running_mean)
        norm.weight.copy_(gain * (variance + norm.eps).sqrt())
        norm.running_mean.copy_(mean)
        norm.running_var.copy_(variance)

    hooks = [layer.norm.register_forward_pre_hook(adopt) for layer in network.layers()]
    network.eval()(planes.float())
    for hook in hooks:
        hook.remove()
