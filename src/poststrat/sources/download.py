"""Fetch pinned files from their public addresses, an archive or a mirror, and retry any request."""

import os
import re
import shutil
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TypeVar
from urllib.parse import quote

import requests
from tenacity import RetryCallState, Retrying, retry_if_exception, stop_after_attempt
from tqdm import tqdm

from poststrat.core.errors import SourceError
from poststrat.io.storage import atomic, checksum
from poststrat.sources.registry import Registry, SourceFile, load_registry

PUBLIC_HOST = "https://raw.githubusercontent.com"
ARCHIVE_HOST = "https://archive.softwareheritage.org"
MIRROR_VARIABLE = "POSTSTRAT_MIRROR"
ATTEMPTS = 5
FIRST_WAIT_SECONDS = 1.0
TIMEOUT_SECONDS = 30.0
PASSING_STATUSES = {408, 429, 500, 502, 503, 504}
GONE_STATUSES = {404, 410, 451}  # The last is for a repository that was taken down.

_LAYOUT = "a folder or base URL that holds the files as owner/repo/commit/path"
_OTHER_ROUTE = (
    "If the file is gone, the source `census_api` builds frames from the Census Bureau's own API, "
    "with a free key: see docs/reference/census.md. "
    "In Python, pass source='census_api' to load_frame."
)

Result = TypeVar("Result")


def fetch_source(name: str, folder: str | Path, registry: Registry | None = None) -> list[Path]:
    """Put a source's files under `folder`, at `Registry.local_paths`, and return their paths.

    A file that is already there with the right checksum is left alone.
    """
    registry = registry or load_registry()
    source = registry.source(name)
    base = os.environ.get(MIRROR_VARIABLE, "").strip() or PUBLIC_HOST
    targets = [Path(folder) / path for path in registry.local_paths(name)]
    with requests.Session() as session:
        for file, target in zip(source.files, targets, strict=True):
            if target.is_file() and checksum(target) == file.sha256:
                continue
            with atomic(target) as scratch:
                try:
                    origin = _fetch(session, base, source.address(file), file, scratch)
                except SourceError as error:
                    if source.for_frames:
                        raise SourceError(f"{error} {_OTHER_ROUTE}") from None
                    raise
                if (found := checksum(scratch)) != file.sha256:
                    raise SourceError(
                        f"{origin} is not the file that was pinned: "
                        f"its SHA-256 is {found}, not {file.sha256}. It was not kept. Check that "
                        f"no proxy or login page answered in its place, or set {MIRROR_VARIABLE} "
                        "to a mirror with a sound copy."
                    )
    return targets


def _fetch(
    session: requests.Session, base: str, address: str, file: SourceFile, target: Path
) -> str:
    """Write a file to `target`, and say where it came from."""
    origin = f"{_shown(base)}/{address}"
    if "://" not in base:
        _copy(base, address, target)
        return origin
    root, separator, query = base.partition("?")
    url = f"{root.rstrip('/')}/{quote(address)}{separator}{query}"
    try:
        with_retries(partial(_stream, session, url, target, file.name))
    except requests.RequestException as error:
        failure = f"Cannot download {origin}: {cause_of(error)}."
        # Whoever names a mirror means no other host to be asked.
        if base != PUBLIC_HOST:
            advice = f"Check {MIRROR_VARIABLE}, which names {_LAYOUT}, and run again."
        elif status_of(error) in GONE_STATUSES:
            return _from_archive(session, file, target, failure)
        else:
            advice = f"Check the connection and run again, or set {MIRROR_VARIABLE} to {_LAYOUT}."
        raise SourceError(f"{failure} {advice}") from None
    return origin


def _shown(base: str) -> str:
    """Strip an address of the user name, password or query that it may carry."""
    return re.sub(r"^([^@]*?://)?.*@", r"\1", base).partition("?")[0].rstrip("/")


