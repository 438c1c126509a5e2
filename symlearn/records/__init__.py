"""The frozen records that the engine answers with, and that every renderer reads."""
