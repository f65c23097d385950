"""Running a home: taking files in, the graph of steps, alerts, status and versions."""
