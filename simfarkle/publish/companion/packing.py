"""Tables as text for a page, which `packing.js` reads."""

import base64
import zlib
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

Data = dict[str, Any]

MOST = 2**16 - 1
MOST_LETTERS = 1_700_000
"""Of what a page has solved already, so that it stays under 2.5 MB."""


def packed(values: ArrayLike) -> dict[str, str]:
    """Whole numbers up to `MOST`: their differences, low bytes before high ones, compressed."""
    steps = np.diff(np.ravel(values).astype("<u2"), prepend=np.uint16(0)).astype("<u2")
    compressed = zlib.compress(steps.view(np.uint8).reshape(-1, 2).T.tobytes())
    return {"packed": base64.b64encode(compressed).decode()}


def packed_chances(chances: ArrayLike) -> dict[str, str]:
    """As angles, which tell apart the chances nearest to 0 and to 1."""
    return packed(np.rint(MOST * np.arcsin(np.sqrt(np.clip(chances, 0, 1))) / (np.pi / 2)))
