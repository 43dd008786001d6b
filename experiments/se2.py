"""Train and score the BLSTM on the English lexical sample of Senseval-2.

    python -m experiments.se2 --dropword=0.1
    python -m experiments.se2 --dropword=0.1 --smoke_test

The paper reports an F1 of 66.9.
"""

from experiments.task_script import launch_task

if __name__ == "__main__":
    launch_task("se2", "the paper's BLSTM: 66.9")
