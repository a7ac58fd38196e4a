"""Starts the command. Ctrl-C ends it cleanly even while its libraries are still being imported."""

import errno
import gc
import sys


def run() -> None:
    # What the imports make lives to the end, and searching it for garbage would take a fifth of a short run.
    gc.disable()
    try:
        from symbpgm.cli import main
    except KeyboardInterrupt:
        sys.exit(130)
    gc.freeze()
    gc.enable()
    try:
        main(prog_name="symbpgm")
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EIO):
            raise
        sys.stdout = None  # or Python would try to flush it again as it ends
        print(f"error: the output cannot be written: {error.strerror}.", file=sys.stderr)
        sys.exit(2)


if __name__ == "__main__":
    run()
