"""The documented import path of the Presidio integration."""

from .integrations.presidio import TurkishNlpEngine, TurkishRecognizer
from .integrations.presidio import create_analyzer as analyzer

__all__ = ["TurkishNlpEngine", "TurkishRecognizer", "analyzer"]
