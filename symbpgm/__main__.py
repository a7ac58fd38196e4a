"""Starts the command. Ctrl-C ends it cleanly even while its libraries are still being imported."""

import errno
import gc
import sys

_OBJECTS_OF_LATE_IMPORTS = 100_000


def run() -> None:
    # What the imports make lives to the end, and searching it for garbage would take a fifth of a short run.
    gc.disable()
    try:
        from symbpgm.cli import main
    except KeyboardInterrupt:
        sys.exit(130)
    gc.freeze()
    gc.set_threshold(_OBJECTS_OF_LATE_IMPORTS)
    gc.enable()
    try:
        main(prog_name="symbpgm")
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EIO):
            raise
        sys.stdout = None  # or Python would try to flush it again as it ends
        print(f"error: the output cannot be written: {error.strerror}.", file=sys.stderr)
        sys.exit(2)
    finally:
        gc.freeze()  # or Python would search it all once more as it ends


if __name__ == "__main__":
    run()
