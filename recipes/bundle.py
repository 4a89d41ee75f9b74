"""Makes a trained rereader the bundled reader's second stage, calibrated as it will ship."""

import argparse
import tempfile
from pathlib import Path

import irbidaf
from irbidaf.answers.calibration import Calibration, chance_of_being_right
from irbidaf.export.exporting import export
from irbidaf.formats.shares import read_labelled
from irbidaf.runtime import export_file


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rereader", help="its archive")
    parser.add_argument("validation", help="the held-out questions that mix.py wrote")
    options = parser.parse_args()
    examples = list(read_labelled(options.validation))
    with tempfile.TemporaryDirectory() as folder:
        export("bundled", both := Path(folder, "both.irbidaf"), rereader=options.rereader)
        guesses = [prediction["answers"][0] for prediction in irbidaf.load(both).ask_many(examples)]
        with export_file.open_export(both) as (manifest, read):
            settings, members = manifest["rereader"], {n: read(n) for n in export_file.SECOND_LOOK}
    before, probabilities, targets = Calibration(**settings["calibration"]), [], []
    for guess, example in zip(guesses, examples, strict=True):
        if (target := chance_of_being_right(guess["text"], example.gold_texts)) is not None:
            probabilities.append(before.invert(guess["score"]))
            targets.append(target)
    settings["calibration"] = Calibration().refit(probabilities, targets)._asdict()
    export_file.write_export(export_file.BUNDLED_REREADER, {"rereader": settings}, members)
    print(f"Wrote {export_file.BUNDLED_REREADER}, with {settings['calibration']}")


if __name__ == "__main__":
    main()
