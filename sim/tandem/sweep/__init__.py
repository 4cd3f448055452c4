"""Sweeps: a grid of experiments, run on local cores or on a Dask cluster."""
