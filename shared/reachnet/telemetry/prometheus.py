"""A process's metrics in the Prometheus text format."""

from collections.abc import Iterator
from itertools import accumulate

from prometheus_client import CollectorRegistry, ProcessCollector, generate_latest
from prometheus_client.core import CounterMetricFamily, HistogramMetricFamily, Metric
from prometheus_client.registry import Collector

from reachnet.telemetry.metrics import BUCKETS, COUNTERS, HISTOGRAMS, Metrics

MEDIA_TYPE = "text/plain; version=0.0.4; charset=utf-8"


class _Collector(Collector):
    def __init__(self, metrics: Metrics) -> None:
        self._metrics = metrics

    def collect(self) -> Iterator[Metric]:
        sums = self._metrics.sums
        for name, (meaning, labels) in COUNTERS.items():
            counter = CounterMetricFamily(f"reach_{name}", meaning, labels=labels)
            for series in (each for each in sums if each[0] == name):
                counter.add_metric(series[1:], sums[series])
            yield counter
        bounds = [*map(str, BUCKETS), "+Inf"]
        for name, (meaning, labels) in HISTOGRAMS.items():
            histogram = HistogramMetricFamily(f"reach_{name}", meaning, labels=labels)
            for series in (each for each in sums if each[0] == name):
                counts = self._metrics.buckets[series]
                totals = accumulate(counts[number] for number in range(len(bounds)))
                buckets = list(zip(bounds, totals, strict=True))
                histogram.add_metric(series[1:], buckets, sums[series])
            yield histogram


def exposition(metrics: Metrics) -> bytes:
    registry = CollectorRegistry()
    registry.register(_Collector(metrics))
    ProcessCollector(registry=registry)
    return generate_latest(registry)
