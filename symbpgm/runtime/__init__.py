"""The one seam to the platform: files, time limits and processes."""
