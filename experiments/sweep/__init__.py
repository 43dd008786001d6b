"""Plan many runs, and execute them on this machine or on a Slurm cluster."""
