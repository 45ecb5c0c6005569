"""CSV, TSV and Parquet, and what every table shares: its header, and a concordance's columns."""
