"""Type aliases shared by every layer."""

from collections.abc import Iterable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Ids: TypeAlias = NDArray[np.int32]
Integers: TypeAlias = NDArray[np.int64]
Floats: TypeAlias = NDArray[np.float64]
Bytes: TypeAlias = NDArray[np.uint8]
Mask: TypeAlias = NDArray[np.bool_]
Array: TypeAlias = NDArray[Any]
# One element, which the calling thread sets to make kernels return early.
Flag: TypeAlias = NDArray[np.int32]

Token: TypeAlias = str | tuple[str, str] | None
Documents: TypeAlias = Iterable[Iterable[Token]]
