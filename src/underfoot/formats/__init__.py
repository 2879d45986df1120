"""Files that hold maps."""
