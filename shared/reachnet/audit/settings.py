"""The tables [audit] and [telemetry] of `reach.toml`."""

from typing import Literal

from pydantic import Field

from reachnet.configfile import Section


class AuditSettings(Section):
    files: bool = True
    """Whether records are streamed out of their tables into JSONL files."""
    file_bytes: int = Field(16 * 2**20, ge=1024)


class TelemetrySettings(Section):
    otlp_endpoint: str | None = Field(None, pattern=r"^https?://\S+$")
    """The base address of a collector that takes OTLP over HTTP."""
    log_format: Literal["text", "json"] = "text"
