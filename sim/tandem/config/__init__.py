"""What to run: experiments, settings, device profiles, policies and workloads."""
