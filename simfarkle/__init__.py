"""How to play your family's dice and card games, under your own house rules."""

from simfarkle.core.inputs.errors import SimfarkleError

__version__ = "1.0.0"
__all__ = ["SimfarkleError"]
