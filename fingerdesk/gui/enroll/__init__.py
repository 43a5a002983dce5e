"""The Enroll tab."""
