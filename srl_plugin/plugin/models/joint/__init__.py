"""The joint model: predicates, senses and roles from one transformer pass."""
