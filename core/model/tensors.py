"""Between NumPy's arrays, torch's batches and files of weights."""

from collections.abc import Sequence
from pathlib import Path
from typing import TypeVar

import numpy as np
import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save
from torch import Tensor, nn

from core.errors import InputError

IMPOSSIBLE = -1e4  # the logit of a choice that is ruled out

M = TypeVar("M", bound=nn.Module)


def pad(rows: Sequence[np.ndarray | Tensor], device: torch.device, value: float = 0) -> Tensor:
    """Stack arrays whose first dimensions differ."""
    tensors = [torch.as_tensor(row) for row in rows]
    return nn.utils.rnn.pad_sequence(tensors, batch_first=True, padding_value=value).to(device)


def padding_mask(rows: Sequence[np.ndarray | Tensor], device: torch.device) -> Tensor:
    """(batch, longest row): False where `pad` adds padding."""
    return pad([np.ones(len(row), bool) for row in rows], device)


def array(tensor: Tensor) -> np.ndarray:
    return tensor.float().cpu().numpy()


def half_weights(model: nn.Module) -> bytes:
    """Its parameters in half precision, as a safetensors file."""
    return save({name: value.half().cpu() for name, value in model.state_dict().items()})


def load_weights(model: M, file: Path) -> M:
    try:
        model.load_state_dict(load_file(file))
    except (SafetensorError, RuntimeError) as error:
        raise InputError(
            f"The weights in {file.parent} are broken or don't fit its config."
        ) from error
    return model.eval()
