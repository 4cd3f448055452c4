"""Reads, captures and spools traces."""
