"""Describes a layer without importing torch, so that configs resolve in a plain install."""

from typing import Any

from ..errors import import_attribute


class LayerSpec:
    """What a registered architecture returns: the recipe of a torch module.

    architecture (str): The registry name of the function that returns this spec.
    module_class (type | str): The module's class, or its path as `package.module:Class`.
    settings (dict[str, Any]): That function's arguments, which are saved with the weights and
        passed to the class. They may hold other specs.
    unsaved_settings (dict[str, Any] | None): Arguments that only a new, untrained module needs.
    """

    def __init__(
        self,
        architecture: str,
        module_class: type | str,
        settings: dict[str, Any],
        unsaved_settings: dict[str, Any] | None = None,
    ) -> None:
        self.architecture = architecture
        self.module_class = module_class
        self.settings = settings
        self.unsaved_settings = unsaved_settings or {}

    def to_config(self) -> dict[str, Any]:
        """RETURNS (dict[str, Any]): The config block that resolves to an equal spec."""
        return {"@architectures": self.architecture, **_convert_specs(self.settings, "to_config")}

    def create_module(self) -> Any:
        """RETURNS (torch.nn.Module): A new module, whose weights are not yet allocated."""
        module_class = self.module_class
        if isinstance(module_class, str):
            module_class = import_attribute(module_class, "train")
        settings = _convert_specs(self.settings, "create_module")
        return module_class(**settings, **self.unsaved_settings)


def _convert_specs(value: Any, method: str) -> Any:
    if isinstance(value, dict):
        return {key: _convert_specs(inner, method) for key, inner in value.items()}
    return getattr(value, method)() if isinstance(value, LayerSpec) else value
