"""What is kept for other programs. None of it is backed up, restored or merged."""
