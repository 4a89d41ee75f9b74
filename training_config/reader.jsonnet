// The bundled reader: a wider `fast`, trained for longer, that can tell when a text has no answer.
(import 'fast.jsonnet') + {
  hidden_size:: 96,
  dataset_reader+: { negatives: 1 },
  model+: { dropout+: { p: 0.15 }, no_answer: { type: 'null_span' } },
  data_loader+: { negative_share: 0.2 },
  trainer+: { num_epochs: 8 },
}
