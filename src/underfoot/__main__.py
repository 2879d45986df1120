"""`python -m underfoot` is the `underfoot` command."""

from underfoot.cli.main import main

if __name__ == "__main__":
    main()
