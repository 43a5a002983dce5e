"""What an operator does: enroll, identify, verify, erase. No Qt."""
