"""The recipe of the tables in srl_plugin/language/tables, which split text into sentences."""
