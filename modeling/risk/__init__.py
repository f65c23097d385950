"""The steps of IMO's Formal Safety Assessment: rates, forecasts, loss of life, and the cost of averting it."""
