"""Run a transformer in int8 on the CPU with LiteRT, which does not import TensorFlow."""

import numpy as np
from ai_edge_litert.interpreter import Interpreter
from joblib import cpu_count

from prox.io.arrays import Arrays
from prox.io.cache import load_or_build
from wsd_blstm.device import silence_stderr
from wsd_blstm.pretrained.encoder.transformer import Transformer

_MAX_WORKER_COUNT = 4  # each worker's interpreter has a copy of the weights


class LiteRuntime:
    """An encoder's `Runtime`. Each token is quantized separately, so rows are independent.

    Args:
        transformer: The model to convert.
        calibration_ids: (1, length) subword ids of ordinary text.
        model_id: Identifies the converted model in the disk cache.
    """

    batch_subword_count = 512

    def __init__(
        self, transformer: Transformer, calibration_ids: np.ndarray, model_id: str
    ) -> None:
        def build_model() -> Arrays:
            from wsd_blstm.pretrained.encoder import conversion

            model = conversion.convert_to_litert(transformer, calibration_ids)
            return {"model": np.frombuffer(model, np.uint8)}

        self.transformer = transformer
        self._model = load_or_build(f"LiteRT {model_id}", "", build_model)["model"].tobytes()
        # Concurrent batches use the cores better than threads within one batch.
        self.worker_count = min(cpu_count(), _MAX_WORKER_COUNT)
        self.thread_count = cpu_count() // self.worker_count
        self._idle_interpreters = [self._create_interpreter()]
        with silence_stderr():  # LiteRT logs its choice of kernels once in each process
            self._idle_interpreters[0].allocate_tensors()

    def __call__(self, ids: np.ndarray) -> np.ndarray:
        try:
            interpreter = self._idle_interpreters.pop()
        except IndexError:
            interpreter = self._create_interpreter()
        # The inputs are the model's first tensors.
        inputs = self.transformer.embed_ids(ids)
        for index, array in enumerate(inputs):
            interpreter.resize_tensor_input(index, array.shape)
        interpreter.allocate_tensors()
        for index, array in enumerate(inputs):
            interpreter.set_tensor(index, array)
        interpreter.invoke()
        states = interpreter.get_tensor(interpreter.get_output_details()[0]["index"])
        self._idle_interpreters.append(interpreter)
        return states

    def _create_interpreter(self) -> Interpreter:
        return Interpreter(model_content=self._model, num_threads=self.thread_count)
