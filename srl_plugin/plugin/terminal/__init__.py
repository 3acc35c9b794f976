"""What `srl train` and `srl evaluate` show."""
