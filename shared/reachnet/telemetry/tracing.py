"""Exports spans if a collector is configured. Otherwise the SDK is not imported."""

import logging
import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from reachnet.audit.settings import TelemetrySettings
from reachnet.errors import ConfigurationError
from reachnet.extras import missing_extra
from reachnet.telemetry.spans import exporters

_ENDPOINT_VARIABLES = ("OTEL_EXPORTER_OTLP_TRACES_ENDPOINT", "OTEL_EXPORTER_OTLP_ENDPOINT")
_LAST_EXPORT_SECONDS = 1.0

_log = logging.getLogger(__name__)


@contextmanager
def tracing(service: str, settings: TelemetrySettings) -> Iterator[None]:
    by_variable = any(map(os.environ.get, _ENDPOINT_VARIABLES))
    if not (by_variable or settings.otlp_endpoint):
        yield
        return
    try:
        from reachnet.telemetry.otlp import Exporter
    except ImportError as error:
        if settings.otlp_endpoint:
            raise ConfigurationError(missing_extra("otel", "telemetry.otlp_endpoint")) from error
        # The variable may be meant for other programs, so it does not stop this one.
        _log.warning("No traces are sent. %s", missing_extra("otel", "Sending them"))
        yield
        return
    base = str(settings.otlp_endpoint).rstrip("/").removesuffix("/v1/traces")
    exporter = Exporter(service, None if by_variable else f"{base}/v1/traces")
    exporters.append(exporter.export)
    try:
        yield
    finally:
        exporters.remove(exporter.export)
        # A collector that is down must not hold up a stop.
        closing = threading.Thread(target=exporter.close, daemon=True)
        closing.start()
        closing.join(_LAST_EXPORT_SECONDS)
