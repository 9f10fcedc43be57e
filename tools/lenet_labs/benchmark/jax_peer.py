"""LeNet-5 in JAX, as fast as we know how to make it.

On a GPU a whole epoch is compiled as one `scan`. On a CPU a loop over one compiled step is faster.
The data is on the device as floats, channels last, and TF32 stays at its default. The shuffle is
outside the timing, a short last batch is dropped, and inference stops at logits on the device.
"""

import sys
from collections.abc import Callable
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
import optax

from lenet_labs.benchmark.trial import Trial

Array = Any  # JAX is not there when types are checked
Layers = list[tuple[Array, Array]]
Learner = tuple[Layers, Any]  # with the optimizer's state
Training = Callable[[], Any]  # waits for its steps, and returns the new layers

ADAM = optax.adam(1e-3)


def channels_last(layers: Layers) -> Layers:
    conv1, conv2, fc1, fc2, fc3 = (weights for weights, _ in layers)
    fc1 = fc1.reshape(120, 16, 5, 5).transpose(0, 2, 3, 1).reshape(120, 400)
    weights = [conv1.transpose(2, 3, 1, 0), conv2.transpose(2, 3, 1, 0), fc1.T, fc2.T, fc3.T]
    return [(jnp.array(w), jnp.array(bias)) for w, (_, bias) in zip(weights, layers, strict=True)]


def forward(layers: Layers, x: Array) -> Array:
    layouts = ("NHWC", "HWIO", "NHWC")
    for (weights, bias), padding in zip(layers[:2], ("SAME", "VALID"), strict=True):
        x = jax.lax.conv_general_dilated(x, weights, (1, 1), padding, dimension_numbers=layouts)
        count, height, width, channels = x.shape
        windows = jnp.tanh(x + bias).reshape(count, height // 2, 2, width // 2, 2, channels)
        x = windows.mean(axis=(2, 4))
    x = x.reshape(len(x), -1)
    for weights, bias in layers[2:-1]:
        x = jnp.tanh(x @ weights + bias)
    weights, bias = layers[-1]
    return x @ weights + bias


def take_step(learner: Learner, indices: Array, images: Array, labels: Array) -> Learner:
    def loss(layers: Layers) -> Array:
        logits = forward(layers, images[indices])
        return optax.softmax_cross_entropy_with_integer_labels(logits, labels[indices]).mean()

    layers, state = learner
    updates, state = ADAM.update(jax.grad(loss)(layers), state)
    return optax.apply_updates(layers, updates), state


def take_steps(learner: Learner, order: Array, images: Array, labels: Array) -> Any:
    """One step for each row of `order`."""

    def step(learner: Learner, indices: Array) -> tuple[Learner, None]:
        return take_step(learner, indices, images, labels), None

    return jax.lax.scan(step, learner, order)[0]


class Peer:
    def __init__(self, trial: Trial) -> None:
        self.trial = trial
        self.layers = channels_last(trial.layers())
        self.start = self.layers, ADAM.init(self.layers)
        self.data = jnp.array(trial.images[..., None]), jnp.array(trial.labels)
        self.test_images = jnp.array(trial.test_images[..., None])
        self.forward = jax.jit(forward)
        self.take_step = jax.jit(take_step)
        self.take_steps = jax.jit(take_steps)

    def as_scan(self, order: Array) -> Training:
        rows = jnp.array(order)
        return lambda: jax.block_until_ready(self.take_steps(self.start, rows, *self.data))[0]

    def as_loop(self, order: Array) -> Training:
        rows = [jnp.array(row) for row in order]

        def train() -> Any:
            learner = self.start
            for indices in rows:
                learner = self.take_step(learner, indices, *self.data)
            return jax.block_until_ready(learner)[0]

        return train

    def logits(self, layers: Layers) -> Array:
        return self.forward(layers, self.test_images).block_until_ready()

    def train(self, batch: int) -> None:
        on_gpu = self.trial.processor == "gpu"
        name, prepare = ("JAX scan", self.as_scan) if on_gpu else ("JAX jit", self.as_loop)
        logits = np.asarray(self.logits(prepare(self.trial.checked_order(batch))()))
        count = len(self.trial.labels)
        shuffled = np.random.default_rng(1).permutation(count)
        epoch = prepare(shuffled[: count // batch * batch].reshape(-1, batch))
        if on_gpu:
            epoch()  # a scan is compiled again for each number of steps
        self.trial.report_epoch(name, batch, logits, epoch)

    def classify(self) -> None:
        logits = np.asarray(self.logits(self.layers))
        self.trial.report_inference("JAX jit", logits, lambda: self.logits(self.layers))


def main() -> None:
    trial = Trial.from_command_line()
    if trial.processor == "gpu" and jax.default_backend() != "gpu":
        sys.exit("it sees no GPU")
    peer = Peer(trial)
    for batch in trial.batches:
        peer.train(batch)
    peer.classify()


if __name__ == "__main__":
    main()
