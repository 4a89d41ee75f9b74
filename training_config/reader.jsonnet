// The bundled reader: a wider `fast`, trained for longer, that can tell when a text has no answer.
(import 'fast.jsonnet') + {
  hidden_size:: 96,
  dataset_reader+: { negatives: 1 },
  model+: { dropout+: { p: 0.2 }, no_answer: { type: 'null_span' } },
  data_loader+: {
    negative_share: 0.25,
    crops: [{ width: 48, until: 0.6 }, { width: 96, until: 0.85 }, { width: 192, until: 1 }],
  },
  trainer+: { num_epochs: 9, optimizer+: { lr: 0.004 } },
}
