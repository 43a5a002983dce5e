"""Files shipped with the program; installed as `fingerdesk.resources`."""
