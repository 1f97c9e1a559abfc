"""The commands: the launcher, the lesson builder, the site and PDFs, and homework."""
