"""Turns a configuration of the RTL into plain Verilog and a C header, for other people's tools."""
