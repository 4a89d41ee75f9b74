"""The output slots: `pointers`, `no_answer` and `span_decoder`."""
