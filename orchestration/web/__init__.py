"""The explorer: a page and a JSON API, served on loopback."""
