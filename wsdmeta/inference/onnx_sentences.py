"""The default sentence encoder, run through ONNX Runtime so that it needs no torch."""

import numpy as np
import onnxruntime
from tokenizers import Tokenizer

from wsdmeta.errors import WsdmetaError, quoted
from wsdmeta.inference.model import Vectors
from wsdmeta.inference.sentence_model import ONNX_COPY, WINDOW, SentenceModel
from wsdmeta.inference.sessions import CPU, session_options
from wsdmeta.system.download import hub_file

REPOSITORY = ONNX_COPY["base"]
REVISION = ONNX_COPY["revision"]


def open_default_sentence_encoder(threads: int) -> SentenceModel:
    remedy = "`classify` needs the network once, to fetch 90 MB."
    graph = hub_file(REPOSITORY, "onnx/model.onnx", REVISION, REPOSITORY, remedy)
    vocabulary = hub_file(REPOSITORY, "tokenizer.json", REVISION, REPOSITORY, remedy)
    try:
        session = onnxruntime.InferenceSession(graph, session_options(), [CPU])
        tokenizer = Tokenizer.from_file(str(vocabulary))
    except Exception as error:  # neither library's errors have a common base
        cause = f"the downloaded model cannot be loaded: {quoted(str(error), 200)}"
        folder = vocabulary.parents[2]
        raise WsdmetaError(cause, "Delete this folder, and it is fetched again.", folder) from error

    def read(ids: np.ndarray) -> Vectors:
        inputs = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
        }
        states: Vectors = session.run(["last_hidden_state"], inputs)[0]
        return states

    model = SentenceModel(read, tokenizer, WINDOW, threads)
    model.name = REPOSITORY
    model.identity = f"{REPOSITORY} {REVISION}"
    model.engine = f"onnxruntime {onnxruntime.__version__} cpu"
    return model
