"""Downloading models from Hugging Face by way of the company's proxy and authorities."""

from pathlib import Path

import httpx2

from agents.errors import ServiceError
from agents.web.network import client_options, obstacle

REACH_SECONDS, SILENCE_SECONDS = 10, 30


def model_file(model: str, file: str) -> Path:
    """Download one file of a model into the cache.

    Raises `ServiceError` for a proxy or certificate, and otherwise the client's own errors.
    """
    from huggingface_hub import (
        constants,
        get_hf_file_metadata,
        hf_hub_download,
        hf_hub_url,
        set_client_factory,
    )
    from huggingface_hub.utils import disable_progress_bars

    disable_progress_bars()
    # Xet's transfers are made by a Rust client, which has its own idea of proxies and trust.
    constants.HF_HUB_DISABLE_XET = True
    set_client_factory(_client)
    try:
        # One quick try first: with no network, a download would retry for half a minute.
        get_hf_file_metadata(hf_hub_url(model, file), timeout=REACH_SECONDS)
        return Path(hf_hub_download(model, file))
    except Exception as error:
        if stopped := obstacle(error, constants.ENDPOINT):
            raise ServiceError(f"The model {model} could not be downloaded. {stopped}") from None
        raise


def _client() -> httpx2.Client:
    from huggingface_hub import constants
    from huggingface_hub.utils._http import hf_request_event_hook

    # The hook is what obeys HF_HUB_OFFLINE.
    return httpx2.Client(
        event_hooks={"request": [hf_request_event_hook]},
        follow_redirects=True,
        timeout=SILENCE_SECONDS,
        **client_options(constants.ENDPOINT),
    )
