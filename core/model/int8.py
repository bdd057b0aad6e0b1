"""Frozen matrices in 8-bit integers, by which a CPU multiplies two to three times as fast.

Each output has its own scale, and so has each token, so a token doesn't depend on its batch.
"""

import warnings
from collections.abc import Callable
from functools import cached_property
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional as F

MAX_WEIGHT = 63  # Without VNNI, a CPU adds two products in 16 bits, which a full byte overflows.
MIN_PEAK = 0.3  # taken for an input that was smaller on the sample


class FrozenLinear(nn.Module):
    """`nn.Linear` over given tensors. After `quantize`, a CPU runs it in int8."""

    def __init__(self, weight: Tensor, bias: Tensor | None) -> None:
        super().__init__()
        self.weight = nn.Parameter(weight, requires_grad=False)
        self.bias = nn.Parameter(weight.new_zeros(len(weight)) if bias is None else bias, False)
        self.packed: Any = None

    def forward(self, inputs: Tensor) -> Tensor:
        if self.packed is None or not inputs.is_cpu or inputs.dtype != torch.float32:
            return F.linear(inputs, self.weight, self.bias)
        return _Product.apply(inputs, self) if inputs.requires_grad else self.in_int8(inputs)

    def pack(self, peaks: Tensor) -> None:
        """Round the weights to int8, after moving half of each input's range into them.

        A few inputs are far larger than the rest, and would otherwise leave them no levels. The
        method is SmoothQuant (Xiao et al. 2023).
        """
        self.damping = (
            self.weight.abs().amax(0).clamp_min(1e-6) / peaks.clamp_min(MIN_PEAK)
        ).sqrt()
        self.packed = _pack(self.weight / self.damping)

    def in_int8(self, inputs: Tensor) -> Tensor:
        product, scales = _multiply(inputs * self.damping, self.packed)
        return torch.addcmul(self.bias, product, scales, out=product)

    @cached_property
    def transposed(self) -> Any:
        """The transposed weights in int8, for training's backward pass."""
        return _pack(self.weight.T.contiguous())


class _Product(torch.autograd.Function):
    """The gradient passes through the rounding as if there were none."""

    @staticmethod
    def forward(context: Any, inputs: Tensor, linear: FrozenLinear) -> Tensor:
        context.linear = linear
        return linear.in_int8(inputs)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None]:
        return torch.mul(*_multiply(gradient.clone(), context.linear.transposed)), None


@torch.no_grad()
def quantize(model: nn.Module, run_sample: Callable[[], object]) -> None:
    """Packs each linear layer that `run_sample` reaches, for inputs like the sample's."""
    for parent in list(model.modules()):
        for name, child in parent.named_children():
            if isinstance(child, nn.Linear):
                setattr(parent, name, FrozenLinear(child.weight, child.bias))
    peaks: dict[FrozenLinear, Tensor] = {}

    def note(linear: FrozenLinear, inputs: tuple[Tensor]) -> None:
        peaks[linear] = inputs[0].abs().flatten(0, -2).amax(0)

    linears = [module for module in model.modules() if isinstance(module, FrozenLinear)]
    hooks = [linear.register_forward_pre_hook(note) for linear in linears]
    run_sample()
    for hook in hooks:
        hook.remove()
    for linear, peak in peaks.items():
        linear.pack(peak)


def _pack(weight: Tensor) -> Any:
    scales = weight.abs().amax(1).clamp_min(1e-8) / MAX_WEIGHT
    with warnings.catch_warnings(action="ignore"):  # Deprecated, so requirements.txt caps torch.
        levels = torch.quantize_per_channel(weight, scales, 0 * scales.long(), 0, torch.qint8)
    return torch.ops.quantized.linear_prepack(levels, None)


def _multiply(inputs: Tensor, packed: Any) -> tuple[Tensor, Tensor]:
    """The product, and what to scale each of its rows by. It overwrites `inputs`."""
    scales = inputs.amax(-1, True).maximum(inputs.amin(-1, True).neg_()).clamp_min_(1e-20)
    multiply = torch.ops.quantized.linear_with_input_q_dq_qweight_dq_output_fp32
    return multiply(inputs.div_(scales), 1 / 127, 128, packed), scales
