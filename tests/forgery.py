"""Writing solution files without liarsolve, honestly or not."""

import hashlib
import io
import json
import zipfile

import numpy as np


class Forgery:
    """A solution file taken apart. Change `header` and `arrays`, then `write`."""

    def __init__(self, path):
        with np.load(path) as archive:
            self.header = json.loads(archive["header.json"])
            self.arrays = {
                name: archive[name] for name in archive if name not in ("header.json", "padding")
            }

    def write(self, path, *, reseal=True, members=(), method=zipfile.ZIP_DEFLATED):
        """`members` replaces some of the archive's members by bytes, or by None to drop them."""
        if reseal:
            sealed = {key: value for key, value in self.header.items() if key != "sha256"}
            text = json.dumps(sealed, sort_keys=True, separators=(",", ":")).encode()
            data = b"".join(array.tobytes() for array in self.arrays.values())
            self.header["sha256"] = hashlib.sha256(text + data).hexdigest()
        contents = {"header.json": json.dumps(self.header)}
        contents |= {f"{name}.npy": npy(array) for name, array in self.arrays.items()}
        with zipfile.ZipFile(path, "w", method) as archive:
            for name, content in (contents | dict(members)).items():
                if content is not None:
                    archive.writestr(name, content)
        return path


def npy(array):
    file = io.BytesIO()
    np.save(file, array)
    return file.getvalue()
