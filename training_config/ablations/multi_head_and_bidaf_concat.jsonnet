// Dhoot and Gupta, Table 1 and section 3.4.3: both attentions, side by side.
(import 'bidaf_modeling.jsonnet') + {
  model+: {
    attention: {
      type: 'concatenation',
      attentions: [{ type: 'multi_head', num_heads: 4 }, { type: 'bidaf' }],
    },
  },
}
