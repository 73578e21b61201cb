"""Notice changes on disk by polling, since many editors report none."""

import os
import time
from collections.abc import Hashable

# File times are coarse, so a second write this soon after the first may leave them as they are.
UNSETTLED_SECONDS = 2


class Watch:
    """A set of watched paths below a root, each with its state from before it was last read."""

    def __init__(self, root: str) -> None:
        self._root = root
        self._stamps: dict[str, Hashable] = {}

    def add(self, path: str) -> None:
        if path not in self._stamps:
            self._stamps[path] = self._stamp(path)

    def poll(self) -> list[str]:
        """Return the paths that may have changed since the last poll."""
        old, self._stamps = self._stamps, {path: self._stamp(path) for path in self._stamps}
        return [path for path, stamp in self._stamps.items() if stamp != old[path]]

    def _stamp(self, path: str) -> Hashable:
        try:
            status = os.lstat(os.path.join(self._root, path))
        except OSError as error:
            return error.errno
        if abs(time.time() - status.st_mtime) < UNSETTLED_SECONDS:
            return object()  # equal to no other stamp
        return status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino
