"""Large arrays as text in a page. `scripts/shared/packing.js` reads them."""

import base64
import zlib
from typing import Any

import numpy as np

MOST = 2**16 - 1


def packed(values: Any) -> str:
    """Whole numbers up to `MOST`: their differences, low bytes before high ones, compressed."""
    steps = np.diff(np.ravel(values).astype("<u2"), prepend=np.uint16(0)).astype("<u2")
    return base64.b64encode(zlib.compress(steps.view(np.uint8).reshape(-1, 2).T.tobytes())).decode()


def packed_chances(chances: Any) -> str:
    """As angles, which tell apart the chances nearest to 0 and to 1."""
    return packed(np.rint(MOST * np.arcsin(np.sqrt(np.clip(chances, 0, 1))) / (np.pi / 2)))


def listed_values(values: Any) -> Any:
    """Small arrays go as they are, to seven digits."""
    return np.char.mod("%.7g", values).astype(float).tolist()
