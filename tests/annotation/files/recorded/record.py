"""Writes the files in this folder, by running the real libraries against a local mock of OpenAI.

Sayso does not depend on them. In an environment of its own, with `opentelemetry-sdk`,
`opentelemetry-exporter-otlp-proto-common`, `openai` and the package named in RECORDERS, run
`python record.py NAME` in an empty folder. NAME may also be inspect, lm_eval, deepeval or
promptfoo, with that tool installed.
"""

import base64
import json
import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib import import_module
from pathlib import Path

PORT = 18731
URL = f"http://127.0.0.1:{PORT}/v1"
DOCUMENT = "The shop shuts at six."
OFFLINE = (
    *("PROMPTFOO_DISABLE_TELEMETRY", "PROMPTFOO_DISABLE_UPDATE", "DEEPEVAL_TELEMETRY_OPT_OUT"),
    *("HF_HUB_OFFLINE", "HF_DATASETS_OFFLINE"),
)
REPLIES = {
    "Where is my parcel?": "Let me look.",
    '{"eta_days": 2}': "It arrives in two days.",
    "When does the shop shut?": "At six.",
    "What is the capital of Peru?": "Lima.",
}


class Mock(BaseHTTPRequestHandler):
    def do_POST(self):
        asked = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        last = asked["messages"][-1]["content"]
        reply = next((reply for cue, reply in REPLIES.items() if cue in last), "No idea.")
        message = {"role": "assistant", "content": reply}
        if reply == "Let me look.":
            call = {"name": "track", "arguments": '{"parcel": 7}'}
            message["tool_calls"] = [{"id": "t1", "type": "function", "function": call}]
        choice = {"index": 0, "message": message, "finish_reason": "stop"}
        usage = {"prompt_tokens": 9, "completion_tokens": 3, "total_tokens": 12}
        body = {"id": "c1", "object": "chat.completion", "created": 1, "model": "bot-1"}
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(body | {"choices": [choice], "usage": usage}).encode())

    def log_message(self, *args):
        pass


def converse(client, request):
    """Two requests of one session. The first takes a tool and two calls of the model."""
    messages = [{"role": "system", "content": "Be brief."}]

    def call(*new):
        messages.extend(new)
        reply = client.chat.completions.create(model="bot-1", messages=messages).choices[0].message
        messages.append(reply.model_dump(exclude_none=True))

    with request():
        call({"role": "user", "content": "Where is my parcel?"})
        call({"role": "tool", "tool_call_id": "t1", "content": '{"eta_days": 2}'})
    with request():
        call({"role": "user", "content": "When does the shop shut?"})


def with_openai(tracer):
    from openai import OpenAI

    def request():
        return tracer.start_as_current_span("POST /chat", attributes={"session.id": "s1"})

    converse(OpenAI(base_url=URL, api_key="none"), request)


def with_langchain(tracer):
    from langchain_core.documents import Document
    from langchain_core.output_parsers import StrOutputParser
    from langchain_core.prompts import ChatPromptTemplate
    from langchain_core.retrievers import BaseRetriever
    from langchain_core.runnables import RunnablePassthrough
    from langchain_openai import ChatOpenAI

    class Shelf(BaseRetriever):
        def _get_relevant_documents(self, query, *, run_manager):
            return [Document(DOCUMENT, metadata={"title": "Hours", "source": "https://shop.test"})]

    prompt = ChatPromptTemplate([("human", "Use this: {context}\nQuestion: {question}")])
    model = ChatOpenAI(model="bot-1", base_url=URL, api_key="none")
    chain = {"context": Shelf(), "question": RunnablePassthrough()} | prompt | model
    (chain | StrOutputParser()).invoke(
        "When does the shop shut?", {"metadata": {"session_id": "s1"}}
    )


RECORDERS = {
    "logs": ("opentelemetry.instrumentation.openai_v2", "OpenAIInstrumentor", with_openai),
    "genai": ("opentelemetry.instrumentation.openai_v2", "OpenAIInstrumentor", with_openai),
    "openllmetry": ("opentelemetry.instrumentation.openai", "OpenAIInstrumentor", with_openai),
    "openinference": ("openinference.instrumentation.openai", "OpenAIInstrumentor", with_openai),
    "langchain": (
        "openinference.instrumentation.langchain",
        "LangChainInstrumentor",
        with_langchain,
    ),
}


