"""The public name of the Spark integration."""

from .integrations.spark import extract_entities as entities

__all__ = ["entities"]
