"""AllenNLP's checkpointer, but it passes over a checkpoint that was cut off in the writing."""

import zipfile
from typing import Optional

from allennlp.training import Checkpointer


@Checkpointer.register("default", exist_ok=True)
class WholeCheckpoints(Checkpointer):
    def find_latest_checkpoint(self) -> Optional[tuple[str, str]]:
        for point in sorted(self._find_all_checkpoints(), reverse=True):
            paths = self._model_state_path(*point), self._training_state_path(*point)
            # torch saves zip files, whose index is written last.
            if all(map(zipfile.is_zipfile, paths)):
                return paths
        return None
