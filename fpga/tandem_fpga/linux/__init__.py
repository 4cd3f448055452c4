"""Linux on a SoC whose main RAM is Tandem's volatile window. docs/linux.md shows how to use it."""
