"""Replays traces through Tandem's RTL."""

__version__ = "0.1.0"
