"""Opens a page, where there is a screen to open it on."""

import os
import shutil
import subprocess
import sys
from pathlib import Path


def _opener() -> str | None:
    """Python's `webbrowser` would start a text browser over ssh, and wait for it."""
    if sys.platform == "darwin":
        return None if "SSH_CONNECTION" in os.environ else shutil.which("open")
    if "WSL_DISTRO_NAME" in os.environ and (windows := shutil.which("wslview")):
        return windows
    has_screen = os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")
    return shutil.which("xdg-open") if has_screen else None


def show(page: Path) -> bool:
    """Returns at once, and says whether a browser was asked."""
    if opener := _opener():
        subprocess.Popen(
            [opener, str(page.absolute())],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
    return opener is not None
