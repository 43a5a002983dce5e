"""Train the network on the labelled prints and write it as ONNX.

python -m training.train LABEL_FOLDER resources/network.onnx [--start EARLIER.onnx]
"""

import argparse
from pathlib import Path

import cv2
import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn
from torch.utils.data import DataLoader, Dataset

from training.crops import Card, example
from training.model import HEADS, Network
from training.resume import resume

SEED = 2027
BATCH = 16
LEARNING_RATE, WEIGHT_DECAY = 3e-3, 0.03
WARM_UP_STEPS = 300
REPORT_STEPS = 1000


class Batches(Dataset[dict[str, Tensor]]):
    """Batch number n is the same in every run."""

    def __init__(self, cards: list[Card], count: int) -> None:
        self.cards, self.count = cards, count

    def __len__(self) -> int:
        return self.count

    def __getitem__(self, step: int) -> dict[str, Tensor]:
        rng = np.random.default_rng([SEED, step])
        examples = [example(rng, self.cards) for _ in range(BATCH)]
        return {name: torch.from_numpy(np.array([e[name] for e in examples], np.float32)) for name in examples[0]}


def losses(found: dict[str, Tensor], true: dict[str, Tensor]) -> dict[str, Tensor]:
    """Flow and direction use squared error, so that an unsure vector comes out short."""

    def mean_where(weight: Tensor, error: Tensor) -> Tensor:
        return (weight * error).sum() / (weight.sum() + 1)

    def entropy(name: str) -> Tensor:
        return cross_entropy(found[name], true[name], reduction="none")

    def squared(name: str) -> Tensor:
        return (found[name] - true[name]) ** 2

    heat, skin = true["heat"], true["skin"]
    return {
        "heat": 20 * ((1 + 2 * heat) * entropy("heat")).mean(),
        "offset": 0.4 * mean_where(heat, (found["offset"] - true["offset"]).abs()),
        "direction": mean_where(heat, squared("direction")),
        "fork": 0.15 * mean_where(heat, entropy("fork")),
        "skin": 1.5 * entropy("skin").mean(),
        "flow": 3 * squared("flow").mean(),
        "period": 5 * mean_where(skin, squared("period")),
        "ridges": 0.8 * mean_where(skin, entropy("ridges")),
    }


def export(network: torch.nn.Module, path: Path) -> None:
    free_size = {2: "height", 3: "width"}
    torch.onnx.export(
        network.eval(),
        (torch.zeros(1, 2, 128, 128),),
        path,
        input_names=["image"],
        output_names=list(HEADS),
        dynamic_axes={"image": free_size} | {name: {2: "rows", 3: "columns"} for name in HEADS},
        dynamo=False,
    )


def flat(filters: Tensor) -> Tensor:
    """A view of a convolution's weights with a row a filter."""
    return filters.permute(0, 2, 3, 1).view(len(filters), -1)


def train(cards: list[Card], steps: int, out: Path, start: Path | None) -> None:
    torch.manual_seed(SEED)
    network, batches = Network(), Batches(cards, steps)
    if start:
        resume(network, start, torch.cat([batches[step]["image"] for step in range(8)]))
    network = network.to(memory_format=torch.channels_last)  # type: ignore[call-overload]
    average = AveragedModel(network, multi_avg_fn=get_ema_multi_avg_fn(0.997), use_buffers=True)
    filters = {p: flat(p.detach()) for p in network.parameters() if p.ndim == 4 and p is not network.outputs.weight}
    optimizers = (
        torch.optim.Muon(filters.values(), LEARNING_RATE, WEIGHT_DECAY, adjust_lr_fn="match_rms_adamw"),
        torch.optim.AdamW([p for p in network.parameters() if p not in filters], weight_decay=0, fused=True),
    )
    totals = dict.fromkeys(HEADS, 0.0)
    for step, batch in enumerate(DataLoader(batches, None, num_workers=1, prefetch_factor=32), 1):
        with torch.autocast("cpu", torch.bfloat16):
            outputs = network(batch["image"].contiguous(memory_format=torch.channels_last))
        parts = losses(dict(zip(HEADS, outputs, strict=True)), batch)
        network.zero_grad()
        torch.stack(list(parts.values())).sum().backward()  # type: ignore[no-untyped-call]
        for weights, rows in filters.items():
            rows.grad = flat(weights.grad)
        for optimizer in optimizers:
            optimizer.param_groups[0]["lr"] = LEARNING_RATE * min(step / WARM_UP_STEPS, 1, 1.25 * (1 - step / steps))
            optimizer.step()
        average.update_parameters(network)
        totals = {name: total + parts[name].item() for name, total in totals.items()}
        if step % REPORT_STEPS == 0 or step == steps:
            print(step, *(f"{name} {total / REPORT_STEPS:.4f}" for name, total in totals.items()), flush=True)
            totals = dict.fromkeys(HEADS, 0.0)
            export(average.module, out)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("labels", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("--steps", type=int, default=45_000)
    parser.add_argument("--start", type=Path)
    args = parser.parse_args()
    torch.set_num_threads(1)  # a second core makes the examples
    torch.set_flush_denormal(True)
    cv2.setNumThreads(0)
    cards = [Card.load(path) for path in sorted(args.labels.glob("*.npz"))]
    train([card for card in cards if len(card.skin_points)], args.steps, args.out, args.start)


if __name__ == "__main__":
    main()
