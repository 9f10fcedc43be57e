"""A model in our own words with the stored layers that fill it, and those as our tensors."""

from collections import Counter
from dataclasses import dataclass, field

import numpy as np

from lenet_labs.importing.saved import Array, StoredLayer, from_keras

ImageSize = tuple[int, int]
MNIST_SIZE = (28, 28)


@dataclass
class Plan:
    layers: list[str]  # as --model lists them: "conv 6@5", "tanh"
    stored: list[StoredLayer] = field(default_factory=list)  # for each conv and dense, in order
    notes: list[str] = field(default_factory=list)  # what the user should know
    alternatives: dict[str, str] = field(default_factory=dict)  # other guesses, by their options

    # The foreign model was given pixels up to 255 or up to 1, and then rescaled them itself.
    takes_raw_pixels: bool = False
    pixel_scale: float = 1.0
    pixel_offset: float = 0.0

    def text(self) -> str:
        return ", ".join(self.layers)


def to_tensors(plan: Plan, *, channels_last: bool) -> dict[str, Array]:
    """The weights under our names and in our layout, which is PyTorch's."""
    tensors = {}
    counts: Counter[str] = Counter()
    previous = None
    for layer in plan.stored:
        kernel, bias = layer.kernel.astype(np.float64), layer.bias.astype(np.float64)
        if previous is None:  # the first layer takes over the rescaling of the pixels
            bias = bias + plan.pixel_offset * kernel.reshape(-1, layer.outputs).sum(axis=0)
            kernel = kernel * plan.pixel_scale * (255 if plan.takes_raw_pixels else 1)
        elif previous.is_conv and not layer.is_conv and channels_last:
            kernel = _channels_first(kernel, previous.outputs)

        family = "conv" if layer.is_conv else "fc"
        counts[family] += 1
        name = f"{family}{counts[family]}"
        tensors[f"{name}.weight"] = from_keras(kernel)
        tensors[f"{name}.bias"] = bias
        previous = layer
    return tensors


def _channels_first(kernel: Array, channels: int) -> Array:
    """Keras flattens feature maps as (row, column, channel), and we as (channel, row, column)."""
    features, units = kernel.shape
    if features % channels != 0:
        return kernel  # it fits no model, as lab03_lenet will say
    return kernel.reshape(-1, channels, units).swapaxes(0, 1).reshape(features, units)
