"""A zip that is the same, byte for byte, whenever it is made."""

import io
import zipfile
from collections.abc import Iterable


def zipped(members: Iterable[tuple[str, bytes]], method: int = zipfile.ZIP_DEFLATED) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, member in members:
            info = zipfile.ZipInfo(name)
            mode = 0o100755 if member.startswith(b"#!") else 0o100644
            info.external_attr = mode << 16
            archive.writestr(info, member, method)
    return content.getvalue()
