"""A server's log file, as text or as one JSON object a line, without secrets."""

import json
import logging
from datetime import UTC, datetime
from logging.handlers import RotatingFileHandler
from pathlib import Path

from reachnet.audit.cleaning import Cleaner
from reachnet.audit.settings import TelemetrySettings
from reachnet.telemetry.spans import current_span

_LOG_BYTES = 10 * 2**20


class LogFormatter(logging.Formatter):
    def __init__(self, agent: str, as_json: bool) -> None:
        super().__init__("%(asctime)s %(levelname)s %(name)s: %(message)s")
        self._agent = agent
        self._as_json = as_json
        self._clean = Cleaner().text

    def format(self, record: logging.LogRecord) -> str:
        if not self._as_json:
            return self._clean(super().format(record))
        entry = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(),
            "level": record.levelname,
            "agent": self._agent,
            "logger": record.name,
            "message": self._clean(record.getMessage()),
        }
        if span := current_span():
            entry |= {"goal": span.goal, "trace": span.trace, "span": span.id}
        if record.exc_info:
            entry["exception"] = self._clean(self.formatException(record.exc_info))
        return json.dumps(entry)


def log_to(path: Path, agent: str, settings: TelemetrySettings) -> None:
    handler = RotatingFileHandler(path, maxBytes=_LOG_BYTES, backupCount=2, encoding="utf-8")
    handler.setFormatter(LogFormatter(agent, settings.log_format == "json"))
    logging.basicConfig(handlers=[handler], force=True)
    logging.captureWarnings(True)
