"""The steps of the traffic study, and its day-by-day store of AIS."""
