"""The one seam to the platform: files, time limits and processes."""

import sys

IN_A_BROWSER = sys.platform == "emscripten"
