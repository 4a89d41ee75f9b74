// Dhoot and Gupta, Table 1 and section 3.4.2.
(import 'bidaf_modeling.jsonnet') + {
  model+: { attention: { type: 'multi_head_bidaf', num_heads: 4 } },
}
