// Gross and Hu, section 4.4.
(import '../downsampled_bidaf.jsonnet') + {
  model+: { modeling_layer: { type: 'stack', encoders: [$.rnn(), $.rnn()] } },
}
