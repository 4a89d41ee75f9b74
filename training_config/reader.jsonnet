// The bundled reader: a wider `fast`, trained for longer, that can tell when a text has no answer.
(import 'fast.jsonnet') + {
  hidden_size:: 80,
  dataset_reader+: { negatives: 1 },
  model+: { dropout+: { p: 0.15 }, no_answer: { type: 'null_span' } },
  data_loader+: {
    negative_share: 0.25,
    crops: [{ width: 48, until: 0.65 }, { width: 96, until: 0.85 }, { width: 192, until: 1 }],
  },
  trainer+: { num_epochs: 6, optimizer+: { lr: 0.004 } },
}
