"""Train and score the BLSTM on the English lexical sample of Senseval-3.

    python -m experiments.se3 --dropword=0.1
    python -m experiments.se3 --dropword=0.1 --smoke_test

The paper reports an F1 of 73.4.
"""

from experiments.task_script import launch_task

if __name__ == "__main__":
    launch_task("se3", "the paper's BLSTM: 73.4")
