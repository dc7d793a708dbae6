"""Turn bytes into text."""

# Given every encoding to choose from, a short label could be taken for any alphabet.
USUAL = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]


def detected(sample: bytes) -> str:
    if is_plain(sample):
        return "utf-8"
    # Most files are plain, and need not wait for this to load.
    import chardet

    found = chardet.detect(
        sample, include_encodings=USUAL, compat_names=False, max_bytes=len(sample)
    )
    return found["encoding"] or "utf-8"


def is_plain(content: bytes) -> bool:
    """Say whether bytes are ASCII, which UTF-16 also seems to be but for its zeros."""
    return content.isascii() and b"\0" not in content


def decoded(label: bytes, encoding: str | None) -> str:
    """Decode one label or cell alone, so that a bad byte spoils no other."""
    return label.decode(encoding or detected(label + b"\n"), errors="replace")
