"""Order an extract from IPUMS NHGIS through its official client, and never twice."""

import json
import os
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import requests
from tqdm import tqdm

from poststrat.core.errors import SourceError
from poststrat.io.storage import digest
from poststrat.sources import download
from poststrat.sources.download import Result, cause_of, read_key, status_of, with_retries
from poststrat.sources.nhgis_files import is_sound

KEY_VARIABLE = "IPUMS_API_KEY"
URL_VARIABLE = "POSTSTRAT_IPUMS_URL"
PUBLIC_URL = "https://api.ipums.org"
LONGEST_PAUSE_SECONDS = 60.0
PATIENCE_SECONDS = 3 * 3600.0
RECENT_EXTRACTS = 100

# For each dataset, the arguments of ipumspy's NhgisDataset.
ExtractRequest = dict[str, dict[str, list[str]]]

_UNDER_WAY = {"queued", "started", "produced"}


def fetch_extract(request: ExtractRequest, folder: str | Path, by_hand: str) -> Path:
    """Return the zip for a request. `folder` keeps it, and a spoiled one is fetched again.

    `by_hand` tells a user without a key what to do instead.
    """
    url = os.environ.get(URL_VARIABLE, "").strip().rstrip("/") or PUBLIC_URL
    target = Path(folder, digest(json.dumps([url, request], sort_keys=True), length=12) + ".zip")
    if target.is_file() and is_sound(target):
        return target
    key = read_key(
        KEY_VARIABLE,
        "Register for NHGIS, copy a key from https://account.ipums.org/api_keys and export it "
        f"under that name. {by_hand}",
    )
    with _Session() as session:
        service = _Service(key, url, session, by_hand)
        number = _order(service, request, f"poststrat {target.stem}")
        _wait(service, number)
        _download(service, number, target)
    return target


class _Session(requests.Session):
    """ipumspy sets no timeout."""

    def request(self, *arguments: Any, **options: Any) -> requests.Response:
        options["timeout"] = download.TIMEOUT_SECONDS
        return super().request(*arguments, **options)


class _Service:
    """ipumspy 0.9 retries only an exception that it never raises, so the retries are ours."""

    def __init__(self, key: str, url: str, session: requests.Session, by_hand: str) -> None:
        try:
            import ipumspy  # type: ignore[import-untyped]
        except ImportError:
            raise SourceError(
                "Ordering from NHGIS needs its client: pip install 'ipumspy>=0.9,<0.10'. " + by_hand
            ) from None
        self.library = ipumspy.api
        self.client = self.library.IpumsApiClient(key, base_url=url, session=session)
        self._key = key

    def ask(
        self,
        call: Callable[[], Result],
        retry: Callable[[BaseException], bool] = download.may_pass,
    ) -> Result:
        try:
            return with_retries(partial(_unwrapped, call), retry)
        except requests.RequestException as error:
            raise SourceError(self._explain(error)) from None

    def state(self, number: int) -> str:
        """Return the extract's status, which is `expired` if it completed and lost its data."""
        info = self.ask(partial(self.client.get_extract_info, number, "nhgis"))
        status: str = info["status"].lower()
        expired = status == "completed" and "tableData" not in info["downloadLinks"]
        return "expired" if expired else status

    def _explain(self, error: requests.RequestException) -> str:
        if status_of(error) in (401, 403):
            return (
                f"IPUMS refused the key in {KEY_VARIABLE}: {cause_of(error)}. Check it at "
                "https://account.ipums.org/api_keys, and that the account is registered for NHGIS."
            )
        if status_of(error) == 400 and error.response is not None:
            reply = error.response.text.replace(self._key, "***")[:1000]
            return f"IPUMS refused the request, which config/census_tables.yaml sets: {reply}"
        if isinstance(error, requests.JSONDecodeError):
            return (
                "IPUMS did not answer in whole JSON. Check that no proxy or login page answered, "
                "and run again."
            )
        return f"Cannot reach IPUMS: {cause_of(error)}. Run again to go on with the same extract."


def _unwrapped(call: Callable[[], Result]) -> Result:
    """Raise the failed request itself, in place of the error that ipumspy makes of it."""
    try:
        return call()
    except Exception as error:
        failed, link = None, error
        while isinstance(link, Exception):
            failed = link if isinstance(link, requests.RequestException) else failed
            link = link.__context__  # type: ignore[assignment]
        if failed is None:
            raise
    raise failed


def _order(service: _Service, request: ExtractRequest, description: str) -> int:
    """Return the number of a recent, live extract with this description, or else order one."""
    recent = service.ask(partial(service.client.get_previous_extracts, "nhgis", RECENT_EXTRACTS))
    for extract in recent["data"]:
        ours = extract["extractDefinition"].get("description") == description
        if ours and service.state(extract["number"]) in {*_UNDER_WAY, "completed"}:
            return int(extract["number"])
    library = service.library
    datasets = [library.NhgisDataset(name, **choices) for name, choices in request.items()]
    extract = library.AggregateDataExtract("nhgis", datasets=datasets, description=description)
    # After any other failure the extract may exist, and the next run finds it.
    service.ask(
        partial(service.client.submit_extract, extract), lambda error: status_of(error) == 429
    )
    return int(extract.extract_id)


def _wait(service: _Service, number: int) -> None:
    # ipumspy's own wait shows nothing, and takes a canceled extract for one under way.
    pause, deadline = download.FIRST_WAIT_SECONDS, time.monotonic() + PATIENCE_SECONDS
    with tqdm(bar_format=f"NHGIS extract {number}: {{desc}} [{{elapsed}}]") as progress:
        while (state := service.state(number)) in _UNDER_WAY:
            progress.set_description_str(state)
            if time.monotonic() > deadline:
                raise SourceError(
                    f"NHGIS extract {number} is still {state}. Run again to go on waiting for it."
                )
            time.sleep(pause)
            pause = min(2 * pause, LONGEST_PAUSE_SECONDS)
        progress.set_description_str(state)
    if state != "completed":
        raise SourceError(f"NHGIS extract {number} ended as {state!r}. Run again to order it anew.")


def _download(service: _Service, number: int, target: Path) -> None:
    # ipumspy writes in place, and checks nothing.
    target.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=target.parent) as scratch:
        service.ask(partial(service.client.download_extract, number, "nhgis", scratch))
        (file,) = Path(scratch).iterdir()
        if not is_sound(file):
            raise SourceError(
                f"NHGIS extract {number} did not arrive as a sound zip. Run again to download it."
            )
        file.replace(target)
