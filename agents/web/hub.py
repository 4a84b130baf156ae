"""Downloading models from Hugging Face by way of the company's proxy and authorities."""

from pathlib import Path

from agents.errors import ServiceError
from agents.web.network import obstacle


def model_file(model: str, file: str) -> Path:
    """Download one file of a model into the cache.

    Raises `ServiceError` for a proxy or certificate, and otherwise the client's own errors.
    """
    import huggingface_hub as hub
    from huggingface_hub import constants, utils

    from agents.web.sessions import requests_session

    problem = f"The model {model} could not be downloaded"
    if constants.HF_HUB_OFFLINE:
        raise ServiceError(f"{problem}, since HF_HUB_OFFLINE is set.")
    hub.configure_http_backend(requests_session)
    utils.disable_progress_bars()
    # It advertises a faster transfer, whose client has its own idea of proxies and trust.
    utils.logging.set_verbosity_error()
    try:
        # One quick try first: with no network, a download would retry for half a minute.
        hub.get_hf_file_metadata(hub.hf_hub_url(model, file))
        return Path(hub.hf_hub_download(model, file))
    except OSError as error:
        if stopped := obstacle(error, constants.ENDPOINT):
            raise ServiceError(f"{problem}. {stopped}") from None
        raise
