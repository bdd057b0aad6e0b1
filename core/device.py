"""The one device on which every model runs and trains, and its precision."""

import os
import platform
from typing import TYPE_CHECKING

from core.errors import InputError

if TYPE_CHECKING:
    import torch

SETTING = "EDITKSUM_DEVICE"
PRECISION = "EDITKSUM_PRECISION"


def chosen_device() -> "torch.device":
    """The device that the setting names, or else CUDA if there is any, or else the CPU.

    Apple's MPS is taken only when it is named, as threads that share it can crash.
    """
    import torch

    name = os.environ.get(SETTING, "").strip().lower()
    if name in ("", "auto"):
        return torch.device("cuda" if torch.cuda.is_available() else "cpu")
    try:
        torch.ones(1, device=name).item()
    except (RuntimeError, AssertionError, ImportError) as error:  # as torch's backends raise
        raise InputError(
            f"The device {name!r} can't be used here: give --device or {SETTING} as cpu, cuda,"
            " cuda:N or mps."
        ) from error
    return torch.device(name)


def training_device() -> "torch.device":
    """The device to train on. Accelerate gives each process its GPU, so it has no number."""
    if (device := chosen_device()).index:
        raise InputError(f"To train on {device}, set CUDA_VISIBLE_DEVICES={device.index} instead.")
    return device


def uses_int8() -> bool:
    """Whether the editors' frozen layers run in int8: on an x86 CPU, unless the setting says no."""
    import torch

    name = os.environ.get(PRECISION, "").strip().lower()
    if name not in ("", "auto", "float32"):
        raise InputError(f"{PRECISION} is {name!r}, but it takes auto or float32.")
    # On ARM Linux torch names its engine "x86" too, so the machine is asked as well.
    x86 = platform.machine().lower() in ("x86_64", "amd64")
    fast = x86 and torch.backends.quantized.engine in ("x86", "fbgemm")
    return fast and chosen_device().type == "cpu" and name != "float32"


def has_bf16(device: "torch.device") -> bool:
    """Whether training takes bfloat16: on a GPU that needn't emulate it."""
    import torch

    return device.type == "cuda" and torch.cuda.is_bf16_supported(including_emulation=False)


def keep_freed_memory() -> None:
    """Make glibc keep freed memory for reuse, by freeing one large block.

    Without this, a fifth of an editor's time goes into faulting the same pages in again.
    """
    bytes(31 << 20)  # just under the 32 MB to which the threshold can rise: see mallopt(3)
