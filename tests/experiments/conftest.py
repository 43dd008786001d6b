import pytest

from experiments.lexical_sample import train_and_evaluate
from experiments.sweep import runner
from experiments.sweep.executor import Outcome


class InProcessExecutor:
    """Executes runs without starting TensorFlow again, and records their directories."""

    parallelism = 2

    def __init__(self):
        self.directories = []

    def execute_runs(self, runs):
        for run in runs:
            self.directories.append(run.directory)
            train_and_evaluate(run)
            yield Outcome(run, None, run.directory)


@pytest.fixture
def executor(monkeypatch):
    executor = InProcessExecutor()
    monkeypatch.setattr(runner, "create_executor", lambda *_: executor)
    return executor
