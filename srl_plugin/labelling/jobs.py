"""The path that release 0.2.0's manual gave for these, which users' models import."""

from srl_plugin.backends.jobs import by_sentence, jobs_of

__all__ = ["by_sentence", "jobs_of"]
