"""What every layer uses: errors, paths, child processes and the terminal."""
