"""The hashes of docs/formats.md, worked out from that page alone."""

import hashlib
import json

import numpy as np

import liarsolve as ls

PLAN = "parent", "action", "lock", "weights", "answers", "inertia"
MEMBERS = [
    "payoffs",
    *(f"plan{seat}/{column}" for seat in (0, 1) for column in PLAN),
    *("fallback", "dominated/barred", "dominated/instead"),
]


def digest(start, arrays=()):
    text = json.dumps(start, sort_keys=True, separators=(",", ":"))
    return hashlib.sha256(text.encode() + b"".join(map(np.ndarray.tobytes, arrays))).hexdigest()


def test_the_seal_the_checksum_and_the_names_in_a_match_directory(tmp_path):
    ls.solve_match("chuiniu", "1v1", directory=tmp_path)
    (record_path,), (round_path,) = tmp_path.glob("*.json"), tmp_path.glob("*.liar")
    with np.load(round_path) as archive:
        header, arrays = json.loads(archive["header.json"]), {m: archive[m] for m in MEMBERS}
    assert header["format_version"] == 3 and header.pop("sha256") == digest(header, arrays.values())
    played = [array for name, array in arrays.items() if not name.endswith("inertia")]
    checksum = digest([header["rules"], header["dice"], header["fallback"]], played)
    assert round_path.name == f"1v1-{checksum[:20]}.liar"

    record = json.loads(record_path.read_text())
    assert record.pop("sha256") == digest(record) and record["figures"]["checksum"] == checksum
    options = {key: value for key, value in record["rules"].items() if key != "name"}
    bidder, caller = [0.0, 1.0, 1.0], [1.0, 0.0, 0.0]  # by margin
    chances = [[[bidder, caller], [caller, bidder]]]
    job = [options, [1, 1], 1, 0.005, chances, chances, None, False]
    assert record_path.name == f"1v1-{digest(job)[:20]}.json"
