"""Starts training from an exported network, which may have had fewer inputs and layers."""

from pathlib import Path

import onnx
import torch
from onnx.numpy_helper import to_array
from torch import Tensor, nn

from training.model import Network

FILTER_SIZE = 0.1  # the weights' usual root mean square in training


def resume(network: Network, exported: Path, images: Tensor) -> None:
    """Export folds each normalization into its convolution; `images` let them be parted again."""
    graph = onnx.load(exported).graph
    values = {value.name: torch.tensor(to_array(value)) for value in graph.initializer}
    layers = [[values[name] for name in node.input[1:]] for node in graph.node if node.op_type == "Conv"]
    hooks = []
    with torch.no_grad():
        for block in network.modules():
            if isinstance(block, nn.Sequential) and isinstance(block[0], nn.Conv2d):
                convolution, norm = block
                if layers[0][0][:, 0].shape != convolution.weight[:, 0].shape:  # a new layer starts by doing nothing
                    norm.weight.fill_(0.1)
                    continue
                weight, bias = layers.pop(0)
                size = weight.square().mean((1, 2, 3)).sqrt().clamp(1e-6) / FILTER_SIZE
                convolution.weight.zero_()[:, : weight.shape[1]] = weight / size[:, None, None, None]

                def part(norm: nn.Module, given: tuple[Tensor], size: Tensor = size, bias: Tensor = bias) -> None:
                    norm.weight.copy_(given[0].std((0, 2, 3)) * size)
                    norm.bias.copy_(given[0].mean((0, 2, 3)) * size + bias)

                hooks.append(norm.register_forward_pre_hook(part))
        network.outputs.load_state_dict(dict(zip(("weight", "bias"), layers.pop(), strict=True)))
        network(images)
    for hook in hooks:
        hook.remove()
