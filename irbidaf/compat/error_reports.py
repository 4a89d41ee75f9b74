"""Makes `allennlp train` report a fault in the user's files in one line, without a traceback."""

import logging

from irbidaf.errors import InputError


def _shorten(record: logging.LogRecord) -> bool:
    if record.exc_info and isinstance(record.exc_info[1], InputError):
        record.msg, record.args, record.exc_info = "%s", (record.exc_info[1],), None
    return True


# AllenNLP's exception hook logs to the root logger.
logging.getLogger().addFilter(_shorten)
