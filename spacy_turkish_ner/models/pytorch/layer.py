"""The base of the torch modules, and the keys under which their weights are saved."""

from collections.abc import Iterator
from typing import ClassVar

import numpy as np
import torch
from torch import Tensor, nn


class Layer(nn.Module):
    """A module whose saved keys do not depend on its attribute names.

    saved_keys (dict[str, str | None]): The key of each submodule, parameter and buffer, by
        attribute name. A parameter with None is not saved among the weights.
    """

    saved_keys: ClassVar[dict[str, str | None]] = {}


def iterate_members(
    module: nn.Module, prefix: str = ""
) -> Iterator[tuple[str, nn.Module | Tensor]]:
    """Walk a module's tree in the order of definition.

    module (nn.Module): The root. Below torch's own modules, the keys are torch's.
    prefix (str): The root's key and a dot, or "".
    YIELDS (tuple[str, nn.Module | Tensor]): Each submodule and tensor with its saved key.
    """
    tensors = [*module.named_parameters(recurse=False), *module.named_buffers(recurse=False)]
    members: list[tuple[str, nn.Module | Tensor]] = [*tensors, *module.named_children()]
    for name, member in members:
        if isinstance(module, Layer) and name not in module.saved_keys:
            raise TypeError(f"Expected {name!r} in {type(module).__name__}.saved_keys.")
        if key := module.saved_keys[name] if isinstance(module, Layer) else name:
            yield prefix + key, member
            if isinstance(member, nn.Module):
                yield from iterate_members(member, f"{prefix}{key}.")


def convert_to_tensor(array: np.ndarray, device: torch.device) -> Tensor:
    """Move an array to torch.

    array (np.ndarray): The array, which a tensor on the CPU shares.
    device (torch.device): The target device.
    RETURNS (Tensor): The tensor.
    """
    return torch.from_numpy(array).to(device, non_blocking=True)


def apply_dropout(inputs: Tensor, rate: float) -> Tensor:
    """Apply dropout by argument, and not by the train mode, which threads would share.

    inputs (Tensor): Any tensor.
    rate (float): The probability of zeroing an element.
    RETURNS (Tensor): The scaled result.
    """
    if not rate:
        return inputs
    # Twice as fast on a CPU as torch's own dropout.
    return inputs * torch.rand_like(inputs).ge_(rate).div_(1 - rate)


def create_linear(input_width: int, output_width: int) -> nn.Linear:
    """Create a linear layer with Glorot-uniform weights and a zero bias.

    input_width (int): The number of inputs.
    output_width (int): The number of outputs.
    RETURNS (nn.Linear): The layer.
    """
    layer = nn.Linear(input_width, output_width)
    nn.init.xavier_uniform_(layer.weight)
    nn.init.zeros_(layer.bias)
    return layer
