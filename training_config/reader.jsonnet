// The bundled reader: a wider `fast`, trained for longer, that can tell when a text has no answer.
(import 'fast.jsonnet') + {
  hidden_size:: 80,
  // Only the `cropping` loader can draw a share of the negatives, so for another, fewer are made.
  dataset_reader+: { negatives: if $.can_crop then 1 else 0.25 },
  model+: { dropout+: { p: 0.15 }, no_answer: { type: 'null_span' } },
  data_loader+: if !self.can_crop then {} else {
    negative_share: 0.25,
    crops: [{ width: 48, until: 0.65 }, { width: 96, until: 0.85 }, { width: 192, until: 1 }],
  },
  trainer+: { num_epochs: 6, optimizer+: { lr: 0.004 } },
}
