#!/bin/sh
# Trains the bundled rereader on the files that mix.py wrote to FOLDER. Run again, it goes on.
set -eu
recipes=$(dirname "$0")
folder=${1:?usage: rereader.sh FOLDER}

# office SEED
office() {
    python "$recipes/office_questions.py" --count 2500 --seed "$1" --output "$folder/office.jsonl" >&2
    cat "$folder/office.jsonl"
}

# stage NUMBER FIRST_RATE LAST_RATE SHARES [MORE_OVERRIDES]
stage() {
    [ -e "$folder/stage$1/metrics.json" ] && return
    data=$folder/mixed$1.jsonl parent=
    [ "$1" -gt 1 ] && parent=$folder/stage$(($1 - 1))/model.tar.gz
    for share in $4; do
        cat "$folder/$share.jsonl"
        case $share in
            share[2-6]) office "${share#share}" ;;
            gold_only?) office "1${share#gold_only}" ;;
        esac
    done > "$data"
    irbidaf train "$recipes/stage.jsonnet" --run "$folder/stage$1" ${parent:+--from "$parent"} \
        --train "$data" --dev "$folder/validation.jsonl" --overrides "{
            'validation_data_path': null,
            'trainer.optimizer.lr': $2,
            'trainer.learning_rate_scheduler.end_learning_rate': $3, ${5:-}}"
}

two_workers="distributed: {cuda_devices: [-1, -1]}"
stage 1 0.0002 0.00019 share1
stage 2 0.00019 0.00011 share2
stage 3 0.00011 0 "share3 share4" "$two_workers"
stage 4 0.00016 0.0001 again "$two_workers, 'dataset_reader.negatives': 0.2"
stage 5 0.0001 0 "share5 share6" "$two_workers"

[ -e "$folder/teacher.irbidaf" ] ||
    python "$recipes/teacher.py" deepset/tinyroberta-squad2 --output "$folder/teacher.irbidaf"
for half in 1 2; do
    [ -e "$folder/labelled$half.jsonl" ] || irbidaf label "$folder/to_label$half.jsonl" \
        --teacher "$folder/teacher.irbidaf" --output "$folder/labelled$half.jsonl"
    python "$recipes/trusted_labels.py" < "$folder/labelled$half.jsonl" > "$folder/taught$half.jsonl"
done
taught="$two_workers, 'model.teacher_weight': 0.7"
stage 6 0.00018 0.00009 "taught1 gold_only1" "$taught"
stage 7 0.00009 0 "taught2 gold_only2" "$taught"
