"""IMO GISIS casualty exports, in the current layout and that of 2021."""
