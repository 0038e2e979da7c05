from pytest_leanproof import proves


@proves("stays_under_root", "no segment is empty, '.' or '..', and none holds a slash")
@proves("idempotent", "joining the segments and normalising again changes nothing")
def normalise(path: str) -> list[str]:
    """The segments of a path below some root. A '..' at the root is dropped."""
    segments: list[str] = []
    for part in path.split("/"):
        if part == "..":
            del segments[-1:]
        elif part not in ("", "."):
            segments.append(part)
    return segments
