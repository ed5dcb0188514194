"""Text in, text out: decoder engines, encoders, suggestion search and the memory of the writer."""

from truenib.model.privacy import silence_telemetry

silence_telemetry()
