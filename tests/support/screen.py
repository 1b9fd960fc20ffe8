"""A virtual screen with a real pointer and keyboard, for the parts of a browser that no script can see."""

import contextlib
import os
import subprocess

from PIL import ImageGrab

from tests.support.programs import require, wait_for

_WHITE = 250


@contextlib.contextmanager
def virtual_screen():
    require("xdotool")
    # By default it resets whenever its last client leaves, and turns away one that connects meanwhile.
    command = [require("Xvfb"), "-displayfd", "1", "-screen", "0", "1200x800x24", "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            yield Screen(f":{server.stdout.readline().strip()}")
        finally:
            server.terminate()


class Screen:
    def __init__(self, display):
        self.environment = os.environ | {"DISPLAY": display}

    def xdotool(self, *arguments):
        command = ["xdotool", *map(str, arguments)]
        return subprocess.run(command, env=self.environment, check=True, stdout=subprocess.PIPE, text=True).stdout

    def choose_from_menu(self, in_submenu=0):
        """Right-clicks, and picks from Sidelight's entry, which stands above "Inspect". None if it is a lone item."""
        before = self._windows()
        self.xdotool("click", 3)
        wait_for(lambda: self._windows() - before)
        into_submenu = [] if in_submenu is None else ["Right", *["Down"] * in_submenu]
        self.xdotool("key", "--delay", 150, "End", "Up", *into_submenu, "Return")

    def accept_prompt(self):
        """A prompt ignores clicks at first, and may not be drawn whole yet."""
        wait_for(self._allow_button)

        def is_accepted():
            if button := self._allow_button():
                self.xdotool("mousemove", *button, "click", 1, "sleep", 1)
            return not button

        wait_for(is_accepted)

    def wait_for_pdf(self):
        """Until the viewer has drawn a page with text on its dark ground."""

        def is_drawn():
            picture = self._picture()
            darkest, lightest = picture.crop((600, 170, 900, 500)).getextrema()
            return (
                picture.getpixel((30, 700)) < 100 and picture.getpixel((700, 165)) > _WHITE and darkest < 100 < lightest
            )

        wait_for(is_drawn)

    def select_all_in_pdf(self):
        def is_selected():
            self.xdotool("mousemove", 700, 500, "click", 1, "key", "ctrl+a", "sleep", 1)
            page = ImageGrab.grab((600, 170, 900, 500), xdisplay=self.environment["DISPLAY"])
            return sum(count for count, (red, _, blue) in page.getcolors(2**24) if blue > red + 30) > 2000

        wait_for(is_selected)

    def _allow_button(self):
        """A prompt dims the window, and is white from the toolbar down. Allow is in its lower right corner."""
        picture = self._picture()
        if picture.getpixel((600, 5)) > 150 or picture.getpixel((600, 92)) < _WHITE:
            return None
        right = next(x for x in range(600, 1200) if picture.getpixel((x, 92)) < _WHITE)
        bottom = next(y for y in range(92, 800) if picture.getpixel((right - 8, y)) < _WHITE)
        return right - 50, bottom - 40

    def _picture(self):
        return ImageGrab.grab(xdisplay=self.environment["DISPLAY"]).convert("L")

    def _windows(self):
        return set(self.xdotool("search", "--onlyvisible", "--name", "").split())
