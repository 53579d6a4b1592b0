import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

from insight.tracing import otel
from insight.tracing.spans import span


class Collector(BaseHTTPRequestHandler):
    def do_POST(self):
        request = ExportTraceServiceRequest.FromString(self.rfile.read(int(self.headers["Content-Length"])))
        if self.server.status == 200:
            self.server.spans += request.resource_spans[0].scope_spans[0].spans
        self.send_response(self.server.status)
        self.end_headers()

    def log_message(self, *message):
        """Tests look at `spans`."""


@pytest.fixture
def collector(settings):
    with HTTPServer(("127.0.0.1", 0), Collector) as server:
        server.spans, server.status = [], 200
        url = f"http://127.0.0.1:{server.server_port}/v1/traces"
        settings.TRACING = settings.TRACING.model_copy(update={"otlp_url": url})
        threading.Thread(target=server.serve_forever, args=(0.005,), daemon=True).start()
        yield server
        server.shutdown()


def test_spans_wait_for_the_collector_and_arrive_once_under_the_trace_id(task, collector, monkeypatch):
    monkeypatch.setattr(otel, "BATCH", 1)
    with span(task.pk, "agent", "S1"), pytest.raises(ValueError), span(task.pk, "model", "keywords") as row:
        row.input_tokens = 7
        row.note("private prompt", "private reply")
        raise ValueError("private words")
    assert not collector.spans

    for collector.status in (400, 200, 200):
        otel.spans_export()
    agent, call = collector.spans
    assert {agent.trace_id.hex(), call.trace_id.hex()} == {task.trace_id}
    assert (agent.parent_span_id, call.parent_span_id, call.status.message) == (b"", agent.span_id, "ValueError")
    assert {each.key: each.value.int_value for each in call.attributes}["gen_ai.usage.input_tokens"] == 7
    assert "private" not in str(call)
