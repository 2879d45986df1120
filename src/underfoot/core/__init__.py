"""What every floor needs: compiling, threads, errors, units and files."""
