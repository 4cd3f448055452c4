"""Carries out an experiment: places pages, launches the testbenches and collects their counts."""
