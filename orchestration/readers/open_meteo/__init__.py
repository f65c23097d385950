"""ERA5 through Open-Meteo, for users without files: its replies, its limits, and fetching within them."""
