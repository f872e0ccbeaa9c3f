"""The networks that are trained: an actor, which becomes the weights file, and a critic."""

from collections.abc import Sequence
from itertools import pairwise

import torch
from torch import Tensor, nn

from tickstone.env.batch import Mask, Observation
from tickstone.train.league import Actions, Floats
from tickstone.train.weights import Layer

#: Added to the logit of a choice that is masked. Its probability is then exactly 0, and no gradient is NaN.
FORBIDDEN = -1e4


def layers(widths: Sequence[int], last_gain: float) -> nn.Sequential:
    """Linear layers with ReLUs between them."""
    linears = [nn.Linear(inputs, outputs) for inputs, outputs in pairwise(widths)]
    for linear in linears:
        nn.init.orthogonal_(linear.weight, last_gain if linear is linears[-1] else 2**0.5)
        nn.init.zeros_(linear.bias)
    return nn.Sequential(*[part for linear in linears for part in (linear, nn.ReLU(inplace=True))][:-1])


class Actor(nn.Module):
    """From features to a distribution for each head.

    Distributions have the shape (choice, head, row), with short heads padded. PyTorch's softmax is many times
    faster along the first dimension than along a short last one.
    """

    def __init__(self, features: int, hidden: Sequence[int], head_sizes: Sequence[int]) -> None:
        super().__init__()
        self.shape = (max(head_sizes), len(head_sizes))
        #: Where each column of a mask is among the padded outputs.
        self.places = torch.tensor(
            [
                choice * len(head_sizes) + head
                for head, size in enumerate(head_sizes)
                for choice in range(size)
            ]
        )
        self.layers = layers([features, *hidden, self.shape[0] * self.shape[1]], last_gain=0.01)

    def forward(self, features: Tensor, masks: Tensor) -> Tensor:
        """Gives log probabilities."""
        last = self.layers[-1]
        assert isinstance(last, nn.Linear)
        penalties = torch.full((last.out_features, len(features)), FORBIDDEN)
        penalties[self.places] = (1 - masks.T) * FORBIDDEN
        logits = torch.addmm(penalties + last.bias[:, None], last.weight, self.layers[:-1](features).T)
        return logits.view(*self.shape, -1).log_softmax(0)

    def choose(self, features: Observation, masks: Mask) -> tuple[Actions, Floats]:
        """A `Chooser`."""
        with torch.inference_mode():
            log_probabilities = self.forward(torch.from_numpy(features), torch.from_numpy(masks))
            sums = log_probabilities.exp().cumsum(0)
            actions = (sums < (1 - torch.rand(sums.shape[1:])) * sums[-1]).sum(0).T
            return actions.numpy(), log_chance(log_probabilities, actions).sum(0).numpy()

    def export(self) -> list[Layer]:
        """The last layer loses its padding."""
        linears = [part for part in self.layers if isinstance(part, nn.Linear)]
        *hidden, (weights, biases) = [
            (part.weight.data.T.numpy(), part.bias.data.numpy()) for part in linears
        ]
        return [*hidden, (weights[:, self.places.numpy()], biases[self.places.numpy()])]


def log_chance(log_probabilities: Tensor, actions: Tensor) -> Tensor:
    """Of each row's action, for each head: the shape is (head, row)."""
    return log_probabilities.gather(0, actions.T[None])[0]
