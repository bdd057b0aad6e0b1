"""LoRA (Hu et al. 2022): trained low-rank changes to the frozen matrices of a layer."""

import torch
from torch import Tensor, nn

Adapt = nn.ModuleList  # one layer's: for its attention's input and output, and its dense output


class LoRA(nn.Module):
    """A low-rank change to a frozen matrix, which starts at zero."""

    def __init__(self, inputs: int, outputs: int, rank: int) -> None:
        super().__init__()
        self.down = nn.Linear(inputs, rank, bias=False)
        self.up = nn.Parameter(torch.zeros(rank, outputs))

    def forward(self, inputs: Tensor, frozen: Tensor) -> Tensor:
        """`frozen` is what the frozen matrix made of `inputs`."""
        low = self.down(inputs).to(frozen.dtype).flatten(0, -2)
        return torch.addmm(frozen.flatten(0, -2), low, self.up).view_as(frozen)


def adapt_layers(layers: nn.ModuleList, rank: int) -> nn.ModuleList:
    """An `Adapt` for each of these layers of `bert.py`."""
    sizes = (layer.get_parameter("narrow.weight").shape for layer in layers)
    return nn.ModuleList(
        Adapt([LoRA(d, 3 * d, rank), LoRA(d, d, rank), LoRA(inner, d, rank)]) for d, inner in sizes
    )
