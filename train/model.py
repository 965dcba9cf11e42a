"""A U-Net with self-attention at its coarsest scale. src/histocut/network/unet.cpp mirrors it."""

from torch import Tensor, nn
from torch.nn import functional

from dataset import MEANING_WIDTH
from features import CHANNELS

WIDTHS = (16, 32, 64, 128)
HEADS = 4
KEY_WIDTH = 16
# Layers with more weights than this are stored in four bits a weight, and the others in eight.
SMALL_LAYER = 10_000


class Layer(nn.Module):
    """A convolution and its batch normalisation, which the export folds into one scale and bias."""

    def __init__(self, inputs: int, outputs: int, size: int = 3, stride: int = 1, gain: float = 1) -> None:
        super().__init__()
        self.conv = nn.Conv2d(inputs, outputs, size, stride, size // 2, bias=False)
        self.norm = nn.BatchNorm2d(outputs)
        nn.init.constant_(self.norm.weight, gain)
        self.bits = 4 if self.conv.weight.numel() > SMALL_LAYER else 8

    def forward(self, x: Tensor) -> Tensor:
        result: Tensor = self.norm(self.conv(x))
        return result

    def rounded(self) -> tuple[Tensor, Tensor]:
        """The weights as integers of `bits` bits, and the size of each output channel's step."""
        weight = self.conv.weight.detach()
        if self.bits == 8:
            step = weight.abs().amax((1, 2, 3), keepdim=True) / 127
        else:  # This step gives 16 levels their least error on normally distributed weights.
            step = weight.square().mean((1, 2, 3), keepdim=True).sqrt() * 0.36
        half = 1 << (self.bits - 1)
        return (weight / step).round().clamp(-half, half - 1), step


class Residual(nn.Module):
    """Two convolutions, whose result is added to their input."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.first = Layer(width, width)
        self.second = Layer(width, width, gain=0.3)

    def forward(self, x: Tensor) -> Tensor:
        return functional.relu(x + self.second(functional.relu(self.first(x))))


class Attention(nn.Module):
    """A transformer block, through which every place sees every other."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.project = Layer(width, 2 * HEADS * KEY_WIDTH + width, 1)
        self.merge = Layer(width, width, 1, gain=0.3)
        self.widen = Layer(width, 2 * width, 1)
        self.narrow = Layer(2 * width, width, 1, gain=0.3)

    def forward(self, x: Tensor) -> Tensor:
        count, width, rows, columns = x.shape
        places = self.project(x).permute(0, 2, 3, 1).reshape(count, rows * columns, -1)
        query, key, value = (
            part.unflatten(2, (HEADS, -1)).transpose(1, 2)
            for part in places.split((HEADS * KEY_WIDTH, HEADS * KEY_WIDTH, width), 2)
        )
        shares = (query @ key.transpose(2, 3) * KEY_WIDTH**-0.5).softmax(-1)
        gathered = (shares @ value).transpose(1, 2).reshape(count, rows, columns, width)
        x = x + self.merge(gathered.permute(0, 3, 1, 2))
        result: Tensor = x + self.narrow(functional.relu(self.widen(x)))
        return result


class Rise(nn.Module):
    """Doubles the resolution, and adds what the encoder saw at that resolution."""

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        self.narrow = Layer(inputs, outputs, 1)

    def forward(self, x: Tensor, skip: Tensor) -> Tensor:
        return skip + functional.interpolate(self.narrow(x), scale_factor=2.0)


class Network(nn.Module):
    """From the planes of features.py to the log-odds that each pixel is object.

    Layers are declared in the order in which they run, which is their order in the exported file.
    """

    def __init__(self) -> None:
        super().__init__()
        a, b, c, d = WIDTHS
        self.to_half = Layer(CHANNELS, a, stride=2)
        self.to_quarter = Layer(a, b, stride=2)
        self.quarter = Residual(b)
        self.to_eighth = Layer(b, c, stride=2)
        self.eighth = nn.Sequential(Residual(c), Residual(c))
        self.to_sixteenth = Layer(c, d, stride=2)
        self.sixteenth = nn.Sequential(Residual(d), Attention(d), Attention(d), Residual(d), Attention(d))
        self.rise_to_eighth = Rise(d, c)
        self.eighth_again = Residual(c)
        self.rise_to_quarter = Rise(c, b)
        self.quarter_again = Layer(b, b)
        self.rise_to_half = Rise(b, a)
        self.half_again = Layer(a, a)
        self.head = nn.Conv2d(a, 4, 1)
        self.meaning = nn.Conv2d(d, MEANING_WIDTH, 1)

    def forward(self, x: Tensor) -> tuple[Tensor, Tensor]:
        """The log-odds; and, for training alone, a prediction of the vectors of describe.py."""
        half = functional.relu(self.to_half(x))
        quarter = self.quarter(functional.relu(self.to_quarter(half)))
        eighth = self.eighth(functional.relu(self.to_eighth(quarter)))
        x = functional.relu(self.to_sixteenth(eighth))
        for block in self.sixteenth:
            described, x = x, block(x)
        x = self.eighth_again(self.rise_to_eighth(x, eighth))
        x = functional.relu(self.quarter_again(self.rise_to_quarter(x, quarter)))
        x = functional.relu(self.half_again(self.rise_to_half(x, half)))
        return functional.pixel_shuffle(self.head(x), 2)[:, 0].float(), self.meaning(described).float()

    def layers(self) -> list[Layer]:
        return [module for module in self.modules() if isinstance(module, Layer)]
