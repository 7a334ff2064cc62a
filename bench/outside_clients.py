"""Holds the server, through NVIDIA's tritonclient, to stock ONNX Runtime on every graph of every scheme.

    python bench/outside_clients.py [MODEL...]
"""

import json
import pathlib
import sys

import numpy as np
import onnxruntime
import tritonclient.http as triton
from common import ROOT, serving
from tritonclient.utils import InferenceServerException, triton_to_np_dtype

FIXTURES = ROOT / "testkit/fixtures/format-1"
MODELS = [pathlib.Path(path) for path in sys.argv[1:]] or [FIXTURES / name for name in ("pad", "csps", "split", "hdc")]
random = np.random.default_rng(0)


def sample(datatype, shape):
    if datatype == "FP32":
        return random.normal(size=shape).astype(np.float32)
    low, high = (-1, 2) if datatype == "INT8" else (-(2**31), 2**31)
    return random.integers(low, high, size=shape).astype(triton_to_np_dtype(datatype))


with serving(*MODELS) as (_, url), triton.InferenceServerClient(url.removeprefix("http://")) as client:
    assert client.is_server_live() and client.is_server_ready() and not client.is_model_ready("absent")
    assert "binary_tensor_data" in client.get_server_metadata()["extensions"]
    for model in MODELS:
        graphs = sorted((model / "server").glob("*/1/model.onnx"))
        assert len(graphs) == len(json.loads((model / "server/manifest.json").read_text())["graphs"])
        for graph in graphs:
            name = graph.parent.parent.name
            assert client.is_model_ready(name, "1")
            described = client.get_model_metadata(name)["inputs"][0]
            values = sample(described["datatype"], [3, *described["shape"][1:]])
            expected = onnxruntime.InferenceSession(graph).run(None, {"input": values})[0]
            for binary_in in (False, True):
                for binary_out in (False, True):
                    tensor = triton.InferInput("input", list(values.shape), described["datatype"])
                    tensor.set_data_from_numpy(values, binary_data=binary_in)
                    wanted = triton.InferRequestedOutput("output", binary_data=binary_out)
                    actual = client.infer(name, [tensor], outputs=[wanted], request_id="7").as_numpy("output")
                    assert actual.dtype == expected.dtype and actual.shape == expected.shape
                    tolerance = 1e-4 if expected.dtype == np.float32 else 0
                    np.testing.assert_allclose(actual, expected, rtol=tolerance, atol=tolerance)
        print(f"{model.name}: {len(graphs)} graph(s) agree with ONNX Runtime {onnxruntime.__version__}, in JSON and in binary")
    try:
        client.infer("absent", [tensor])
        sys.exit("an absent model was not refused")
    except InferenceServerException as refusal:
        print(f"An absent model: {refusal}")
