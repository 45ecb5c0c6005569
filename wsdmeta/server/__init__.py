"""The HTTP API, and the workbench's page."""
