// Dhoot and Gupta, Table 1, row 1. They say that it lowercases, decodes greedily and does not use
// fastText. For the rest, this is the plainest reader.
(import 'bidaf_modeling.jsonnet') + {
  embedding:: (import '../lib/embedders.libsonnet').glove_uncased,
  cell:: { type: 'gru' },
  model+: {
    word_matching: null,
    attention: { type: 'dot' },
    modeling_layer: { type: 'fully_connected', output_dim: $.hidden_size },
    pointers: { type: 'independent' },
    span_decoder: { type: 'greedy' },
  },
}
