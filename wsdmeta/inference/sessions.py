"""Load an exported graph into ONNX Runtime, on the CPU or a CUDA GPU."""

import re
import sys
import tempfile
from contextlib import redirect_stdout
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime

from wsdmeta.errors import WsdmetaError, quoted
from wsdmeta.spec.codes import Codes
from wsdmeta.spec.manifest import COMPRESSED, DATA, RESTORE, Manifest, require_same
from wsdmeta.system.files import writing

CPU = "CPUExecutionProvider"
CUDA = "CUDAExecutionProvider"
SLOW_FUSIONS = {"BiasGeluFusion", "SkipLayerNormFusion"}
"""On a CPU, the operators that these make are slower than those that they replace."""
GPU_BUILD = '"onnxruntime-gpu[cuda,cudnn]"'  # the extras bring NVIDIA's libraries
GET_CUDA = (
    "Use --device cpu. With an NVIDIA GPU, run: "
    f"pip uninstall onnxruntime && pip install {GPU_BUILD} onnx"
)


def open_session(
    graph: Path, manifest: Manifest, device: str, read_codes: Codes
) -> onnxruntime.InferenceSession:
    folder, codes_name = graph.parent, graph.name + DATA
    providers = _providers(device)
    options = session_options()
    if manifest.budgets and device == "cpu":  # optimising it would take time, and save none
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    try:
        if device != "cpu":
            from wsdmeta.inference.float_graph import without_integer_kernels

            in_floats = without_integer_kernels(graph)
            session = _from_memory(in_floats, codes_name, read_codes(), options, providers)
        elif codes_name + COMPRESSED in manifest.files:
            session = _from_memory(graph, codes_name, read_codes(), options, providers)
        else:
            session = _start(graph, options, providers)
    except WsdmetaError:
        raise
    except Exception as error:  # ONNX Runtime's errors have no common base
        cause = f"ONNX Runtime {onnxruntime.__version__} cannot load it: {quoted(str(error), 200)}"
        remedy = f"Upgrade onnxruntime. If that fails: {RESTORE}" if device == "cpu" else GET_CUDA
        raise WsdmetaError(cause, remedy, folder) from error
    if device != "cpu" and CUDA not in session.get_providers():
        remedy = f"Use --device cpu, or check the GPU's driver and run: pip install {GPU_BUILD}"
        raise WsdmetaError(f"ONNX Runtime could not start on {device}.", remedy)
    _check_notes(session.get_modelmeta().custom_metadata_map, manifest, folder)
    return session


def _from_memory(
    graph: Path | bytes,
    codes_name: str,
    codes: np.ndarray,
    options: onnxruntime.SessionOptions,
    providers: list[Any],
) -> onnxruntime.InferenceSession:
    """Load a graph whose weights are not in a file beside it."""
    if hasattr(options, "add_external_initializers_from_files_in_memory"):
        options.add_external_initializers_from_files_in_memory([codes_name], [codes], [len(codes)])
        return _start(graph, options, providers)
    # 1.23, the last release for Intel Macs and macOS 13, reads them only from a file. It maps the
    # file into memory, so except on Windows the file can be deleted at once.
    with writing(Path(tempfile.gettempdir())), tempfile.TemporaryDirectory() as scratch:
        copy = Path(scratch, "graph.onnx")
        copy.write_bytes(graph if isinstance(graph, bytes) else graph.read_bytes())
        Path(scratch, codes_name).write_bytes(codes.data)
        return _start(copy, options, providers)


def _start(
    graph: Path | bytes, options: onnxruntime.SessionOptions, providers: list[Any]
) -> onnxruntime.InferenceSession:
    return onnxruntime.InferenceSession(
        graph, options, providers, enable_fallback=False, disabled_optimizers=SLOW_FUSIONS
    )


def session_options() -> onnxruntime.SessionOptions:
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    # Our own threads each run a batch, so that no sum depends on how many there are.
    options.intra_op_num_threads = 1
    options.inter_op_num_threads = 1
    options.enable_mem_pattern = False  # a plan for each shape costs memory, and few recur
    options.log_severity_level = 4  # only fatal errors
    return options


def _providers(device: str) -> list[Any]:
    if device == "cpu":
        return [CPU]
    gpu = re.fullmatch(r"cuda(?::(\d{1,3}))?", device)
    if not gpu:
        raise WsdmetaError(f"there is no device {quoted(device)}.", "Use cpu, cuda or cuda:1.")
    if CUDA not in onnxruntime.get_available_providers() or not find_spec("onnx"):
        raise WsdmetaError("there is no GPU that this install can use for CUDA.", GET_CUDA)
    with redirect_stdout(sys.stderr):  # or its advice would be among the results
        onnxruntime.preload_dlls()
    return [(CUDA, {"device_id": int(gpu[1] or 0), "use_tf32": 0}), CPU]


def _check_notes(notes: dict[str, str], manifest: Manifest, folder: Path) -> None:
    """Check the config against what the exporter noted in the graph."""
    require_same("tokenizer", manifest.tokenizer_sha256, notes.get("tokenizer_sha256", ""), folder)
    require_same("base model", manifest.base_sha256, notes.get("base_sha256", ""), folder)
    if notes.get("base") != manifest.encoder.base:
        cause = f"its config names the base model {manifest.encoder.base}, "
        raise WsdmetaError(f"{cause}but it was trained from {notes.get('base')}.", RESTORE, folder)
    if notes.get("window") != str(manifest.encoder.window):
        cause = f"its config has a window of {manifest.encoder.window}, not {notes.get('window')}."
        raise WsdmetaError(cause, "Set the window in the recipe, and export again.", folder)
