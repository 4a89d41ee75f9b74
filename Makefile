PYTHON ?= python3
CONFIG ?= fast

BIN := .venv/bin
INSTALLED := .venv/.installed
SAMPLE := fixtures/sample
DEMO := runs/demo
SETTINGS := CONFIG TRAIN RUN DEV VECTORS FROM QUICK OVERRIDES PYTHON
GIVEN := $(foreach name,$(.VARIABLES),$(if $(filter command,$(origin $(name))),$(name)))
UNKNOWN := $(filter-out $(SETTINGS),$(GIVEN))

.PHONY: demo serve test train install

demo: $(INSTALLED)
	$(BIN)/irbidaf ask "Who designed the lighthouse?" $(SAMPLE)/lighthouse.txt
	@mkdir -p runs
	@echo; echo "Training a small IR-BiDAF on the sample. The log is $(DEMO).log."
	$(BIN)/allennlp train training_config/demo.jsonnet -s $(DEMO) --force \
		--include-package irbidaf > $(DEMO).log 2>&1 || (tail $(DEMO).log; false)
	@for file in $(DEMO)/metrics_epoch_*.json; do grep -H '"validation_f1"' $$file; done
	$(BIN)/allennlp evaluate $(DEMO)/model.tar.gz $(SAMPLE)/dev.json --output-file $(DEMO)/dev.json \
		--include-package irbidaf >> $(DEMO).log 2>&1 || (tail $(DEMO).log; false)
	@cat $(DEMO)/dev.json; echo
	$(BIN)/allennlp predict $(DEMO)/model.tar.gz $(SAMPLE)/questions.jsonl \
		--include-package irbidaf >> $(DEMO).log 2>&1 --output-file $(DEMO)/answers.jsonl \
		|| (tail $(DEMO).log; false)
	@cat $(DEMO)/answers.jsonl

serve: $(INSTALLED)
	@echo 'Open the address below, and try "When does the last ferry leave on Sundays?"'
	$(BIN)/irbidaf serve $(SAMPLE)/ferry --labels runs/labels.jsonl

test: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	OMP_WAIT_POLICY=passive $(BIN)/pytest --numprocesses 2 --dist loadfile

# The values reach the shell through the environment, so their quotes and spaces survive.
train: $(INSTALLED)
	$(if $(RUN),,$(error name a folder for the run: make train CONFIG=fast TRAIN=FILE RUN=FOLDER))
	$(if $(UNKNOWN),$(error $(UNKNOWN): not one of $(SETTINGS)))
	@$(BIN)/irbidaf train "$(CONFIG)" --run "$$RUN" $(if $(TRAIN),--train "$$TRAIN") \
		$(if $(DEV),--dev "$$DEV") $(if $(VECTORS),--vectors "$$VECTORS") \
		$(if $(FROM),--from "$$FROM") $(if $(QUICK),--quick) $(if $(OVERRIDES),--overrides "$$OVERRIDES")

install: $(INSTALLED)

$(INSTALLED): setup.cfg constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet -c constraints.txt -e '.[serve,train,test]'
	$(BIN)/pip install --quiet --no-deps allennlp==2.10.1 allennlp-models==2.10.1
	touch $@
