"""The traffic study: danger levels, forecasts, accident probability, ships off their routes, and the traffic graph."""
