// Dhoot and Gupta, Table 1, row 1. The paper does not describe it, so this is the plainest reader.
(import 'bidaf_modeling.jsonnet') + {
  cell:: { type: 'gru' },
  model+: {
    word_matching: null,
    attention: { type: 'dot' },
    modeling_layer: { type: 'fully_connected', output_dim: $.hidden_size },
    pointers: { type: 'independent' },
    span_decoder: { type: 'greedy' },
  },
}
