"""Documents of prose, mathematics, tables and pictures, and a writer for each format."""
