"""Cars, alone or in fleets, and their driver."""
