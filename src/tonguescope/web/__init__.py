"""The clinic app and the HTTP API."""
