"""`mlmap --site` and `mlmap --pdf`: a course as plain files. No lesson imports this."""
