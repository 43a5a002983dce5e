"""The network: a three-level U-Net with its outputs at a quarter of the image's size."""

import torch
from torch import Tensor, nn
from torch.nn.functional import interpolate, relu

# Output name -> channels. `ridges` holds 2 x 2 values a cell.
HEADS = {"heat": 1, "offset": 2, "direction": 2, "fork": 1, "skin": 1, "flow": 2, "period": 1, "ridges": 4}


def conv(inputs: int, outputs: int, size: int = 3, stride: int = 1, dilation: int = 1) -> nn.Module:
    """Strided kernels are even, so that a cell is centred on the pixels that it covers."""
    padding = dilation * (size - stride) // 2
    return nn.Sequential(
        nn.Conv2d(inputs, outputs, size, stride, padding, dilation, bias=False),
        nn.BatchNorm2d(outputs),
    )


class Residual(nn.Module):
    def __init__(self, channels: int, dilation: int = 1) -> None:
        super().__init__()
        self.first = conv(channels, channels, dilation=dilation)
        self.second = conv(channels, channels)

    def forward(self, x: Tensor) -> Tensor:
        return relu(x + self.second(relu(self.first(x))))


class Network(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.quarter = nn.Sequential(
            conv(2, 16, 6, 2), nn.ReLU(), conv(16, 32, 4, 2), nn.ReLU(), conv(32, 32), nn.ReLU()
        )
        self.eighth = nn.Sequential(conv(32, 64, 4, 2), nn.ReLU(), Residual(64))
        self.sixteenth = nn.Sequential(conv(64, 96, 2, 2), nn.ReLU(), Residual(96, 2), Residual(96), conv(96, 64, 1))
        self.eighth_up = nn.Sequential(Residual(64), conv(64, 32, 1))
        self.head = nn.Sequential(Residual(32), conv(32, 32), nn.ReLU())
        self.outputs = nn.Conv2d(32, sum(HEADS.values()), 1)
        assert self.outputs.bias is not None
        with torch.no_grad():
            self.outputs.bias[0] = -4.0  # minutiae are rare

    def forward(self, image: Tensor) -> tuple[Tensor, ...]:
        quarter = self.quarter(image)
        eighth = self.eighth(quarter)
        eighth = relu(eighth + interpolate(self.sixteenth(eighth), scale_factor=2))
        quarter = relu(quarter + interpolate(self.eighth_up(eighth), scale_factor=2))
        return tuple(self.outputs(self.head(quarter)).float().split(list(HEADS.values()), dim=1))
