"""Strategy charts to print or post."""

from typing import TYPE_CHECKING

from simfarkle.core.lazy import lazy_exports

__all__ = ["publish"]

if TYPE_CHECKING:
    from simfarkle.publish.site import publish
else:
    __getattr__, __dir__ = lazy_exports(__name__, {"site": ["publish"]})