def _copy(mirror: str, address: str, target: Path) -> None:
    try:
        original = (Path(mirror).expanduser() / address).open("rb")
    except OSError as error:
        raise SourceError(
            f"Cannot read {address} in the mirror {_shown(mirror)}: {error.strerror}. Save "
            f"{PUBLIC_HOST}/{address} there, or correct {MIRROR_VARIABLE}, which names {_LAYOUT}."
        ) from None
    with original, target.open("wb") as copy:
        shutil.copyfileobj(original, copy)


def _from_archive(session: requests.Session, file: SourceFile, target: Path, gone: str) -> str:
    """Fetch a file by its checksum from Software Heritage, and return its address there."""
    url = f"{ARCHIVE_HOST}/api/1/content/sha256:{file.sha256}/raw/"
    try:
        with_retries(partial(_stream, session, url, target, f"{file.name} (Software Heritage)"))
    except requests.RequestException as error:
        raise SourceError(
            f"{gone} Nor did the Software Heritage archive give it: {cause_of(error)}. Run again "
            f"later, or set {MIRROR_VARIABLE} to {_LAYOUT}."
        ) from None
    return url


def _stream(session: requests.Session, url: str, target: Path, label: str) -> None:
    with session.get(url, stream=True, timeout=TIMEOUT_SECONDS) as response:
        response.raise_for_status()
        # Content-Length counts compressed bytes, so it is no total for a compressed reply.
        size = response.headers.get("Content-Length", "")
        total = (
            int(size) if size.isdecimal() and "Content-Encoding" not in response.headers else None
        )
        with (
            target.open("wb") as file,
            tqdm(desc=label, total=total, unit="B", unit_scale=True) as progress,
        ):
            for chunk in response.iter_content(1 << 16):
                progress.update(file.write(chunk))


def may_pass(error: BaseException) -> bool:
    if status := status_of(error):
        return status in PASSING_STATUSES
    if isinstance(error, requests.exceptions.SSLError):
        return False
    return isinstance(
        error,
        requests.ConnectionError | requests.Timeout | requests.exceptions.ChunkedEncodingError,
    )


def with_retries(
    call: Callable[[], Result], when: Callable[[BaseException], bool] = may_pass
) -> Result:
    """Make a request, and again after ever longer waits while its failure may pass."""
    retrying = Retrying(
        retry=retry_if_exception(when), stop=stop_after_attempt(ATTEMPTS), wait=_wait, reraise=True
    )
    return retrying(call)


def _wait(state: RetryCallState) -> float:
    # Rate limits count by the minute, which the waits after a 429 add up to.
    limited = state.outcome is not None and status_of(state.outcome.exception()) == 429
    return FIRST_WAIT_SECONDS * 2.0 ** (state.attempt_number + (1 if limited else -1))


def status_of(error: BaseException | None) -> int | None:
    """Return the HTTP status behind an error, if the server answered."""
    if isinstance(error, requests.HTTPError) and error.response is not None:
        return error.response.status_code
    return None


def read_key(variable: str, advice: str) -> str:
    """Read an API key from the environment. No error repeats it."""
    key = os.environ.get(variable, "").strip()
    if not key:
        raise SourceError(f"{variable} is not set. {advice}")
    if not re.fullmatch(r"[\w.-]+", key, re.ASCII):
        raise SourceError(f"{variable} holds spaces, quotes or other marks that no key has.")
    return key


def cause_of(error: requests.RequestException) -> str:
    """Say why a request failed, without the URL or headers that the error's text can quote."""
    if isinstance(error, requests.HTTPError) and error.response is not None:
        return f"the server answered {error.response.status_code} {error.response.reason}"
    if isinstance(error, requests.exceptions.SSLError):
        return "no trusted TLS connection could be made (REQUESTS_CA_BUNDLE names your own CA)"
    if may_pass(error):
        return f"the host was unreachable or broke off, in each of {ATTEMPTS} attempts"
    return f"the address cannot be used ({type(error).__name__})"
