"""Sends finished spans to an OpenTelemetry collector. It needs the `otel` extra."""

from opentelemetry.context import Context
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.resources import Resource
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor
from opentelemetry.sdk.trace.id_generator import IdGenerator
from opentelemetry.trace import (
    NonRecordingSpan,
    SpanContext,
    SpanKind,
    StatusCode,
    TraceFlags,
    set_span_in_context,
)

from reachnet.telemetry.spans import Span

_BATCH_MILLISECONDS = 500


class _OwnIds(IdGenerator):
    """The span's ids are already in headers and audit records, so the SDK is handed them."""

    span: Span

    def generate_span_id(self) -> int:
        return int(self.span.id, 16)

    def generate_trace_id(self) -> int:
        return int(self.span.trace, 16)


class Exporter:
    def __init__(self, service: str, url: str | None) -> None:
        """With no `url`, the SDK reads its own OTEL_EXPORTER_OTLP_* variables."""
        self._ids = _OwnIds()
        resource = Resource.create({"service.name": service, "service.namespace": "reachnet"})
        self._provider = TracerProvider(
            resource=resource, id_generator=self._ids, shutdown_on_exit=False
        )
        self._provider.add_span_processor(
            BatchSpanProcessor(OTLPSpanExporter(url), schedule_delay_millis=_BATCH_MILLISECONDS)
        )
        self._tracer = self._provider.get_tracer("reachnet")

    def export(self, span: Span) -> None:
        self._ids.span = span
        context = Context()
        if span.parent:
            flags = TraceFlags(int(span.flags, 16))
            parent = SpanContext(int(span.trace, 16), int(span.parent, 16), True, flags)
            context = set_span_in_context(NonRecordingSpan(parent), context)
        attributes = {"reach.goal": span.goal, **span.attributes}
        kind = SpanKind[span.kind.upper()]
        sent = self._tracer.start_span(
            span.name, context, kind, attributes, start_time=span.started
        )
        if span.failure:
            sent.set_status(StatusCode.ERROR, span.failure)
        sent.end()

    def close(self) -> None:
        self._provider.shutdown()