def record_traces(name):
    """A line for each span, as a collector's file exporter writes OTLP: ids are hexadecimal."""
    os.environ["OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT"] = "true"
    if name != "logs":
        os.environ["OTEL_SEMCONV_STABILITY_OPT_IN"] = "gen_ai_latest_experimental"
        os.environ["OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT"] = "span_only"
    from google.protobuf.json_format import MessageToDict
    from opentelemetry._logs import set_logger_provider
    from opentelemetry.exporter.otlp.proto.common._log_encoder import encode_logs
    from opentelemetry.exporter.otlp.proto.common.trace_encoder import encode_spans
    from opentelemetry.sdk._logs import LoggerProvider
    from opentelemetry.sdk._logs.export import InMemoryLogRecordExporter, SimpleLogRecordProcessor
    from opentelemetry.sdk.resources import Resource
    from opentelemetry.sdk.trace import TracerProvider
    from opentelemetry.sdk.trace.export import SimpleSpanProcessor
    from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter

    provider = TracerProvider(resource=Resource({"service.name": "shop", "service.version": "1.4"}))
    provider.add_span_processor(SimpleSpanProcessor(spans := InMemorySpanExporter()))
    set_logger_provider(logger := LoggerProvider())
    logger.add_log_record_processor(SimpleLogRecordProcessor(logs := InMemoryLogRecordExporter()))
    module, instrumentor, run = RECORDERS[name]
    getattr(import_module(module), instrumentor)().instrument(tracer_provider=provider)
    run(provider.get_tracer("shop"))
    with Path(f"otlp-{name}.jsonl").open("w") as file:
        sent = [("Spans", "spans", encode_spans([one])) for one in spans.get_finished_spans()]
        sent += [("Logs", "logRecords", encode_logs([one])) for one in logs.get_finished_logs()]
        for signal, records, encoded in sent:
            request = MessageToDict(encoded, use_integers_for_enums=True)
            written = request[f"resource{signal}"][0][f"scope{signal}"][0][records][0]
            for key in {"traceId", "spanId", "parentSpanId"} & written.keys():
                written[key] = base64.b64decode(written[key]).hex()
            print(json.dumps(request), file=file)


def record_inspect():
    from inspect_ai import Task, eval
    from inspect_ai.dataset import Sample
    from inspect_ai.scorer import includes
    from inspect_ai.solver import generate, system_message

    os.environ |= {"MOCK_BASE_URL": URL, "MOCK_API_KEY": "none"}
    samples = [
        Sample(f"What is the capital of {land}?", target=city)
        for land, city in (("Peru", "Lima"), ("Chad", "N'Djamena"))
    ]
    task = Task(samples, solver=[system_message("Be brief."), generate()], scorer=includes())
    for form in ("json", "eval"):
        (log,) = eval(task, "openai-api/mock/bot-1", log_dir=".", log_format=form, display="none")
        Path(log.location).rename(f"inspect.{form}")


def record_lm_eval():
    rows = [{"question": "What is the capital of Peru?", "city": "Lima"}]
    Path("quiz.jsonl").write_text(json.dumps(rows[0]))
    task = {
        "task": "quiz",
        "dataset_path": "json",
        "dataset_kwargs": {"data_files": {"test": "quiz.jsonl"}},
        "test_split": "test",
        "doc_to_text": "Q: {{question}}\nA:",
        "doc_to_target": "city",
        "metric_list": [{"metric": "exact_match", "ignore_punctuation": True}],
    }
    Path("quiz.yaml").write_text(json.dumps(task))
    model = (
        f"--model local-chat-completions --model_args model=bot-1,base_url={URL}/chat/completions"
    )
    rest = "--tasks quiz.yaml --apply_chat_template --log_samples --output_path out"
    subprocess.run([sys.executable, "-m", "lm_eval", *model.split(), *rest.split()], check=True)
    next(Path("out").rglob("samples_*")).rename("lm-eval.jsonl")


def record_deepeval():
    os.environ["DEEPEVAL_RESULTS_FOLDER"] = "runs"
    from deepeval import evaluate
    from deepeval.metrics import ExactMatchMetric
    from deepeval.test_case import LLMTestCase

    case = LLMTestCase(
        input="When does the shop shut?",
        actual_output="At six.",
        expected_output="At six.",
        retrieval_context=[DOCUMENT],
    )
    evaluate([case], [ExactMatchMetric()])
    next(Path("runs").iterdir()).rename("deepeval.json")


def record_promptfoo():
    provider = {"id": "openai:chat:bot-1", "config": {"apiBaseUrl": URL, "apiKey": "none"}}
    test = {
        "vars": {"question": "When does the shop shut?", "context": DOCUMENT},
        "assert": [{"type": "contains", "value": "six"}],
    }
    config = {"prompts": ["{{context}} {{question}}"], "providers": [provider], "tests": [test]}
    Path("promptfooconfig.json").write_text(json.dumps(config))
    subprocess.run(["promptfoo", "eval", "--no-write", "-o", "promptfoo.json"], check=True)


if __name__ == "__main__":
    server = ThreadingHTTPServer(("127.0.0.1", PORT), Mock)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    os.environ |= dict.fromkeys(OFFLINE, "1")
    if (name := sys.argv[1]) in RECORDERS:
        record_traces(name)
    else:
        globals()[f"record_{name}"]()
