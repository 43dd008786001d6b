"""Train and score a model on the Spanish lexical sample of Senseval-2.

    python -m experiments.spanish
    python -m experiments.spanish --smoke_test

It uses the defaults of `wsd train`, without word vectors. The best official system scored 71.2.
"""

from experiments.task_script import launch_task

if __name__ == "__main__":
    launch_task("spanish", "the best official system: 71.2", preset="best")
