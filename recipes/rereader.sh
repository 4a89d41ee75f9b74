#!/bin/sh
# Trains the bundled rereader on the files that mix.py wrote to FOLDER. Run again, it goes on.
set -eu
recipes=$(dirname "$0")
folder=${1:?usage: rereader.sh FOLDER}

# stage NUMBER FIRST_RATE LAST_RATE
stage() {
    [ -e "$folder/stage$1/metrics.json" ] && return
    data=$folder/share$1.jsonl parent=
    if [ "$1" -gt 1 ]; then
        parent=$folder/stage$(($1 - 1))/model.tar.gz
        python "$recipes/office_questions.py" --count 2500 --seed "$1" --output "$folder/office.jsonl"
        cat "$data" "$folder/office.jsonl" > "$folder/mixed$1.jsonl"
        data=$folder/mixed$1.jsonl
    fi
    irbidaf train "$recipes/stage.jsonnet" --run "$folder/stage$1" ${parent:+--from "$parent"} \
        --train "$data" --dev "$folder/validation.jsonl" --overrides "{
            'validation_data_path': null,
            'trainer.optimizer.lr': $2,
            'trainer.learning_rate_scheduler.end_learning_rate': $3}"
}

stage 1 0.0002 0.00018
stage 2 0.00018 0.0001
stage 3 0.0001 0
